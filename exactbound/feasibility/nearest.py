"""The point of a polyhedron nearest to 0, exactly. Every row is taken as an inequality."""

from functools import partial

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import IntegerRows, dot, independent_rows
from exactbound.exact.numbers import Vector
from exactbound.feasibility.active_set import Weights, take_in
from exactbound.feasibility.equations import solve
from exactbound.feasibility.polyhedron import Polyhedron, Pricing, combination, integer_rows
from exactbound.feasibility.verdict import SMALL_RANK
from exactbound.support.budget import Work


def nearest(polyhedron: Polyhedron, work: Work) -> Vector | None:
    """The point of least norm, or None if the polyhedron is empty."""
    pricing = Pricing(polyhedron, work)
    weights: Weights | None = _first_weights(polyhedron, work)
    while weights is not None:
        rows = [polyhedron.rows[i] for i in weights]
        x = combination(weights.values(), rows, polyhedron.dimension)
        if not (violations := pricing.violations(x)):
            return x
        entering = max(violations, key=violations.__getitem__)
        shortfall = polyhedron.b[entering] - dot(polyhedron.rows[entering], x)
        weights = take_in(weights, entering, shortfall, partial(_split, polyhedron, work))
    return None


def _gram(rows: IntegerRows, work: Work) -> list[list[int]]:
    work.spend(len(rows) * (len(rows) + len(rows[0])) * (3e-7 + len(rows) * 3e-9))
    matrix = fmpz_mat(list(rows))
    return integer_rows(matrix * matrix.transpose())


def _first_weights(polyhedron: Polyhedron, work: Work) -> Weights:
    """Weights for as many of the proposed rows as will take positive ones."""
    if min(polyhedron.dimension, len(polyhedron.rows)) <= SMALL_RANK:
        return {}
    from exactbound.feasibility.support import propose_support

    support = propose_support(polyhedron, work)
    while support:
        part = polyhedron.part(support)
        try:
            weights = solve(_gram(part.rows, work), part.b, work)
        except ZeroDivisionError:
            support = [support[place] for place in independent_rows(part.rows)]
            continue
        if min(weights) >= 0:
            return dict(zip(support, weights))
        support = [i for i, weight in zip(support, weights) if weight > 0]
    return {}


def _split(
    polyhedron: Polyhedron, work: Work, rows: list[int], entering: int
) -> tuple[Vector, mpq]:
    *gram, (*products, length) = _gram([polyhedron.rows[i] for i in (*rows, entering)], work)
    shares = solve([row[:-1] for row in gram], products, work)
    return shares, length - dot(shares, products)
