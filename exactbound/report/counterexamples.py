"""A drawing for each erratum."""

import math
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.exact.linear import norm_squared
from exactbound.exact.rounding import sqrt
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE, RED
from exactbound.report.lesson import Refutation
from exactbound.report.plots import draw_path
from exactbound.report.scales import direction, length

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FloatRows = list[tuple[float, ...]]

LAST_STEPS = 8


def draw_erratum(figure: "Figure", erratum: Refutation) -> None:
    # Fixed margins are quicker than a layout engine, and these instances never change.
    figure.set_size_inches(4.8, 0.8 if erratum.name == "Algorithm 4.1" else 2.3)
    if erratum.printed_bound is not None:
        figure.subplots_adjust(0.1, 0.2, 0.96, 0.84, wspace=0.4)
        _escape(figure.add_subplot(121), figure.add_subplot(122), erratum)
        return
    figure.subplots_adjust(0, 0, 1, 1)
    axes = figure.add_subplot(aspect="equal")
    axes.set_axis_off()
    rows = [(*map(float, row), 0.0)[:2] for row in erratum.system.A]
    for place, (x, y) in enumerate(rows, 1):
        axes.arrow(0, 0, x, y, width=0.012, head_width=0.07, length_includes_head=True, color=INK)
        beyond = 1 + 0.15 / math.hypot(x, y)
        axes.annotate(f"a{'₁₂'[place - 1]}", (beyond * x, beyond * y), va="center", ha="center")
    {
        "(2.1)": _strip,
        "Lemma 3.1(ii)": _area,
        "Lemma 3.1(iii)": _unit_area,
        "Algorithm 4.1": _one_line,
    }[erratum.name](axes, rows)


def _disc(axes: "Axes") -> None:
    from matplotlib.patches import Circle

    axes.add_patch(Circle((0, 0), 1, fill=False, ec=GREY, lw=0.8))


def _strip(axes: "Axes", _rows: FloatRows) -> None:
    _disc(axes)
    axes.fill_between((-2.6, 2.6), -0.8, 0.8, color=PALE, zorder=0)
    axes.plot(0, 1, "o", c=RED)
    axes.text(0.12, 1.06, "x is outside both strips", c=RED)
    axes.text(-2.52, -0.7, "both rows have\nthis one strip", c=BLUE)
    axes.set_ylim(-1.1, 1.3)


def _parallelogram(axes: "Axes", rows: FloatRows, colour: str) -> None:
    (a, b), (c, d) = rows
    axes.fill((0, a, a + c, c), (0, b, b + d, d), color=colour, alpha=0.2, zorder=0)


def _area(axes: "Axes", rows: FloatRows) -> None:
    _parallelogram(axes, rows, BLUE)
    axes.text(1.1, 1.2, "the basis has\nthe larger volume", c=BLUE)
    axes.text(0, -0.25, "this row alone has the least", c=RED)
    axes.set(xlim=(-0.3, 2.5), ylim=(-0.4, 2.3))


def _unit_area(axes: "Axes", rows: FloatRows) -> None:
    _disc(axes)
    _parallelogram(axes, rows, BLUE)
    _parallelogram(axes, [tuple(direction(map(mpq, row))) for row in rows], RED)
    axes.text(1.55, 0.3, "scaled to length 1, the rows\nspan less: κ has grown", c=RED)
    axes.set(xlim=(-0.3, 3), ylim=(-0.2, 1.2))


def _one_line(axes: "Axes", _rows: FloatRows) -> None:
    axes.plot(0, 0, "o", c=INK)
    axes.text(0, 0.2, "one line, so k = 1 from the start", c=RED, ha="center")
    axes.set(xlim=(-1.6, 1.6), ylim=(-0.2, 0.4))


def _escape(whole: "Axes", end: "Axes", erratum: Refutation) -> None:
    """The whole run against the printed bound, and its last steps, where it gets past."""
    assert erratum.printed_bound is not None
    bound, run = erratum.printed_bound.rounded("up"), erratum.iterates
    count = int(erratum.values["steps"])
    # A run too long to list skips from its start to its last steps, along a straight line.
    steps = [0, *range(count - len(run) + 2, count + 1)]
    if erratum.system.dimension == 2:
        draw_path(whole, erratum.system, run, bound**2)
    else:
        whole.plot(steps, [length(norm_squared(x)) for x in run], c=ORANGE)
        whole.axhline(float(bound), c=RED, ls="--")
        whole.set_xlabel("step")
    whole.set_title("run and printed bound")
    last = run[1:][-LAST_STEPS:]
    past = [float(sqrt(norm_squared(x), "down") - bound) for x in last]
    end.plot(range(len(last) - 1, -1, -1), past, c=ORANGE, marker=".")
    end.plot(0, past[-1], "o", c=RED)
    end.axhline(0, c=RED, ls="--")
    end.locator_params(axis="x", integer=True)
    end.invert_xaxis()
    end.set_title("|x| minus the bound", loc="right")
    end.set_xlabel("steps before the last")
