"""The pictures of a lesson."""

from functools import cache, partial
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactbound.exact.linear import norm_squared
from exactbound.gauge import Radii, radii
from exactbound.report import plane, solid
from exactbound.report.counterexamples import draw_erratum
from exactbound.report.figures import Drawing
from exactbound.report.lesson import Lesson
from exactbound.report.plots import Limit, Series, draw_bounds, draw_orders, draw_series

# The proof is drawn in two and in three dimensions. These stand in where a system has no picture.
PLANE_EXAMPLE = ((2, 0), (-1, 2), (-1, -2))
SOLID_EXAMPLE = ((0, 0, -1), (0, 1, 1), (1, 0, 1), (-1, -1, -1))


class Picture(NamedTuple):
    """The radii of Algorithm 4.1 for the rows drawn, and whether those are a stock example."""

    radii: Radii
    example: bool


def plane_picture(lesson: Lesson) -> Picture:
    body = lesson.body
    if body and body.system.dimension == 2 and len(body.system.sides) <= plane.MAX_SIDES:
        return Picture(body.radii, example=False)
    return _example(PLANE_EXAMPLE)


def solid_picture(lesson: Lesson) -> Picture:
    if lesson.body and solid.can_be_drawn(lesson.body.radii):
        return Picture(lesson.body.radii, example=False)
    return _example(SOLID_EXAMPLE)


@cache
def _example(rows: tuple[tuple[int, ...], ...]) -> Picture:
    return Picture(radii(rows), example=True)


def plane_view(lesson: Lesson, deep: bool = True) -> plane.PlaneView:
    """Its steps have the lesson's size U, unless that is 0 and would show nothing."""
    picture = plane_picture(lesson)
    size = mpq(1) if picture.example else lesson.model.step_bound or mpq(1)
    return plane.PlaneView(plane.deep_radii(picture.radii) if deep else picture.radii, size)


def script_data(lesson: Lesson) -> dict[str, Any]:
    """What the page's scripts draw, with deep cuts and with those of Algorithm 4.1."""
    cuts = solid_picture(lesson).radii
    return {
        "plane": {"deep": plane_view(lesson).data(), "thin": plane_view(lesson, False).data()},
        "solid": {"deep": solid.solid_data(solid.deep_radii(cuts)), "thin": solid.solid_data(cuts)},
    }


def drawings(lesson: Lesson) -> dict[str, Drawing]:
    """The still figures, by name."""
    found: dict[str, Drawing] = {}
    if not plane_picture(lesson).example:
        found["body"] = lambda figure: plane.draw_view(figure, plane_view(lesson))
    if lesson.body is None and lesson.orders:
        found["orders"] = partial(draw_orders, lines=lesson.orders)
    found["run"] = lambda figure: draw_series(figure, range(len(lesson.run)), _run_series(lesson))
    found["bounds"] = partial(
        draw_bounds, bounds=lesson.bounds, witness=lesson.witness.norm_squared
    )
    for place, erratum in enumerate(lesson.errata, 1):
        found[f"erratum-{place}"] = partial(draw_erratum, erratum=erratum)
    return found


def _run_series(lesson: Lesson) -> list[Series]:
    """The norm under the least bound on it, and the gauge under the proof's level."""
    best, body = lesson.attempts.best, lesson.body
    limit = None
    if best is not None and best.norm_squared is not None:
        limit = Limit(f"{best.method} bound", best.norm_squared)
    series = [Series("norm |x|", list(map(norm_squared, lesson.run)), limit)]
    if body is not None and lesson.model.kind != "projection":
        lift = () if lesson.system.homogeneous else (1,)
        gauges = [body.gauge((*x, *lift)).squared for x in lesson.run]
        large = body.levels(lesson.model.step_bound, lifted=bool(lift)).large.rounded("up") ** 2
        limit = Limit("the proof's level", max(large, gauges[0]))
        series.append(Series("gauge ξ(x, 1)" if lift else "gauge ξ(x)", gauges, limit))
    return series
