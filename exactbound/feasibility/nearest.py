"""The point of a polyhedron nearest to 0. Every row is taken as an inequality.

For any weights u ≥ 0, each point x has |x|·|Σu·row| ≥ u·b. So weights found in floats bound the
distance from below, while the point that they propose, scaled in, bounds it from above. Where those
bounds meet, no exact search is needed.
"""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.feasibility.active_set import Weights, take_in
from exactbound.feasibility.equations import solve
from exactbound.feasibility.polyhedron import ZERO, Polyhedron, Pricing
from exactbound.matrix import IntegerMatrix
from exactbound.matrix.dense import DenseMatrix
from exactbound.matrix.rank import row_basis
from exactbound.support.budget import Work

if TYPE_CHECKING:
    from exactbound.matrix.doubles import Doubles

# Bounds on |x|² within this ratio have met.
CLOSE = 1 + mpq(1, 10**7)


class Nearest(NamedTuple):
    """A point of the polyhedron, and a number that no point's |x|² is below."""

    point: Vector
    least_squared: mpq

    @property
    def is_close(self) -> bool:
        return norm_squared(self.point) <= self.least_squared * CLOSE


def nearest(polyhedron: Polyhedron, work: Work) -> Nearest | None:
    """None if the polyhedron is empty. The point `is_close` unless the work ran out."""
    support, rough = ([], None) if polyhedron.is_small else _proposed(polyhedron, work)
    if rough and rough.is_close:
        return rough
    try:
        x = exactly_nearest(polyhedron, support, work)
    except NotDecided:
        if rough:
            return rough
        raise
    return None if x is None else Nearest(x, norm_squared(x))


def _proposed(polyhedron: Polyhedron, work: Work) -> tuple[list[int], Nearest | None]:
    """The rows that seem tight, and the bounds that their weights prove."""
    from exactbound.feasibility.floats import Rounded, whole_multiple

    rounded = Rounded(polyhedron, work)
    guess: Doubles | None
    if polyhedron.is_too_wide_to_factor:
        from exactbound.feasibility.sparse_support import propose_weights

        found, guess = propose_weights(rounded)
        support = found.nonzero()[0].tolist()
        weights = whole_multiple(found[support])
    else:
        from exactbound.feasibility.dense_support import propose_support

        tight, guess, _ = propose_support(rounded)
        support, weights = list(tight), whole_multiple(list(tight.values()))
    if guess is None or (point := rounded.scaled_in(guess)) is None:
        return support, None
    # The floats' weights are for the rows over their sizes.
    top = max(polyhedron.sizes) << 64
    whole = {
        i: max(weight, 0) * (top // polyhedron.sizes[i]) for i, weight in zip(support, weights)
    }
    total = norm_squared(polyhedron.rows.combination(whole.items()))
    height = dot(whole.values(), (polyhedron.b[i] for i in whole))
    return support, Nearest(point, height**2 / total if total else ZERO)


def exactly_nearest(polyhedron: Polyhedron, support: list[int], work: Work) -> Vector | None:
    """The point of least norm, if there is one, given a guess at the rows that are tight."""
    pricing = Pricing(polyhedron, work)
    weights: Weights | None = _first_weights(polyhedron, support, work)
    while weights is not None:
        x = polyhedron.combination(weights)
        if not (violations := pricing.violations(x)):
            return x
        entering = max(violations, key=violations.__getitem__)
        shortfall = polyhedron.b[entering] - dot(polyhedron.rows[entering], x)
        weights = take_in(weights, entering, shortfall, partial(_split, polyhedron, work))
    return None


def _gram(polyhedron: Polyhedron, places: Sequence[int], work: Work) -> IntegerMatrix:
    rows = polyhedron.rows.take(places)
    work.require(len(rows) ** 3 * 1e-8)  # there is a solve to come
    work.spend(len(rows) * (len(rows) * 3e-7 + rows.nonzeros * 1e-8))
    return DenseMatrix(rows.inner_products(), len(rows))


def _first_weights(polyhedron: Polyhedron, support: list[int], work: Work) -> Weights:
    """Weights for as many of the proposed rows as will take positive ones."""
    while support:
        gram = _gram(polyhedron, support, work)
        try:
            weights = solve(gram, [polyhedron.b[i] for i in support], work)
        except ZeroDivisionError:
            support = [support[place] for place in row_basis(gram)][: len(support) - 1]
            continue
        if min(weights) >= 0:
            return dict(zip(support, weights))
        support = [i for i, weight in zip(support, weights) if weight > 0]
    return {}


def _split(
    polyhedron: Polyhedron, work: Work, rows: list[int], entering: int
) -> tuple[Vector, mpq]:
    *gram, (*products, length) = _gram(polyhedron, [*rows, entering], work)
    shares = solve(DenseMatrix((row[:-1] for row in gram), len(rows)), products, work)
    return shares, length - dot(shares, products)
