"""The vertices of a polytope, in integers, by cutting a simplex with one facet at a time.

A point y is kept as (y·w, w) with w > 0, and a facet c stands for c·(y, 1) ≥ 0. A vertex that lies
on a new facet counts as inside it. That amounts to moving each facet outward by an infinitesimal
far larger than those before it, which makes the polytope simple: each vertex has one label for
each dimension, and two vertices span an edge exactly when they share all labels but one. The
points computed are the limits of those vertices, so their hull is the polytope itself.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import mul

import numpy as np
from gmpy2 import mpq

from exactbound.polytope.chart import Integers, identity, reduced
from exactbound.support.budget import Budget

Vertices = dict[frozenset[int], Integers]


@dataclass(frozen=True)
class Polytope:
    """A vertex's labels are places in `facets`, of which the first rank + 1 are the frame."""

    facets: tuple[Integers, ...]
    vertices: Vertices

    @classmethod
    def of(cls, rank: int, radius: int, facets: Sequence[Integers], budget: Budget) -> "Polytope":
        """The part of the frame y_i ≥ −radius, Σy_i ≤ radius that satisfies `facets`.

        >>> triangle = Polytope.of(2, 9, [(1, 0, 0), (0, 1, 0), (-2, -1, 1)], Budget())
        >>> sorted(triangle.vertices.values())
        [(0, 0, 1), (0, 1, 1), (1, 0, 2)]
        """
        frame = [*((*axis, radius) for axis in identity(rank)), (*[-1] * rank, radius)]
        labels = frozenset(range(rank + 1))
        vertices = {
            labels - {i}: (*(radius * (rank if i == j else -1) for j in range(rank)), 1)
            for i in labels
        }
        for label, facet in enumerate(facets, rank + 1):
            budget.check()
            vertices = _clipped(vertices, label, facet)
        return cls((*frame, *facets), vertices)

    def section(self, wall: Integers) -> set[Integers]:
        """The vertices of the intersection with a hyperplane."""
        half = _clipped(self.vertices, -1, wall)
        return set(_clipped(half, -2, tuple(-entry for entry in wall)).values())

    def needed_facets(self) -> tuple[Integers, ...]:
        """Facets that cut the same set out of the frame."""
        first = len(self.facets[0])
        if not self.vertices:
            return ((0,) * (first - 1) + (-1,),)
        return tuple(self.facets[j] for j in sorted(set().union(*self.vertices)) if j >= first)


def _clipped(vertices: Vertices, label: int, facet: Integers) -> Vertices:
    slack = {key: sum(map(mul, facet, point)) for key, point in vertices.items()}
    lost = [key for key, value in slack.items() if value < 0]
    edges = {key - {j}: key for key in lost for j in key}
    near = set().union(*lost)
    kept = {key: point for key, point in vertices.items() if slack[key] >= 0}
    for key in [key for key in kept if len(key - near) <= 1]:
        for edge in edges.keys() & {key - {j} for j in key}:
            inside, outside = slack[key], slack[edges[edge]]
            ends = zip(vertices[edges[edge]], vertices[key])
            kept[edge | {label}] = reduced([inside * p - outside * q for p, q in ends])
    return kept


def minima(forms: Sequence[Integers], points: Sequence[Integers]) -> list[mpq]:
    """The exact least value of each c·(y, 1) over the points.

    Doubles discard the points that cannot attain it. Each form is scaled into [−1, 1] and each
    quotient is correctly rounded, so a sum of at most 16 products is off by under
    2⁻⁴⁸·(1 + Σ|y_i|). The allowance is twice that, which covers its own rounding.
    """
    ys = np.array([[entry / point[-1] for entry in point] for point in points])
    allowance = 2.0**-47 * abs(ys).sum(axis=1)
    found = []
    for form in forms:
        size = max(map(abs, form)) or 1
        values = ys @ [entry / size for entry in form]
        places = np.flatnonzero(values - allowance <= (values + allowance).min()).tolist()
        rivals = (points[i] for i in places)
        found.append(min(mpq(sum(map(mul, form, point)), point[-1]) for point in rivals))
    return found
