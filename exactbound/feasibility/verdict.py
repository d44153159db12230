"""Deciding any mix of >, ≥ and = rows.

Strict rows are closed by scaling. If x is a solution then (τx, τ), for large τ, satisfies
a·x − bτ ≥ s on the strict rows, with any s > 0 that we choose, the other rows with 0 on the right,
and τ ≥ 1; and conversely. Farkas multipliers for that polyhedron are Motzkin's for the system.
"""

from dataclasses import dataclass
from functools import partial

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.feasibility.polyhedron import Polyhedron, combination
from exactbound.feasibility.shear import unsheared
from exactbound.feasibility.shortening import is_short, shortened, shortened_direction, whole
from exactbound.feasibility.simplex import Basis, Conflict, simplex
from exactbound.support.budget import Budget, Work, progress
from exactbound.system import System

# Up to here the exact simplex ends sooner than NumPy and HiGHS load.
SMALL_RANK = 16


@dataclass(frozen=True)
class Verdict:
    """A solution, or multipliers that refute one. With neither, the budget ran out.

    There is a multiplier y for each row, negative only on equalities. Σy·a = 0, and either
    Σy·b > 0, or Σy·b = 0 and a strict row has y > 0.
    """

    feasible: bool | None
    point: Vector | None = None
    multipliers: Vector | None = None

    @property
    def conflict(self) -> tuple[int, ...]:
        """The rows that have a multiplier. Without any one of them the others have a solution."""
        return tuple(i for i, multiplier in enumerate(self.multipliers or ()) if multiplier)


def decide(system: System, budget: Budget = Budget()) -> Verdict:  # noqa: B008
    """Whether the system has a solution.

    >>> decide(System([[1], [-1]], [0, 0], relations=[">", ">="])).conflict
    (0, 1)
    """
    closure = Polyhedron(
        system.numerators,
        [b * denominator for b, denominator in zip(system.b, system.denominators)],
        frozenset(i for i, relation in enumerate(system.relations) if relation == "="),
    )
    strict = {i for i, relation in enumerate(system.relations) if relation == ">"}
    try:
        with progress("deciding feasibility") as advance:
            work = Work(budget, advance)
            answer = _search(closure, strict, work)
            if isinstance(answer, dict):
                return _refuted(system, _irreducible(closure, answer))
            point = _short_point(closure, strict, answer, work)
    except NotDecided:
        return Verdict(None)
    if not _satisfies(closure, strict, point):
        raise AssertionError("the point found fails its exact check")
    return Verdict(True, point=point)


def find_point(polyhedron: Polyhedron, work: Work) -> Vector | Conflict:
    if min(polyhedron.dimension, len(polyhedron.rows)) <= SMALL_RANK:
        return simplex(polyhedron, Basis(), work)
    from exactbound.feasibility.proposals import propose_basis

    better, axes = unsheared(polyhedron, work) or (polyhedron, None)
    answer = simplex(better, propose_basis(better, work), work)
    if axes is None or isinstance(answer, dict):
        return answer
    return combination(answer, axes, polyhedron.dimension)


def _search(closure: Polyhedron, strict: set[int], work: Work) -> Vector | Conflict:
    if not strict:
        return find_point(closure, work)
    gaps = [mpq(size if i in strict else 0) for i, size in enumerate(closure.sizes)]
    if not any(closure.b):
        return find_point(Polyhedron(closure.rows, gaps, closure.equalities), work)
    scales = [int(b.denominator) for b in closure.b]
    rows = [
        (*(row if scale == 1 else (entry * scale for entry in row)), -int(b.numerator))
        for row, b, scale in zip(closure.rows, closure.b, scales)
    ]
    cone = Polyhedron(
        [*rows, (0,) * closure.dimension + (1,)],
        [*(gap * scale for gap, scale in zip(gaps, scales)), mpq(1)],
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
    if dot(conflict.values(), part.b) or not any(part.b):
        return conflict
    kernel, _ = fmpz_mat.nullspace(part.matrix.transpose())
    for column in kernel.transpose().tolist():
        if value := dot(map(int, column), part.b):
            d = {i: int(entry) / value for i, entry in zip(conflict, column)}
            t = max(-d[i] / y for i, y in conflict.items() if i not in closure.equalities)
            return {i: d[i] + t * y for i, y in conflict.items()}
    return conflict


def _short_point(closure: Polyhedron, strict: set[int], x: Vector, work: Work) -> Vector:
    """Round x. A long vertex cannot be rounded, so look for an inner point first."""
    everywhere = set(range(len(closure.rows)))
    if not is_short(x) and not closure.equalities and strict != everywhere:
        try:
            inner = _search(closure, everywhere, Work(work.budget.share(0.1), work.advance))
        except NotDecided:
            return x
        x = x if isinstance(inner, dict) else inner
    shorten = shortened if any(closure.b) else shortened_direction
    return shorten(x, partial(_satisfies, closure, strict))


def _satisfies(closure: Polyhedron, strict: set[int], x: Vector) -> bool:
    return all(
        i not in closure.equalities if slack > 0 else slack == 0 and i not in strict
        for i, slack in enumerate(closure.slacks(x))
    )


def _refuted(system: System, conflict: Conflict) -> Verdict:
    found = dict(
        zip(conflict, whole(tuple(y * system.denominators[i] for i, y in conflict.items())))
    )
    multipliers = tuple(found.get(i, mpq(0)) for i in range(len(system)))
    if not refutes(system, multipliers):
        raise AssertionError("the multipliers found fail their exact check")
    return Verdict(False, multipliers=multipliers)


def refutes(system: System, multipliers: Vector) -> bool:
    """Whether the multipliers add the rows up to 0 > 0 or to 0 ≥ 1, or the like."""
    weights = [y / denominator for y, denominator in zip(multipliers, system.denominators)]
    used = [(y, relation) for y, relation in zip(multipliers, system.relations) if y]
    total = dot(multipliers, system.b)
    return (
        all(y > 0 or relation == "=" for y, relation in used)
        and not any(combination(weights, system.numerators, system.dimension))
        and (total > 0 or (total == 0 and any(relation == ">" for _, relation in used)))
    )
