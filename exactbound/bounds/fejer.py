"""Fejér's bound: no step moves away from a centre z, so |x| ≤ |z| + |x₀ − z|.

A step x + ηa on a row with a·x ≤ b changes |x − z|² by 2η(a·x − a·z) + η²|a|². For η ≤ U that is
at most 0 when a·z ≥ b + U|a|²/2. For a projection, η|a|² = λ(b − a·x) with λ ≤ 2, and a·z ≥ b is
enough.

The best centre is the valid one nearest to θx₀, where θ = |z|/(|z| + |x₀ − z|). Feeding θ back, as
in Weiszfeld's method, never makes the bound worse. For x₀ = 0 one round finds it.
"""

from collections.abc import Iterator
from contextlib import suppress
from operator import mul

from gmpy2 import mpq, mpz

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import shorten, sqrt
from exactbound.feasibility import Verdict, decide
from exactbound.feasibility.margin import deep_right_sides
from exactbound.feasibility.nearest import nearest
from exactbound.feasibility.polyhedron import Polyhedron, embedded
from exactbound.feasibility.search import find_point
from exactbound.feasibility.shortening import is_short, shortened
from exactbound.support.budget import Work, working
from exactbound.system import System

ROUNDS = 20
# The share of the bound that is given up for a centre with few digits, or to save a round.
SLACK = mpq(1, 10**6)


def verdict(problem: Problem) -> Verdict:
    return decide(problem.system, problem.budget)


def bound(problem: Problem) -> Bound:
    start = problem.model.start
    centre = _centre(problem) if problem.system.nonzero_rows else start
    return Bound(
        "fejer",
        problem.hypotheses,
        shorten(_reach_squared(centre, start), "up"),
        evidence={"centre": centre},
    )


def _reach_squared(centre: Vector, start: Vector) -> mpq:
    """(|z| + |x₀ − z|)², rounded up."""
    near = _length_squared(centre)
    far = _length_squared(moved(start, mpq(-1), centre)) if any(start) else near
    return near + far + 2 * sqrt(near * far, "up")


def _length_squared(x: Vector) -> mpq:
    """Over one denominator, since adding long fractions would take a gcd for each entry."""
    numerators, denominator = scaled(x)
    return norm_squared(list(map(mpz, numerators))) / mpz(denominator) ** 2


def _centre(problem: Problem) -> Vector:
    """It is 0 on each column where the rows and the start are."""
    system, model = problem.system, problem.model
    step = mpq(0) if model.kind == "projection" else model.step_bound
    if _ruled_out(problem, step):
        raise Inapplicable("the system has no solution")
    if problem.shared(verdict).feasible is None:
        raise NotDecided("it needs a solution, and whether there is one was not decided")
    used = set(system.matrix.used_columns)
    columns = [j for j, entry in enumerate(model.start) if entry or j in used]
    start, point = tuple(model.start[j] for j in columns), problem.shared(verdict).point
    centres = _centres(system, columns, step)
    with working("finding a Fejér centre", problem.budget.share(0.5)) as work:
        known = point and tuple(point[j] for j in columns)
        if known and step:
            known = centres.on_ray(scaled(known)[0])
        found = known or find_point(centres, work.share(0.5))
        if isinstance(found, dict):
            needed = "a·z ≥ b + U|a|²/2" if step else "a·z ≥ b"
            raise Inapplicable(f"no point z has {needed} on every row")
        with suppress(NotDecided):
            for better in _descend(centres, start, work):
                found = min(found, better, key=lambda z: _reach_squared(z, start))
    centre = found if is_short(found) else _rounded(centres, found, start)
    if min(centres.slacks(centre)) < 0:
        raise AssertionError("the centre found fails its exact check")
    return embedded(centre, columns, system.dimension)


def _centres(system: System, columns: list[int], step: mpq) -> Polyhedron:
    """The valid centres. An equality has two sides, and no step leaves room on both."""
    places = system.nonzero_rows
    equalities = [i for i in places if system.relations[i] == "="]
    if equalities and step:
        raise Inapplicable("no point z has a·z ≥ b + U|a|²/2 on both sides of an equality")
    rows = Polyhedron(system.matrix.take_columns(columns), deep_right_sides(system, step))
    if len(places) == len(system) and not equalities:
        return rows
    sides, signs = rows.part(places + equalities), [1] * len(places) + [-1] * len(equalities)
    return Polyhedron(sides.rows.multiplied(signs), list(map(mul, sides.b, signs)))


def _ruled_out(problem: Problem, step: mpq) -> bool:
    """Whether the verdict's conflict refutes every centre too. One on a zero row does not."""
    system, found = problem.system, problem.shared(verdict)
    return len(found.conflict) > 1 and bool(step or dot(found.multipliers or (), system.b))


def _descend(centres: Polyhedron, start: Vector, work: Work) -> Iterator[Vector]:
    """Centres with ever smaller bounds."""
    theta, last = mpq(1, 2), None
    for _ in range(ROUNDS):
        target = tuple(theta * entry for entry in start)
        offset = nearest(centres.seen_from(target), work)
        assert offset is not None  # a centre is known
        yield (centre := moved(target, mpq(1), offset.point))
        reach = _reach_squared(centre, start)
        if not any(start) or (last is not None and reach >= last * (1 - SLACK)):
            return
        theta, last = shorten(sqrt(_length_squared(centre) / reach, "up"), "down", 16), reach


def _rounded(centres: Polyhedron, centre: Vector, start: Vector) -> Vector:
    """Scaling up loosens each tight row with a positive right side, which leaves room to round."""
    allowed = _reach_squared(centre, start) * (1 + SLACK)

    def acceptable(z: Vector) -> bool:
        return bool(_reach_squared(z, start) <= allowed and min(centres.slacks(z)) >= 0)

    outer = tuple(entry * (1 + SLACK / 8) for entry in centre)
    return shortened(outer, acceptable) if acceptable(outer) else centre
