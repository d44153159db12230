"""The picture in the plane: the disc, its cuts, and a step that slides along one of them.

The step is on a row a, and starts on its line a·x = 0, just far enough out for Lemma 5.4 to cover
it. So it runs along about half of the cut's edge, however thin the cut is.
"""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from gmpy2 import mpq

from exactbound.errors import printable
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import log2, sqrt, to_digits
from exactbound.gauge import Body, Flat, Radii
from exactbound.gauge.plane import half_angle_sine_squared
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE, SAND
from exactbound.report.numerals import all_decimal
from exactbound.report.scales import direction
from exactbound.system import Side

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Position = tuple[float, float]

MAX_SIDES = 200
DEEPEST = mpq(1, 5)
VISIBLE = mpq(1, 8)  # the least r² of a cut that shows in a picture of the whole disc
CLOSE_UP = 1.7  # how far the close-up reaches to each side, in steps


class Still(NamedTuple):
    """Curves to draw, turned so that the step runs from left to right along the top."""

    disc: list[Position]
    body: list[Position]
    circle: list[Position]
    step: tuple[Position, Position]


def deep_radii(radii: Radii) -> Radii:
    """Each cut reaches at most half way to the next line, so no two overlap, and (2.2) holds.

    The squares are rounded down to two digits, which keeps the gauge short.
    """
    squares = {}
    for line in radii.flats.lines:
        nearest = min((cover.sine_squared for cover in line.covers), default=mpq(1))
        squares[line] = min(DEEPEST, to_digits(half_angle_sine_squared(nearest), "down", 2))
    return radii.with_squares(squares)


class PlaneView:
    """A body in the plane, and the step that shows it best."""

    def __init__(self, radii: Radii, size: mpq) -> None:
        self.radii, self.body, self.size = radii, Body(radii), size
        self.sides = self.body.system.sides
        self.side = max(self.sides, key=self._merit)
        self.depth = radii.cuts[self._line(self.side)]
        self.thin = bool(self.depth < VISIBLE)
        # Of the line's two ends, the one that violates more rows gives the longer run.
        ends = _turned(self.side.a), _turned(tuple(-entry for entry in self.side.a))
        normal = max(ends, key=lambda end: sum(side.slack(end) <= 0 for side in self.sides))
        nearest = sqrt(self._safe_level(self.side) / self.body.gauge(normal).squared, "up")
        factor = to_digits(nearest, "up", 1 if 4 < nearest < 10 else 2)  # whole, if that is close
        self.start = tuple(factor * entry for entry in normal)
        self.along = tuple(factor * entry for entry in self.side.a)  # as long as the start
        self.bits = 40 - log2(self.depth, "down")  # a close-up magnifies by 1/depth

    def _line(self, side: Side) -> Flat:
        return self.radii.flats.spanned_by([side.row])

    def _safe_level(self, side: Side) -> mpq:
        """The ξ² from which a step on this side cannot raise the gauge."""
        return self.size**2 * side.norm_squared / self.radii.cuts[self._line(side)]

    def _merit(self, side: Side) -> tuple[mpq, mpq]:
        """A cut that shows, or else the deepest. Of those, the start that is farthest out."""
        return min(self.radii.cuts[self._line(side)], VISIBLE), self._safe_level(side)

    def data(self) -> dict[str, Any]:
        """What the page's script starts from. Exact values are text."""
        names = self.body.system.row_names
        return {
            "size": str(self.size),
            "start": list(map(str, self.start)),
            "first": self.sides.index(self.side),
            "thin": self.thin,
            "decimals": all_decimal([(self.size,), *self.body.system.A]),
            "outline": self._outline(),
            "rows": [
                {
                    "number": "−" * (side.sign < 0) + str(side.row + 1),
                    "name": "−" * (side.sign < 0) + printable(names[side.row][:60]),
                    "a": list(map(str, side.a)),
                    "direction": direction(side.numerators),
                    "depth": str(self.radii.cuts[self._line(side)]),
                    "safe": str(self._safe_level(side)),
                }
                for side in self.sides
            ],
        }

    def _directions(self) -> list[Vector]:
        """Over half a turn about the start: evenly, closely at its cut, and to every corner."""
        along, bits = self.along, self.bits
        slopes = {mpq(math.tan(math.radians(degrees))) for degrees in range(-90, 91, 2)}
        slopes.update(sqrt(self.depth, "down", 20) * tenths / 10 for tenths in range(-24, 25))
        for line in self.radii.flats.lines:
            square, row = self.radii.cuts[line], tuple(map(mpq, line.basis[0]))
            reach = sqrt(square / (1 - square), "down", bits)
            for corner in (moved(_turned(row), sign * reach, row) for sign in (1, -1)):
                if height := dot(corner, self.start):
                    slopes.add(dot(corner, along) / height)
        return [moved(self.start, slope, along) for slope in sorted(slopes)]

    def _outline(self) -> list[list[float]]:
        """The edge of C."""
        half = []
        for x in self._directions():
            reach = math.sqrt(norm_squared(x) / self.body.gauge(x).squared)
            half.append([round(reach * entry, 4) for entry in direction(x)])
        return half + [[-x, -y] for x, y in half]

    def stills(self) -> tuple[Still, Still]:
        """The whole disc, of radius 1, and a close-up of the cut.

        In the close-up the step goes from (0, 0) to (1, 0), and the cut is 1 deep.
        """
        start, along, bits = self.start, self.along, self.bits
        length, level = norm_squared(start), self.body.gauge(start).squared
        stride = sqrt(self.size**2 * self.side.norm_squared / length, "down", bits)
        top = sqrt(level / length, "down", bits)

        def curve(factors: list[tuple[Vector, mpq]]) -> list[tuple[mpq, mpq]]:
            scaled = ((x, sqrt(square, "down", bits) / length) for x, square in factors)
            return [(factor * dot(x, along), factor * dot(x, start)) for x, factor in scaled]

        rays = self._directions()
        curves = (
            curve([(x, level / norm_squared(x)) for x in rays]),
            curve([(x, level / self.body.gauge(x).squared) for x in rays]),
            curve([(x, length / norm_squared(x)) for x in rays]),
        )
        disc, body, circle = (
            [(float(sign * p / top), float(sign * q / top)) for sign in (1, -1) for p, q in each]
            for each in curves
        )
        whole = Still(
            disc, body, circle, ((0, float(1 / top)), (float(stride / top), float(1 / top)))
        )
        disc, body, circle = (
            [(float(p / stride), float((q - 1) / (top - 1))) for p, q in _near_top(each, stride)]
            for each in curves
        )
        return whole, Still(disc, body, circle, ((0, 0), (1, 0)))


def _near_top(curve: list[tuple[mpq, mpq]], stride: mpq) -> list[tuple[mpq, mpq]]:
    return [(p, q) for p, q in curve if abs(p) <= mpq(CLOSE_UP) * stride and 2 * q > 1]


def _turned(vector: Vector) -> Vector:
    """A quarter turn anticlockwise."""
    return -vector[1], vector[0]


def draw_view(figure: "Figure", view: PlaneView) -> None:
    """The page's picture in the plane, as a still."""
    whole, close = view.stills()
    figure.set(layout_engine="constrained", size_inches=(7, 3.6))
    left, right = figure.subplots(1, 2)
    left.set(aspect="equal", title="the disc and its cuts")
    left.fill(*zip(*whole.disc), fc=SAND, ec=GREY, lw=0.5, label="cut away")
    left.fill(*zip(*whole.body), fc=PALE, ec=BLUE, label="the body C, scaled")
    left.plot(*zip(*whole.circle), c=ORANGE, ls="--", label="the norm of x")
    right.set(title="the top cut, not to scale", xlim=(-1.5, 1.5), ylim=(-2.6, 1.4))
    right.fill_between(*zip(*close.disc), -3, fc=SAND)
    right.fill_between(*zip(*close.body), -3, fc=PALE, ec=BLUE)
    right.plot(*zip(*close.circle), c=ORANGE, ls="--")
    right.text(0, 0.12, "x", ha="center")
    right.text(1.05, 0.12, "x + ηa")
    _draw_step(left, whole)
    _draw_step(right, close)
    figure.legend(loc="outside lower center", ncols=3)


def _draw_step(axes: "Axes", still: Still) -> None:
    start, end = still.step
    axes.plot(*start, "o", c=INK, ms=3)
    axes.annotate(
        "", end, start, arrowprops={"arrowstyle": "->", "shrinkA": 0, "shrinkB": 0, "lw": 1.6}
    )
    axes.set_axis_off()
