"""Fejér's bound: no step moves away from a centre z, so |x| ≤ |z| + |x₀ − z|.

A step x + ηa on a row with a·x ≤ b changes |x − z|² by 2η(a·x − a·z) + η²|a|². For η ≤ U that is
at most 0 when a·z ≥ b + U|a|²/2. For a projection, η|a|² = λ(b − a·x) with λ ≤ 2, and a·z ≥ b is
enough.

The best centre is the valid one nearest to θx₀, where θ = |z|/(|z| + |x₀ − z|). Feeding θ back, as
in Weiszfeld's method, never makes the bound worse. For x₀ = 0 one round finds it.
"""

from collections.abc import Iterator
from contextlib import suppress

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import shorten, sqrt
from exactbound.feasibility import Verdict, decide
from exactbound.feasibility.nearest import nearest
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.feasibility.shortening import is_short, shortened, whole
from exactbound.feasibility.verdict import find_point
from exactbound.support.budget import Work, progress

ROUNDS = 20
# The share of the bound that is given up for a centre with few digits, or to save a round.
SLACK = mpq(1, 10**6)


def verdict(problem: Problem) -> Verdict:
    return decide(problem.system, problem.budget)


def bound(problem: Problem) -> Bound:
    start = problem.model.start
    centre = _centre(problem) if problem.system.sides else start
    return Bound(
        "fejer",
        problem.hypotheses,
        shorten(_reach_squared(centre, start), "up"),
        evidence={"centre": centre},
    )


def _reach_squared(centre: Vector, start: Vector) -> mpq:
    """(|z| + |x₀ − z|)², rounded up."""
    near, far = norm_squared(centre), norm_squared(moved(start, mpq(-1), centre))
    return near + far + 2 * sqrt(near * far, "up")


def _centre(problem: Problem) -> Vector:
    model, sides = problem.model, problem.system.sides
    depth = mpq(0) if model.kind == "projection" else model.step_bound / 2
    if _ruled_out(problem, depth):
        raise Inapplicable("the system has no solution")
    centres = Polyhedron(
        [side.numerators for side in sides],
        [(side.b + depth * side.norm_squared) * side.denominator for side in sides],
    )
    with progress("finding a Fejér centre") as advance:
        point = problem.shared(verdict).point
        known = _on_ray(centres, point) if depth and point else point
        found = known or find_point(centres, Work(problem.budget.share(0.25), advance))
        if isinstance(found, dict):
            needed = "a·z ≥ b + U|a|²/2" if depth else "a·z ≥ b"
            raise Inapplicable(f"no point z has {needed} on every row")
        with suppress(NotDecided):
            for better in _descend(centres, model.start, Work(problem.budget.share(0.25), advance)):
                found = min(found, better, key=lambda z: _reach_squared(z, model.start))
    centre = found if is_short(found) else _rounded(centres, found, model.start)
    if min(centres.slacks(centre)) < 0:
        raise AssertionError("the centre found fails its exact check")
    return centre


def _ruled_out(problem: Problem, depth: mpq) -> bool:
    """Whether the verdict's conflict refutes every centre too. One on a zero row does not."""
    system, found = problem.system, problem.shared(verdict)
    return len(found.conflict) > 1 and bool(depth or dot(found.multipliers or (), system.b))


def _on_ray(centres: Polyhedron, x: Vector) -> Vector | None:
    """A multiple of x that is a centre, if every row has a·x > 0."""
    direction = whole(x)
    products = centres.products(direction)
    if min(products) <= 0:
        return None
    factor = max(b / product for b, product in zip(centres.b, products))
    return tuple(factor * entry for entry in direction)


def _descend(centres: Polyhedron, start: Vector, work: Work) -> Iterator[Vector]:
    """Centres with ever smaller bounds."""
    theta, last = mpq(1, 2), None
    for _ in range(ROUNDS):
        target = tuple(theta * entry for entry in start)
        offset = nearest(centres.seen_from(target), work)
        assert offset is not None  # a centre is known
        yield (centre := moved(target, mpq(1), offset))
        reach = _reach_squared(centre, start)
        if not any(start) or (last is not None and reach >= last * (1 - SLACK)):
            return
        theta, last = shorten(sqrt(norm_squared(centre) / reach, "up"), "down", 16), reach


def _rounded(centres: Polyhedron, centre: Vector, start: Vector) -> Vector:
    """Scaling up loosens each tight row with a positive right side, which leaves room to round."""
    allowed = _reach_squared(centre, start) * (1 + SLACK)

    def acceptable(z: Vector) -> bool:
        return bool(_reach_squared(z, start) <= allowed and min(centres.slacks(z)) >= 0)

    outer = tuple(entry * (1 + SLACK / 8) for entry in centre)
    return shortened(outer, acceptable) if acceptable(outer) else centre
