"""`polytope`: a bound and ranges from polytopes that no run leaves, for λ ≤ 1.

Write x = x₀ + Σ y_i·e_i for the vectors e of `basis`, so that a step on a side adds ηd to y. The
side's *wall* is a·x = b. A *piece* is a polytope in y, with a next piece for each side.

Theorem. Suppose that

1. piece 0 holds y = 0;
2. for each piece and side, no facet c with c·d < 0 has a vertex with a·x < b;
3. for each vertex z of a piece on a side's wall, the next piece holds z and z + Wd.

Then every iterate lies in the convex hull of x₀ and all those points z and z + Wd.

A step slides along d towards the wall, and may jump past it. Only a facet with c·d < 0 could stop
the slide, so 2 keeps it in the piece. By 3 the jump ends in the next.
"""

from collections.abc import Collection
from typing import NamedTuple

from ..arithmetic import Integers, Matrix, Vector, dot, vector
from ..claim import Claim, Enclosure, require_at_least, require_within
from ..errors import require
from ..fields import Fields, Value
from ..instance import Row
from ..progress import Report, counter
from ..vertices import Vertices, clip, simplex
from ..words import norm_and_ranges

MOST_DIMENSIONS = 8
WALL_FROM_BELOW, WALL_FROM_ABOVE = -1, -2  # labels that no facet of a piece has


class Piece(NamedTuple):
    facets: Matrix  # beside those of the simplex that every piece is cut from
    next: list[int]


class Slide(NamedTuple):
    """A side, in the coordinates (y, 1)."""

    direction: Vector  # (d, 0)
    violated: Integers  # the facet that keeps a·x ≤ b


class Polytope(Claim):
    method = "polytope"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.ranges = fields["ranges"].ranges()
        self.basis = [e.vector(self.instance.dimension) for e in fields["basis"].items()]
        self.radius = fields["radius"].whole()
        self.pieces = [read_piece(piece) for piece in fields["pieces"].items()]

    def statement(self) -> str:
        return norm_and_ranges(self.norm_squared, self.ranges)

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared, self.ranges)

    def check(self, report: Report) -> None:
        require(not self.instance.is_over_relaxed(), "the method does not cover λ > 1")
        self._require_shapes()
        start = self.instance.start
        hull = [start, *(self._combination(start, y) for y in self._landings(report))]
        # |x|² and each ±x_i are convex, so they are greatest at one of these points.
        require_within(self.ranges, hull)
        require_at_least(self.norm_squared, max(x.norm_squared() for x in hull))

    def _require_shapes(self) -> None:
        require(len(self.basis) <= MOST_DIMENSIONS, "the basis has too many vectors")
        require(not any(e.is_zero() for e in self.basis), "a basis vector is zero")
        require(self.radius > 0, "the radius must be positive")
        require(bool(self.pieces), "there is no piece")
        sides = len(self.instance.sides)
        for piece in self.pieces:
            for facet in piece.facets:
                require(len(facet) == len(self.basis) + 1, "a facet has the wrong length")
            require(len(piece.next) >= sides, "a side has no next piece")
            for index in piece.next[:sides]:
                require(index < len(self.pieces), "it names a piece that is not there")

    def _landings(self, report: Report) -> set[Vector]:
        """Check the three hypotheses, and return the points z and z + Wd."""
        frame, corners = simplex(len(self.basis), self.radius)
        facets = [[*frame, *piece.facets] for piece in self.pieces]
        origin = vector([0] * len(self.basis) + [1])
        require(contains(facets[0], [origin]), "the first piece misses the start")

        slides = [self._slide(side) for side in self.instance.sides]
        cuts = sum(len(piece.facets) + len(slides) for piece in self.pieces)
        tick = counter(report, "cuts", cuts)
        landings: set[Vector] = set()
        for piece, piece_facets in zip(self.pieces, facets):
            vertices = corners
            for label, facet in enumerate(piece.facets, len(frame)):
                tick()
                vertices = clip(vertices, label, facet)
            for slide, following in zip(slides, piece.next):
                tick()
                require_slide_stays(piece_facets, vertices, slide)
                jumps = self._jumps(vertices, slide)
                require(contains(facets[following], jumps), "a jump misses the next piece")
                landings |= jumps
        return landings

    def _slide(self, side: Row) -> Slide:
        d = [side.dot(e) / e.norm_squared() for e in self.basis]
        direction = vector([*d, 0])
        zero = Vector((0,) * self.instance.dimension)
        require(self._combination(zero, direction) == side.a, "the basis does not resolve a row")
        # b − a·x = Σ −(a·e_i)·y_i + (b − a·x₀)
        slopes = [-side.dot(e) for e in self.basis]
        violation = vector([*slopes, side.b - side.dot(self.instance.start)])
        return Slide(direction, violation.numerators)

    def _jumps(self, vertices: Vertices, slide: Slide) -> set[Vector]:
        below = clip(vertices, WALL_FROM_BELOW, slide.violated)
        on_wall = clip(below, WALL_FROM_ABOVE, [-c for c in slide.violated]).values()
        W = self.instance.size_past_wall()
        return {*on_wall, *(z.plus(W, slide.direction) for z in on_wall)}

    def _combination(self, x: Vector, y: Vector) -> Vector:
        """x + Σ y_i·e_i."""
        for coordinate, e in zip(y.entries(), self.basis):
            x = x.plus(coordinate, e)
        return x


def require_slide_stays(facets: Matrix, vertices: Vertices, slide: Slide) -> None:
    before_wall = [key for key, y in vertices.items() if dot(slide.violated, y.numerators) > 0]
    for label in frozenset[int]().union(*before_wall):
        require(dot(facets[label], slide.direction.numerators) >= 0, "a slide leaves its piece")


def contains(facets: Matrix, points: Collection[Vector]) -> bool:
    return all(dot(facet, point.numerators) >= 0 for facet in facets for point in points)


def read_piece(piece: Value) -> Piece:
    with piece.fields() as fields:
        facets = [facet.wholes() for facet in fields["facets"].items()]
        return Piece(facets, fields["next"].counts())
