"""Charts of a run, and of bounds."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import root_decimal
from exactbound.files import FilePath
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE, RED, save
from exactbound.report.scales import decades, direction, exponent_for, length, power_of_ten
from exactbound.system import System

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

Samples = Sequence[tuple[int, Vector]]

LINEAR_RATIO = 12  # a bound farther above the run than this calls for a logarithmic axis
MAX_LINES = 12


def plot_run(system: System, samples: Samples, bound_squared: mpq | None, path: FilePath) -> None:
    """Draw numbered iterates against a bound on |x|², to a PNG or SVG file."""
    limits = {} if bound_squared is None else {proved("proved bound", bound_squared): bound_squared}
    save(lambda figure: draw_run(figure, system, samples, limits), path)


def proved(name: str, square: mpq) -> str:
    return f"{name} {root_decimal(square, 'up')}"


def draw_run(
    figure: "Figure",
    system: System,
    samples: Samples,
    limits: Mapping[str, mpq],
    gauges: Sequence[mpq] = (),
) -> None:
    """The norm and the gauge at each step, under labelled limits. All are given squared."""
    axes = figure.add_subplot(1, 2 if system.dimension == 2 else 1, 1)
    draw_norms(axes, samples, limits, gauges)
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1.2)
    if system.dimension == 2:
        points = [x for _, x in samples]
        draw_path(figure.add_subplot(1, 2, 2), system, points, min(limits.values(), default=None))


def draw_norms(
    axes: "Axes", samples: Samples, limits: Mapping[str, mpq], gauges: Sequence[mpq] = ()
) -> None:
    steps, norms = [float(step) for step, _ in samples], [norm_squared(x) for _, x in samples]
    top = max([*norms, *gauges, *limits.values()])
    exponent, logarithmic = exponent_for(top), 0 < max(norms) * LINEAR_RATIO**2 < top

    def height(square: mpq) -> float:
        return decades(square) if logarithmic else length(square, exponent)

    if gauges:
        axes.plot(steps, list(map(height, gauges)), c=BLUE, lw=4, alpha=0.35, label="gauge ξ")
    marker = "." if len(steps) <= 40 else ""
    axes.plot(steps, list(map(height, norms)), c=ORANGE, marker=marker, label="norm |x|")
    for (label, square), colour, dashes in zip(
        limits.items(), (RED, BLUE, GREY), ("--", ":", "-.")
    ):
        axes.axhline(height(square), c=colour, ls=dashes, label=label)
    axes.set_xlabel("step")
    axes.locator_params(axis="x", integer=True, nbins=5)
    if logarithmic:
        axes.set_ylim(_mark_decades(axes.yaxis, [*norms, top]))
    else:
        axes.set(ylim=(0, 1.08 * height(top) or 1), ylabel=_unit(exponent))


def draw_path(axes: "Axes", system: System, points: Sequence[Vector], bound: mpq | None) -> None:
    """A run in the plane, with the rows' lines, and the bound's circle if that is near."""
    from matplotlib.patches import Circle

    reach = max(map(norm_squared, points))
    circled = bound is not None and bound <= 16 * reach
    reach = (max(reach, bound) if circled else reach) or mpq(1)
    exponent = exponent_for(reach)
    unit, edge = mpq(10) ** exponent, 1.15 * length(reach, exponent)
    for side in system.sides[:MAX_LINES]:
        foot = [side.b / side.norm_squared * entry for entry in side.a]
        if norm_squared(foot) <= reach:
            (u, v), (x, y) = direction(side.numerators), (float(entry / unit) for entry in foot)
            axes.axline((x, y), (x - edge * v, y + edge * u), c=GREY, lw=0.5, alpha=0.5)
    if circled:
        axes.add_patch(Circle((0, 0), length(bound, exponent), fill=False, ec=RED, ls="--"))
    xs, ys = ([float(x[i] / unit) for x in points] for i in (0, 1))
    axes.plot(xs, ys, c=ORANGE, lw=0.8, marker=".", ms=3)
    axes.plot(xs[0], ys[0], "o", c=INK, ms=4)
    axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal")
    axes.set_xlabel(f"the run in the plane\n{_unit(exponent)}".strip())


def draw_bounds(figure: "Figure", bounds: Sequence[tuple[str, str, mpq]], witness: mpq) -> None:
    """Bounds (name, text, square), least first, and the witness, on one logarithmic axis."""
    axes = figure.add_subplot()
    marks = [("witness", f"≥ {root_decimal(witness, 'down')}", witness), *bounds]
    figure.set_figheight(0.9 + 0.3 * len(marks))
    low, high = _mark_decades(axes.xaxis, [square for *_, square in marks])
    places = [decades(square) if square else low for *_, square in marks]
    if bounds:
        axes.axvspan(places[0], places[1], color=PALE)
    for level, ((_, text, _), place) in enumerate(zip(marks, places)):
        colour = BLUE if level else ORANGE
        axes.plot([low, place], [level, level], c=GREY, lw=0.5, ls=":")
        axes.plot(place, level, "o", c=colour, clip_on=False)
        axes.annotate(text, (place, level), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(marks)), [name for name, *_ in marks])
    axes.set(xlim=(low, high + (high - low) / 5), ylim=(len(marks) - 0.4, -0.6), xlabel="|x|")
    axes.tick_params(left=False)


def _mark_decades(axis: "Axis", squares: Sequence[mpq]) -> tuple[float, float]:
    """Label an axis of logarithms, and return its ends. Matplotlib's own stops at 1e308."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axis.set_major_formatter(lambda value, _: power_of_ten(round(value)))
    values = [decades(square) for square in squares if square] or [0]
    margin = 0.05 + (max(values) - min(values)) / 25
    return math.floor(min(values) - margin), max(values) + margin


def _unit(exponent: int) -> str:
    return f"in units of {power_of_ten(exponent)}" if exponent else ""
