"""The picture in the plane: the disc, its cuts, and every step that a reader can try.

The run starts on a row's line, where the gauge is at least Λ_s. By Lemma 5.4 it never leaves the
multiple of C on whose edge it starts, so that multiple is drawn with radius 1. Ties count as
violations, as in the paper.
"""

import heapq
import math
from typing import TYPE_CHECKING, Any, NamedTuple

from gmpy2 import mpq

from exactbound.errors import printable
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import brief, log2, sqrt, to_digits
from exactbound.gauge import Body, planar
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE
from exactbound.report.scales import direction, length

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_SIDES = 64
MAX_STATES = 400
DETOUR = 8  # a reader is taken to follow this many offered steps for each that they pick
WIDTH = 24  # digits of a value, past which it is shown as an interval


class Point(NamedTuple):
    """Where a point is drawn, in the whole picture and in the close-up."""

    whole: list[float]
    close: list[float]


def deep_body(body: Body) -> Body:
    """The body of §2. Its δ² is rounded down to two digits, which keeps the gauge short."""
    square = to_digits(planar(body.radii).delta_squared, "down", 2)
    return Body(body.radii.with_squares(dict.fromkeys(body.radii.flats.lines, square)))


class Scene:
    """A body and a run in it, worked out in the frame of the longest row a and its normal n."""

    def __init__(self, body: Body, step: mpq) -> None:
        self.body, self.step, self.sides = body, step, body.system.sides
        longest = max(self.sides, key=lambda side: side.norm_squared)
        self.a, self.n = longest.a, _turned(longest.a)
        self.depth = body.radii.cuts[body.radii.flats.spanned_by([longest.row])]
        self.bits = 40 - log2(self.depth, "down")  # the close-up magnifies by 1/depth
        self.small = body.levels(step).small.squares[0]
        far = to_digits(sqrt(self.small / body.gauge(self.n).squared, "up"), "up", 2)
        self.start = tuple(far * entry for entry in self.n)
        self.scale = body.gauge(self.start).squared

    def data(self) -> dict[str, Any]:
        """All that the page draws and says."""
        slopes, inner = self._slopes(), norm_squared(self.start) / self.scale
        names = self.body.system.row_names
        return {
            "disc": self._outline({t: 1 / (1 + t * t) for t in slopes}),
            "circle": self._outline({t: inner / (1 + t * t) for t in slopes}),
            "body": self._outline({t: self._edge(t) for t in slopes}),
            "rows": [
                {
                    "number": side.sign * (side.row + 1),
                    "name": "−" * (side.sign < 0) + printable(names[side.row][:60]),
                    "direction": direction(side.numerators),
                }
                for side in self.sides
            ],
            "states": self._states(),
        }

    def _edge(self, slope: mpq) -> mpq:
        """The squared height of C's edge in the direction n + slope·a."""
        return norm_squared(self.n) / self.body.gauge(moved(self.n, slope, self.a)).squared

    def _slopes(self) -> list[mpq]:
        """Directions to draw in: all round, closely at the first cut, and to every corner."""
        half = sqrt(self.depth, "down", 20)
        slopes = {mpq(math.tan(math.radians(degrees))) for degrees in range(-90, 91, 2)}
        slopes.update(half * tenths / 10 for tenths in range(-24, 25))
        for line in self.body.radii.flats.lines:
            square, along = self.body.radii.cuts[line], tuple(map(mpq, line.basis[0]))
            reach = sqrt(square / (1 - square), "down", self.bits)
            for corner in (moved(_turned(along), sign * reach, along) for sign in (1, -1)):
                if height := dot(corner, self.n):
                    slopes.add(dot(corner, self.a) / height)
        return sorted(slopes)

    def _outline(self, squared_heights: dict[mpq, mpq]) -> list[Point]:
        heights = {t: sqrt(square, "down", self.bits) for t, square in squared_heights.items()}
        return [self._point(sign * t * y, sign * y) for sign in (1, -1) for t, y in heights.items()]

    def _point(self, along: mpq, across: mpq) -> Point:
        whole = (
            float(along) * u + float(across) * v
            for u, v in zip(direction(self.a), direction(self.n))
        )
        close = along / sqrt(self.depth, "down", 20), (across - 1) / self.depth
        return Point(
            [round(entry, 4) for entry in whole],
            [round(float(max(-99, min(99, entry))), 3) for entry in close],
        )

    def _moves(self, x: Vector) -> list[tuple[int, Vector]]:
        """Each violated side and where it leads, the farthest first."""
        sides = enumerate(self.sides)
        moves = [(i, moved(x, self.step, side.a)) for i, side in sides if side.slack(x) <= 0]
        return sorted(moves, key=lambda move: -norm_squared(move[1]))

    def _explore(self) -> dict[Vector, list[tuple[int, Vector]]]:
        """The points that a reader is likeliest to visit, with their moves."""
        found: dict[Vector, list[tuple[int, Vector]]] = {}
        queue = [(0, self.start)]
        while queue and len(found) < MAX_STATES:
            cost, x = heapq.heappop(queue)
            if x not in found:
                found[x] = self._moves(x)
                for place, (_, y) in enumerate(found[x]):
                    heapq.heappush(queue, (cost + (DETOUR if place else 1), y))
        return found

    def _states(self) -> list[dict[str, Any]]:
        found = self._explore()
        index = {x: place for place, x in enumerate(found)}
        sizes = {x: (norm_squared(x), self.body.gauge(x).squared) for x in found}
        unit = sqrt(self.scale * norm_squared(self.a), "down", self.bits)
        return [
            {
                "at": self._point(dot(x, self.a) / unit, dot(x, self.n) / unit),
                "x": f"({', '.join(brief(entry, WIDTH) for entry in x)})",
                "squares": [brief(square, WIDTH) for square in sizes[x]],
                "radii": [round(length(square / self.scale), 4) for square in sizes[x]],
                "far": bool(sizes[x][1] >= self.small),
                "violated": [side for side, _ in moves],
                "moves": {
                    side: {"to": index[y], "changes": list(map(_change, sizes[x], sizes[y]))}
                    for side, y in moves
                    if y in found
                },
            }
            for x, moves in found.items()
        ]


def _turned(vector: Vector) -> Vector:
    return -vector[1], vector[0]


def _change(before: mpq, after: mpq) -> str:
    return "holds" if after == before else "rises" if after > before else "falls"


def draw_scene(figure: "Figure", scene: Scene) -> None:
    """The page's first picture as a still, with the run that the page offers."""
    data, axes = scene.data(), figure.add_subplot(aspect="equal")
    figure.set(layout_engine="constrained", size_inches=(4.5, 4.8))
    for name, label, look in (
        ("disc", "the cuts", {"fc": "#f6dfc8", "ec": GREY, "lw": 0.6}),
        ("body", "the body C, scaled", {"fc": PALE, "ec": BLUE}),
        ("circle", "the norm at the start", {"fill": False, "ec": ORANGE, "ls": "--"}),
    ):
        axes.fill(*zip(*(point.whole for point in data[name])), label=label, **look)
    path = [data["states"][0]]
    while len(path) < 30 and (move := next(iter(path[-1]["moves"].values()), None)):
        path.append(data["states"][move["to"]])
    axes.plot(*zip(*(state["at"].whole for state in path)), c=INK, marker=".", label="a run")
    axes.set_axis_off()
    figure.legend(loc="outside lower center", ncols=2)
