"""Deciding any mix of >, ≥ and = rows.

Strict rows are closed by scaling. If x is a solution then (τx, τ), for large τ, satisfies
a·x − bτ ≥ s on the strict rows, with any s > 0 that we choose, the other rows with 0 on the right,
and τ ≥ 1; and conversely. Farkas multipliers for that polyhedron are Motzkin's for the system.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from operator import mul

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, null_vectors
from exactbound.exact.numbers import Vector, scaled
from exactbound.feasibility.polyhedron import ZERO, Polyhedron, embedded
from exactbound.feasibility.search import find_point
from exactbound.feasibility.shortening import is_short, shortened, shortened_direction, whole
from exactbound.feasibility.simplex import Conflict
from exactbound.support.budget import Budget, Work, working
from exactbound.system import System, augmented, is_violated


@dataclass(frozen=True)
class Verdict:
    """A solution, or multipliers that refute one. With neither, the budget ran out.

    There is a multiplier y for each row, negative only on equalities. Σy·a = 0, and either
    Σy·b > 0, or Σy·b = 0 and a strict row has y > 0.
    """

    feasible: bool | None
    point: Vector | None = None
    multipliers: Vector | None = None

    @cached_property
    def conflict(self) -> tuple[int, ...]:
        """The rows that have a multiplier. Without any one of them the others have a solution."""
        return tuple(compress(count(), self.multipliers or ()))


def decide(system: System, budget: Budget = Budget()) -> Verdict:  # noqa: B008
    """Whether the system has a solution.

    >>> decide(System([[1], [-1]], [0, 0], relations=[">", ">="])).conflict
    (0, 1)
    """
    try:
        with working("deciding feasibility", budget) as work:
            return _decide(system, work)
    except NotDecided:
        return Verdict(None)


def _decide(system: System, work: Work) -> Verdict:
    work.spend(len(system) * 5e-7)
    columns = system.matrix.used_columns or [0]
    closure = Polyhedron(
        system.matrix.take_columns(columns),
        system.b if system.homogeneous else list(map(mul, system.b, system.denominators)),
        frozenset(i for i, relation in enumerate(system.relations) if relation == "="),
    )
    strict = [relation == ">" for relation in system.relations]
    answer = _search(closure, strict, work)
    if isinstance(answer, dict):
        return _refuted(system, _irreducible(closure, answer))
    point = _short_point(closure, strict, answer, work)
    if not _satisfies(closure, strict, point):
        raise AssertionError("the point found fails its exact check")
    return Verdict(True, point=embedded(point, columns, system.dimension))


def _search(closure: Polyhedron, strict: list[bool], work: Work) -> Vector | Conflict:
    if not any(strict):
        return find_point(closure, work)
    gaps = [mpq(size) if is_strict else ZERO for size, is_strict in zip(closure.sizes, strict)]
    if closure.homogeneous:
        return find_point(replace(closure, b=gaps), work)
    rows, scales = augmented(closure.rows, closure.b)
    cone = Polyhedron(
        rows.with_row((0,) * closure.dimension + (1,)),
        [*map(mul, gaps, scales), mpq(1)],
        closure.equalities,
    )
    answer = find_point(cone, work)
    if isinstance(answer, dict):
        return {i: y * scales[i] for i, y in answer.items() if i < len(rows)}
    return tuple(entry / answer[-1] for entry in answer[:-1])


def _irreducible(closure: Polyhedron, conflict: Conflict) -> Conflict:
    """Drop the rows that a conflict y with Σy·b = 0 can do without.

    Its rows (a, b) are minimally dependent, but the a alone may have a second dependency d, with
    Σd·b > 0. Then d + ty is a conflict too, and the least t that keeps its signs drops a row.
    """
    part = closure.part(list(conflict))
    if dot(conflict.values(), part.b) or part.homogeneous:
        return conflict
    columns = part.rows.take_columns(part.rows.used_columns or [0]).transposed()
    for dependency in null_vectors(columns.rows):
        if value := dot(dependency, part.b):
            d = {i: entry / value for i, entry in zip(conflict, dependency)}
            t = max(-d[i] / y for i, y in conflict.items() if i not in closure.equalities)
            return {i: d[i] + t * y for i, y in conflict.items()}
    return conflict


def _short_point(closure: Polyhedron, strict: list[bool], x: Vector, work: Work) -> Vector:
    """Round x. A long vertex cannot be rounded, so look for an inner point first."""
    if not is_short(x) and not closure.equalities and not all(strict):
        with suppress(NotDecided):
            inner = _search(closure, [True] * len(strict), work.share(0.1))
            x = x if isinstance(inner, dict) else inner

    def acceptable(point: Vector) -> bool:
        work.spend(closure.product_seconds() + len(point) * 2e-6)
        return _satisfies(closure, strict, point)

    return (shortened_direction if closure.homogeneous else shortened)(x, acceptable)


def _satisfies(closure: Polyhedron, strict: list[bool], x: Vector) -> bool:
    slacks = closure.slacks(x)
    equalities_hold = not any(slacks[i] for i in closure.equalities)
    return equalities_hold and not any(map(is_violated, slacks, strict))


def _refuted(system: System, conflict: Conflict) -> Verdict:
    found = whole(tuple(y * system.denominators[i] for i, y in conflict.items()))
    multipliers = embedded(found, conflict, len(system))
    if not refutes(system, multipliers):
        raise AssertionError("the multipliers found fail their exact check")
    return Verdict(False, multipliers=multipliers)


def refutes(system: System, multipliers: Vector) -> bool:
    """Whether the multipliers add the rows up to 0 > 0 or to 0 ≥ 1, or the like."""
    used = {i: multipliers[i] for i in compress(count(), multipliers)}
    weights, _ = scaled(y / system.denominators[i] for i, y in used.items())
    total = dot(used.values(), (system.b[i] for i in used))
    return (
        all(y > 0 or system.relations[i] == "=" for i, y in used.items())
        and not any(system.matrix.combination(zip(used, weights)))
        and (total > 0 or (total == 0 and any(system.relations[i] == ">" for i in used)))
    )
