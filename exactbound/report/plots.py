"""Charts of a run, and of bounds."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import root_decimal
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE, RED, save
from exactbound.report.scales import decades, direction, exponent_for, length, power_of_ten
from exactbound.support.files import FilePath
from exactbound.system import System

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

Samples = Sequence[tuple[int, Vector]]

LINEAR_RATIO = 8  # a bound farther above the run than this calls for a logarithmic axis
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
    figure.set_layout_engine("constrained")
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

    if logarithmic:
        shown = [decades(square) for square in (*norms, *limits.values(), top) if square]
        floor, _ = axes.set_ylim(_mark_decades(axes.yaxis, shown))
    else:
        axes.set(ylim=(0, 1.08 * length(top, exponent) or 1), ylabel=_unit(exponent))

    def height(square: mpq) -> float:
        if logarithmic:
            return decades(square) if square else floor
        return length(square, exponent)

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


def draw_path(axes: "Axes", system: System, points: Sequence[Vector], bound: mpq | None) -> None:
    """A run in the plane, with the rows' lines, and the bound's circle if that is near."""
    from matplotlib.patches import Circle

    reach = max(map(norm_squared, points))
    circle = bound if bound and bound <= 16 * reach else mpq(0)
    reach = max(reach, circle) or mpq(1)
    exponent = exponent_for(reach)
    unit, edge = mpq(10) ** exponent, 1.15 * length(reach, exponent)
    for side in system.sides[:MAX_LINES]:
        foot = [side.b / side.norm_squared * entry for entry in side.a]
        if norm_squared(foot) <= reach:
            (u, v), (x, y) = direction(side.numerators), (float(entry / unit) for entry in foot)
            axes.axline((x, y), (x - edge * v, y + edge * u), c=GREY, lw=0.5, alpha=0.5)
    if circle:
        axes.add_patch(Circle((0, 0), length(circle, exponent), fill=False, ec=RED, ls="--"))
    xs, ys = ([float(x[i] / unit) for x in points] for i in (0, 1))
    axes.plot(xs, ys, c=ORANGE, lw=0.8, marker="." if len(xs) <= 100 else "", ms=3)
    axes.plot(xs[0], ys[0], "o", c=INK, ms=4)
    axes.set(xlim=(-edge, edge), ylim=(-edge, edge), aspect="equal")
    axes.set_xlabel(f"the run in the plane\n{_unit(exponent)}".strip())


def draw_bounds(figure: "Figure", bounds: Sequence[Bound], witness: mpq) -> None:
    """The bounds, least first, and the witness, on one logarithmic axis."""
    axes = figure.add_subplot()
    figure.set(layout_engine="constrained", figheight=1.1 + 0.3 * len(bounds))
    texts = [f"≥ {root_decimal(witness, 'down')}", *(f"≤ {_radius(each)}" for each in bounds)]
    places = [decades(witness), *map(_decades, bounds)]
    low, high = _mark_decades(axes.xaxis, _on_scale(places))
    places = [low if math.isnan(place) else place for place in places]
    if bounds:
        axes.axvspan(places[0], min(places[1], high), color=PALE)
    for level, (text, place) in enumerate(zip(texts, places)):
        x, marker = (place, "o") if place <= high else (high, ">")
        axes.plot([low, x], [level, level], c=GREY, lw=0.5, ls=":")
        axes.plot(x, level, marker, c=BLUE if level else ORANGE, clip_on=False)
        axes.annotate(text, (x, level), (7, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(places)), ["witness", *(each.method for each in bounds)])
    axes.set(xlim=(low, high), ylim=(len(places) - 0.4, -0.6), xlabel="|x|")
    axes.tick_params(left=False)


def _radius(bound: Bound) -> str:
    square = bound.norm_squared
    return f"2^{bound.log2_norm}" if square is None else root_decimal(square, "up")


def _decades(bound: Bound) -> float:
    square = bound.norm_squared
    return (bound.log2_norm or 0) * math.log10(2) if square is None else decades(square)


def _on_scale(places: list[float]) -> list[float]:
    """All but a last one so far out that it would crush the rest into a corner."""
    known = [place for place in places if not math.isnan(place)]
    crushing = len(known) > 2 and known[-1] - known[-2] > 4 + 2 * (known[-2] - known[0])
    return known[:-1] if crushing else known


def _mark_decades(axis: "Axis", values: Sequence[float]) -> tuple[float, float]:
    """Label an axis of logarithms, and return its ends. Matplotlib's own stops at 1e308."""
    from matplotlib.ticker import MaxNLocator

    axis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    axis.set_major_formatter(lambda value, _: power_of_ten(round(value)))
    low, high = min(values, default=0), max(values, default=0)
    low, high = math.floor(low - 0.02), high + 0.1 + (high - low) / 20
    if high - low < 6:
        powers = range(low, math.ceil(high))
        axis.set_ticks([p + math.log10(k) for p in powers for k in range(2, 10)], minor=True)
    return low, high


def _unit(exponent: int) -> str:
    return f"in units of {power_of_ten(exponent)}" if exponent else ""
