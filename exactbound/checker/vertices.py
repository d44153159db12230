"""The vertices of a polytope, found by cutting a simplex with one facet after another.

A point y is the Vector (y, 1), and a facet c keeps the points with c·(y, 1) ≥ 0.

A vertex on a new facet counts as inside, as if that facet were moved outward by an infinitesimal
that is larger than all earlier ones. The moved polytope is simple: in dimension r each vertex
lies on exactly r facets, which name it, and two vertices are joined by an edge when they share
r − 1. The points computed are the limits of its vertices. They lie in the true polytope and
include all of its vertices, even if it is flat.
"""

from collections.abc import Sequence

from .arithmetic import Matrix, Vector, dot
from .errors import require

Vertices = dict[frozenset[int], Vector]  # each under the labels of the facets that meet there

MOST_VERTICES = 500_000  # 200 facets in 8 dimensions can have 60 million


def simplex(dimension: int, radius: int) -> tuple[Matrix, Vertices]:
    """The facets y_i ≥ −radius and Σy_i ≤ radius, labelled from 0, and their vertices."""
    axes = range(dimension)
    facets = [[int(i == j) for j in axes] + [radius] for i in axes]
    facets.append([-1] * dimension + [radius])
    labels = frozenset(range(dimension + 1))
    vertices = {}
    for opposite in labels:
        y = [dimension * radius if j == opposite else -radius for j in axes]
        vertices[labels - {opposite}] = Vector((*y, 1))
    return facets, vertices


def clip(vertices: Vertices, label: int, facet: Sequence[int]) -> Vertices:
    """The vertices that are left after a cut by this facet, and the new ones on it."""
    kept: Vertices = {}
    lost_ends: Vertices = {}  # under each edge that leaves them: a vertex less one facet
    for labels, point in vertices.items():
        if dot(facet, point.numerators) >= 0:
            kept[labels] = point
        else:
            lost_ends.update({labels - {left}: point for left in labels})

    touched = frozenset[int]().union(*lost_ends)
    new: Vertices = {}
    for labels, point in kept.items():
        if len(labels - touched) > 1:
            continue  # it cannot share all but one of its facets with a lost vertex
        for edge in (labels - {left} for left in labels):
            if edge in lost_ends:
                new[edge | {label}] = _crossing(point, lost_ends[edge], Vector(tuple(facet)))
    require(len(kept) + len(new) <= MOST_VERTICES, "a piece has too many vertices")
    return kept | new


def _crossing(inside: Vector, outside: Vector, facet: Vector) -> Vector:
    depth = facet.dot(inside)
    share = depth / (depth - facet.dot(outside))
    return inside.plus(share, outside.minus(inside))
