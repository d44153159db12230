"""Finding a point of a polyhedron, or a conflict: floats propose, and the exact simplex decides."""

from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.exact.numbers import Vector, scaled
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.feasibility.shear import unsheared
from exactbound.feasibility.simplex import Basis, Conflict, conflict_at, simplex
from exactbound.matrix.rank import largest_minor
from exactbound.support.budget import Work

if TYPE_CHECKING:
    from exactbound.feasibility.floats import Rounded

ATTEMPTS = 6
# From this rank on, methods made for separating data are several times as fast as HiGHS.
LARGE_RANK = 100


def find_point(polyhedron: Polyhedron, work: Work) -> Vector | Conflict:
    if polyhedron.is_small:
        return simplex(polyhedron, Basis(), work)
    better, axes = unsheared(polyhedron, work) or (polyhedron, None)
    answer = _from_proposal(better, work)
    if axes is None or isinstance(answer, dict):
        return answer
    weights, denominator = scaled(answer)
    return tuple(mpq(entry, denominator) for entry in axes.combination(enumerate(weights)))


def _from_proposal(polyhedron: Polyhedron, work: Work) -> Vector | Conflict:
    from exactbound.feasibility.floats import Rounded
    from exactbound.feasibility.proposals import propose_basis

    if len(polyhedron.equalities) == len(polyhedron.rows):
        work.spend(min(polyhedron.rows.shape) * polyhedron.rows.nonzeros * 1e-10)
        rows, columns = largest_minor(polyhedron.rows)
        return simplex(polyhedron, Basis(rows, sorted(columns)), work)
    rounded = Rounded(polyhedron, work)
    if polyhedron.is_separation and min(polyhedron.rows.shape) >= LARGE_RANK:
        search = _by_gradients if polyhedron.is_too_wide_to_factor else _by_active_set
        if answer := search(rounded):
            return answer
    for attempt in range(ATTEMPTS):
        basis, guess = propose_basis(rounded, attempt)
        if guess is not None:
            return rounded.scaled_in(guess) or simplex(polyhedron, basis, work)
        # A multiplier may have the wrong sign by less than HiGHS can see. Another float solve
        # is then far cheaper than exact pivots.
        if conflict := conflict_at(polyhedron, basis, work):
            return conflict
    return simplex(polyhedron, basis, work)


def _by_gradients(rounded: "Rounded") -> Vector | None:
    from exactbound.feasibility.sparse_support import propose_direction

    guess = propose_direction(rounded)
    return None if guess is None else rounded.scaled_in(guess)


def _by_active_set(rounded: "Rounded") -> Vector | Conflict | None:
    from exactbound.feasibility.dense_support import propose_support

    polyhedron, work = rounded.polyhedron, rounded.work
    weights, guess, suspect = propose_support(rounded, rounded.column_sizes(), enough=0.01)
    if guess is not None:
        return rounded.scaled_in(guess)
    support = list(weights)
    rows, columns = largest_minor(polyhedron.rows.take(support))
    return conflict_at(
        polyhedron, Basis([support[i] for i in rows], sorted(columns), suspect), work
    )
