"""The exact check that a union of polytopes holds every run. It alone decides.

Write π for the projection on a side's wall a·x = b, P for a piece and Q for the piece that P
names for that side. The rule asks that piece 0 hold the start, and that for every P and side

    slide:  π(y) is in P for each y in P with a·y ≤ b;
    jump:   z and z + U·a are in Q for each z in P on the wall.

A step from y ends on [y, π(y)], in P, or on [π(y), π(y) + U·a], in Q. By induction every iterate
is in a piece, and in the convex hull of the start and the points z and z + U·a.
"""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.numbers import scaled
from exactbound.polytope.chart import Chart, Integers, reduced
from exactbound.polytope.vertices import Polytope, minima
from exactbound.support.budget import Budget


class Piece(NamedTuple):
    """The y in the frame with c·(y, 1) ≥ 0 for each facet c; and for each side, a piece."""

    facets: tuple[Integers, ...]
    next: tuple[int, ...]


class Invariant(NamedTuple):
    """Pieces that passed, and points (y·w, w) whose convex hull holds every iterate."""

    pieces: tuple[Piece, ...]
    corners: list[Integers]


def checked(chart: Chart, radius: int, pieces: Sequence[Piece], budget: Budget) -> Invariant | None:
    """The pieces without their idle facets, or None if they break the rule."""
    shapes = [Polytope.of(chart.rank, radius, piece.facets, budget) for piece in pieces]
    if any(facet[-1] < 0 for facet in shapes[0].facets):
        return None
    corners = {(0,) * chart.rank + (1,)}
    for piece, shape in zip(pieces, shapes):
        for guard, move, target in zip(chart.guards, chart.moves, piece.next, strict=True):
            budget.check()
            wall = scaled(guard)[0]
            if not _slides_inside(shape, wall, scaled(move)[0]):
                return None
            landings = _landings(shape.section(wall), [chart.overshoot * d for d in move])
            if landings and min(minima(shapes[target].facets, landings)) < 0:
                return None
            corners.update(landings)
    kept = (Piece(shape.needed_facets(), piece.next) for piece, shape in zip(pieces, shapes))
    return Invariant(tuple(kept), list(corners))


def _slides_inside(shape: Polytope, wall: Integers, move: Integers) -> bool:
    """A slide can leave only by a facet that faces it, so none may reach the violated side."""
    facing = {j for j, facet in enumerate(shape.facets) if sum(map(mul, facet, move)) < 0}
    return all(
        facing.isdisjoint(labels) or sum(map(mul, wall, point)) <= 0
        for labels, point in shape.vertices.items()
    )


def _landings(section: set[Integers], step: Sequence[mpq]) -> list[Integers]:
    numerators, denominator = scaled([*step, mpq(0)])
    tips = (reduced([denominator * y + z[-1] * d for y, d in zip(z, numerators)]) for z in section)
    return list(section.union(tips))
