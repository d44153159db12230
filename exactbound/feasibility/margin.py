"""The margin of separable data, and the number of updates that it allows the perceptron.

Let δ be the least of 2U(a·z − b) − U²|a|² over the rows. A step of size U on a violated row lowers
|x − z|² by δ or more, so if δ > 0 there are at most |x₀ − z|²/δ updates. The best z along a
direction of margin γ gives Novikoff's max|a|²/γ² when b = 0 and x₀ = 0.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from operator import truediv

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import shorten, sqrt, to_integer
from exactbound.feasibility.nearest import nearest
from exactbound.feasibility.polyhedron import Polyhedron, embedded
from exactbound.feasibility.shortening import is_short, shortened_direction, whole
from exactbound.steps import StepModel
from exactbound.support.budget import Budget, Work, working
from exactbound.system import System

# The share of the best squared margin that a direction keeps when it is rounded.
KEPT = 1 - mpq(1, 10**5)


@dataclass(frozen=True)
class Margin:
    """Every row has a·w ≥ γ|w|, where w is `direction` and γ² is `squared`.

    No direction has a squared margin above `best_squared`, which is None if the budget ran out
    before the best was found. Under `hypotheses` there are at most `updates` updates, as the
    distance to `centre` proves; with a step size of 0 both are None.
    """

    direction: Vector
    squared: mpq
    best_squared: mpq | None
    updates: mpq | None
    centre: Vector | None
    hypotheses: str


def asks_separation(system: System) -> bool:
    """Whether every row demands a·x > 0 or more, as the rows of labelled data do."""
    return all(
        relation != "=" and (b > 0 or (b == 0 and relation == ">"))
        for b, relation in zip(system.b, system.relations)
    )


def margin(system: System, model: StepModel, point: Vector, budget: Budget) -> Margin | None:
    """The margin of a system that `point` solves, if it is separable data."""
    if not asks_separation(system):
        return None
    columns = system.matrix.used_columns
    ones = Polyhedron(system.matrix.take_columns(columns), list(map(mpq, system.denominators)))
    direction, best = whole(tuple(point[j] for j in columns)), None
    with suppress(NotDecided), working("finding the widest margin", budget) as work:
        widest = nearest(ones, work)
        assert widest is not None  # a multiple of `point` lies in it
        direction, best = whole(widest.point), widest.least_squared and 1 / widest.least_squared
        if not is_short(direction):
            wanted = KEPT / norm_squared(widest.point)
            direction = shortened_direction(direction, partial(_is_as_wide, ones, wanted, work))
    score = _least_score(ones, direction)
    if score <= 0:
        raise AssertionError("the direction found fails its exact check")
    squared, direction = (
        score**2 / norm_squared(direction),
        embedded(direction, columns, len(point)),
    )
    updates, centre = _updates(system, model, direction, score)
    best = max(squared, shorten(best, "up")) if best else None
    return Margin(direction, squared, best, updates, centre, f"the run {model.describe()}")


def deep_right_sides(system: System, step: mpq) -> list[mpq]:
    """b + step·|a|²/2 for each row, times its denominator."""
    half, rows = step / 2, zip(system.b, system.matrix.norms_squared, system.denominators)
    return [b * denominator + half * norm / denominator for b, norm, denominator in rows]


def _least_score(ones: Polyhedron, w: Vector) -> mpq:
    """The least a·w, for a vector of whole numbers."""
    products = ones.rows.times(list(map(int, w)))
    return min(product / denominator for product, denominator in zip(products, ones.b))


def _is_as_wide(ones: Polyhedron, wanted: mpq, work: Work, w: Vector) -> bool:
    work.spend(ones.product_seconds() + len(w) * 2e-6)
    w = whole(w)
    score = _least_score(ones, w)
    return score > 0 and score**2 >= wanted * norm_squared(w)


def _updates(
    system: System, model: StepModel, w: Vector, score: mpq
) -> tuple[mpq, Vector] | tuple[None, None]:
    """With z = tw, δ is at least 2U·score·(t − t₀); the bound is least at the t chosen here."""
    U, length = model.step_bound, norm_squared(w)
    if not U:
        return None, None
    t0 = max(map(truediv, deep_right_sides(system, U), system.denominators)) / score
    beyond = sqrt(norm_squared(moved(model.start, -t0, w)) / length, "up") or U * score / length
    centre = tuple((t0 + beyond) * entry for entry in w)
    distance = norm_squared(moved(model.start, mpq(-1), centre))
    return mpq(to_integer(distance / (2 * U * score * beyond), "down")), centre
