"""The margin of separable data, and the number of updates that it allows the perceptron.

Let δ be the least of 2U(a·z − b) − U²|a|² over the rows. A step of size U on a violated row lowers
|x − z|² by δ or more, so if δ > 0 there are at most |x₀ − z|²/δ updates. The best z along a
direction of margin γ gives Novikoff's max|a|²/γ² when b = 0 and x₀ = 0.
"""

from dataclasses import dataclass

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import shorten, sqrt, to_integer
from exactbound.feasibility.nearest import nearest
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.feasibility.shortening import is_short, shortened_direction, whole
from exactbound.steps import StepModel
from exactbound.support.budget import Budget, Work, progress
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
    ones = Polyhedron(system.numerators, list(map(mpq, system.denominators)))

    def least_score(w: Vector) -> mpq:
        return min(map(mpq, ones.products(w), system.denominators))

    def signed_square(w: Vector) -> mpq:
        w = whole(w)
        score = least_score(w)
        return score and score * abs(score) / norm_squared(w)

    try:
        with progress("finding the widest margin") as advance:
            widest = nearest(ones, Work(budget, advance))
    except NotDecided:
        widest = None
    direction, best = whole(widest or point), widest and 1 / norm_squared(widest)
    if best and not is_short(direction):
        direction = shortened_direction(direction, lambda w: signed_square(w) >= KEPT * best)
    squared = signed_square(direction)
    if squared <= 0:
        raise AssertionError("the direction found fails its exact check")
    updates, centre = _updates(system, model, direction, least_score(direction))
    best = best and max(squared, shorten(best, "up"))
    return Margin(direction, squared, best, updates, centre, f"the run {model.describe()}")


def _updates(
    system: System, model: StepModel, w: Vector, score: mpq
) -> tuple[mpq, Vector] | tuple[None, None]:
    """With z = tw, δ is at least 2U·score·(t − t₀); the bound is least at the t chosen here."""
    U, length = model.step_bound, norm_squared(w)
    if not U:
        return None, None
    t0 = max(side.b + U * side.norm_squared / 2 for side in system.sides) / score
    beyond = sqrt(norm_squared(moved(model.start, -t0, w)) / length, "up") or U * score / length
    centre = tuple((t0 + beyond) * entry for entry in w)
    distance = norm_squared(moved(model.start, mpq(-1), centre))
    return mpq(to_integer(distance / (2 * U * score * beyond), "down")), centre
