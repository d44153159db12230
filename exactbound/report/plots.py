"""Charts of a run, and of bounds."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import decimal, root_decimal, to_digits
from exactbound.report.figures import BLUE, GREY, INK, ORANGE, PALE, RED, save
from exactbound.report.orders import OrderLine
from exactbound.report.scales import decades, direction, exponent_for, length, power_of_ten
from exactbound.support.files import FilePath
from exactbound.system import System

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

Samples = Sequence[tuple[int, Vector]]

IN_VIEW = 8  # a limit more than this many times above the run would flatten it
CRAMPED = 0.25  # of the axis: a shorter gap between the witness and the least bound is magnified
MAX_LINES = 12


class Limit(NamedTuple):
    name: str
    squared: mpq


class Series(NamedTuple):
    """A size at each step of a run, squared, and a limit that is proved for that size."""

    name: str
    squares: Sequence[mpq]
    limit: Limit | None


def plot_run(system: System, samples: Samples, bound_squared: mpq | None, path: FilePath) -> None:
    """Draw numbered iterates against a bound on |x|², to a PNG or SVG file."""
    steps, points = [step for step, _ in samples], [x for _, x in samples]
    limit = None if bound_squared is None else Limit("proved bound", bound_squared)
    norms = Series("norm |x|", list(map(norm_squared, points)), limit)

    def draw(figure: "Figure") -> None:
        figure.set(layout_engine="constrained", size_inches=(7, 3.2))
        axes = figure.add_subplot(1, 2 if system.dimension == 2 else 1, 1, xlabel="step")
        _draw_sizes(axes, steps, norms, ORANGE)
        if system.dimension == 2:
            draw_path(figure.add_subplot(1, 2, 2), system, points, bound_squared)

    save(draw, path)


def draw_series(figure: "Figure", steps: Sequence[int], series: Sequence[Series]) -> None:
    """One panel for each size, since a limit on one says nothing of another."""
    figure.set(layout_engine="constrained", figheight=1 + 1.4 * len(series))
    panels = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    for axes, each, colour in zip(panels, series, (ORANGE, BLUE)):
        _draw_sizes(axes, steps, each, colour)
    panels[-1].set_xlabel("step")


def _draw_sizes(axes: "Axes", steps: Sequence[int], series: Series, colour: str) -> None:
    """The axis is linear and starts at 0. A limit far above it is named, and not drawn."""
    top, limit = max(series.squares), series.limit
    in_view = limit is not None and (limit.squared <= IN_VIEW**2 * top or not top)
    if limit and in_view:
        top = max(top, limit.squared)
    exponent = exponent_for(top)
    heights = [length(square, exponent) for square in series.squares]
    marker = "." if len(steps) <= 40 else ""
    axes.plot(list(map(float, steps)), heights, c=colour, marker=marker, clip_on=False)
    axes.set_ylim(0, 1.08 * length(top, exponent) or 1)
    axes.set_ylabel(f"{series.name}\n{_unit(exponent)}".strip(), color=colour)
    axes.locator_params(axis="x", integer=True, nbins=5)
    if limit:
        label = f"{limit.name} {root_decimal(limit.squared, 'up')}"
        if in_view:
            axes.axhline(length(limit.squared, exponent), c=RED, ls="--")
        axes.set_title(label if in_view else f"↑ {label}, off the scale", loc="right", color=RED)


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
    """The witness and the bounds, least first, with the gap between them magnified if need be."""
    places = _on_scale([decades(witness), *map(_decades, bounds)])
    best = bounds[0].norm_squared if bounds else None
    height = 1.1 + 0.27 * len(bounds)
    figure.set(layout_engine="constrained", figheight=height)
    if best and witness and places[1] - places[0] <= CRAMPED * (places[-1] - places[0]):
        figure.set_figheight(height + 1.2)
        gap, axes = figure.subplots(2, height_ratios=(0.5, height - 0.6))
        _draw_gap(gap, witness, best)
    else:
        axes = figure.add_subplot()
    _draw_all_bounds(axes, bounds, witness)


def _draw_gap(axes: "Axes", witness: mpq, best: mpq) -> None:
    """The two ends of the range that holds the worst case, apart however close they are."""
    axes.set(xlim=(-0.7, 1.7), ylim=(-1, 1))
    axes.set_axis_off()
    if witness == best:
        axes.set_title("The witness meets the least bound")
        axes.plot(0.5, 0, "o", c=BLUE, mec=ORANGE, mew=2, ms=9)
        axes.text(0.5, -0.5, f"worst case ≤ {root_decimal(best, 'up')}", ha="center", va="top")
        return
    digits = next(
        (count for count in range(4, 16) if to_digits(best, "down", count - 1) > witness), 16
    )
    axes.set_title("The gap between the first two, magnified")
    axes.fill_between((0, 1), -0.4, 0.4, fc=PALE)
    axes.plot(0, 0, "o", c=ORANGE)
    axes.plot(1, 0, "o", c=BLUE)
    below, above = root_decimal(witness, "down", digits), root_decimal(best, "up", digits)
    axes.text(-0.06, 0, f"witness\n{below}", ha="right", va="center", c=ORANGE)
    axes.text(1.06, 0, f"least bound\n{above}", va="center", c=BLUE)


def _draw_all_bounds(axes: "Axes", bounds: Sequence[Bound], witness: mpq) -> None:
    texts = [f"≥ {root_decimal(witness, 'down')}", *(f"≤ {each.shown}" for each in bounds)]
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
    axes.set(xlim=(low, high), ylim=(len(places) - 0.4, -0.6), xlabel="|x|, on a logarithmic scale")
    axes.tick_params(left=False)


def draw_orders(figure: "Figure", lines: Sequence[OrderLine]) -> None:
    """For each order, a bar from a real run to the bound."""
    axes = figure.add_subplot()
    figure.set(layout_engine="constrained", figheight=0.9 + 0.42 * len(lines))
    reached = [decades(line.run.norm_squared) if line.run else math.nan for line in lines]
    bounds = [_decades(line.guarantee.bound) for line in lines]
    known = sorted(place for place in (*reached, *bounds) if not math.isnan(place))
    low, high = _mark_decades(axes.xaxis, _on_scale(known))
    for level, (line, run, bound) in enumerate(zip(lines, reached, bounds)):
        x, marker = (bound, "o") if bound <= high else (high, ">")
        axes.plot([run, x], [level, level], c=PALE, lw=6, solid_capstyle="butt")
        axes.plot(run, level, "o", c=ORANGE, label="" if level else "a real run")
        axes.plot(x, level, marker, c=BLUE, clip_on=False)
        text = f"≤ {line.guarantee.bound.shown}"
        axes.annotate(text, (x, level), (7, 0), textcoords="offset points", va="center", c=BLUE)
    axes.set_yticks(range(len(lines)), list(map(_order_label, lines)))
    axes.set(xlim=(low, high), ylim=(len(lines) - 0.5, -0.5), xlabel="|x|, on a logarithmic scale")
    axes.tick_params(left=False)
    figure.legend(loc="outside upper center")


def _order_label(line: OrderLine) -> str:
    if line.guarantee.bound.failure_probability is not None:
        return f"{line.label}, with\nhigh probability"
    if line.horizon is not None:
        return f"{line.label},\n{decimal(mpq(line.horizon), 'down')} steps"
    return line.label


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

    axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    axis.set_major_formatter(lambda value, _: power_of_ten(round(value)))
    low, high = min(values, default=0), max(values, default=0)
    low, high = math.floor(low - 0.02), high + 0.1 + (high - low) / 20
    if high - low < 6:
        powers = range(low, math.ceil(high))
        axis.set_ticks([p + math.log10(k) for p in powers for k in range(2, 10)], minor=True)
    return low, high


def _unit(exponent: int) -> str:
    return f"in units of {power_of_ten(exponent)}" if exponent else ""
