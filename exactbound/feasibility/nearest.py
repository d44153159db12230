"""The point of a polyhedron nearest to 0, exactly, by Goldfarb and Idnani's dual method.

The method keeps independent rows with weights u ≥ 0 such that x = Σu·row is tight on all of them,
which makes x the nearest point that satisfies those rows. Each violated row that it takes in
raises |x|, so no set of rows returns. Every row is taken as an inequality.
"""

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import IntegerRows, dot, independent_rows
from exactbound.exact.numbers import Vector
from exactbound.feasibility.equations import solve
from exactbound.feasibility.polyhedron import Polyhedron, Pricing, combination
from exactbound.feasibility.verdict import SMALL_RANK
from exactbound.feasibility.work import Work

Weights = dict[int, mpq]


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
        weights = _take_in(polyhedron, weights, entering, shortfall, work)
    return None


def _gram(rows: IntegerRows) -> list[list[int]]:
    matrix = fmpz_mat(list(rows))
    return [list(map(int, row)) for row in (matrix * matrix.transpose()).tolist()]


def _first_weights(polyhedron: Polyhedron, work: Work) -> Weights:
    """Weights for as many of the proposed rows as will take positive ones."""
    if min(polyhedron.dimension, len(polyhedron.rows)) <= SMALL_RANK:
        return {}
    from exactbound.feasibility.proposals import propose_support

    support = propose_support(polyhedron, work)
    while support:
        part = polyhedron.part(support)
        try:
            weights = solve(_gram(part.rows), part.b, work)
        except ZeroDivisionError:
            support = [support[place] for place in independent_rows(part.rows)]
            continue
        if min(weights) >= 0:
            return dict(zip(support, weights))
        support = [i for i, weight in zip(support, weights) if weight > 0]
    return {}


def _take_in(
    polyhedron: Polyhedron, weights: Weights, entering: int, shortfall: mpq, work: Work
) -> Weights | None:
    """Raise the weight of a violated row until it is tight, dropping rows whose weights reach 0."""
    gained = mpq(0)
    while True:
        *gram, (*products, length) = _gram([polyhedron.rows[i] for i in (*weights, entering)])
        shares = dict(zip(weights, solve([row[:-1] for row in gram], products, work)))
        rate = length - dot(shares.values(), products)  # the squared distance from their span
        limits = [(weights[i] / share, i) for i, share in shares.items() if share > 0]
        if rate:
            limits.append((shortfall / rate, -1))
        if not limits:
            return None
        step, leaving = min(limits)
        weights = {i: weights[i] - step * share for i, share in shares.items() if i != leaving}
        gained, shortfall = gained + step, shortfall - step * rate
        if not shortfall:
            return weights | {entering: gained}
