"""The pictures of a lesson."""

from functools import partial
from typing import Any, Literal

from gmpy2 import mpq

from exactbound.exact.rounding import root_decimal
from exactbound.report import plane, solid
from exactbound.report.counterexamples import draw_erratum
from exactbound.report.figures import Drawing
from exactbound.report.lesson import Lesson
from exactbound.report.plots import draw_bounds, draw_run, proved

Opening = Literal["plane", "solid", "run"]


def opening(lesson: Lesson) -> Opening:
    """The body, where it has two or three dimensions and few enough cuts to tell apart."""
    if (body := lesson.body) is None:
        return "run"
    if body.system.dimension == 2 and len(body.system.sides) <= plane.MAX_SIDES:
        return "plane"
    if body.system.dimension == 3 and len(body.radii.flats.lines) <= solid.MAX_LINES:
        return "solid"
    return "run"


def shown_step(lesson: Lesson) -> mpq:
    """The step of the run in the plane. With U = 0 there would be nothing to see."""
    return lesson.model.step_bound or mpq(1)


def opening_data(lesson: Lesson) -> dict[str, Any]:
    """What the page's script draws."""
    if (body := lesson.body) is None or opening(lesson) == "run":
        return {}
    if opening(lesson) == "solid":
        return solid.solid_data(body)
    bodies = {"deep": plane.deep_body(body), "thin": body}
    return {name: plane.Scene(each, shown_step(lesson)).data() for name, each in bodies.items()}


def drawings(lesson: Lesson) -> dict[str, Drawing]:
    """The still figures, by name."""
    found: dict[str, Drawing] = {}
    if lesson.body is not None and opening(lesson) == "plane":
        scene = plane.Scene(plane.deep_body(lesson.body), shown_step(lesson))
        found["body"] = partial(plane.draw_scene, scene=scene)
    found["run"] = _run(lesson)
    found["bounds"] = partial(
        draw_bounds, bounds=lesson.bounds, witness=lesson.witness.norm_squared
    )
    for place, erratum in enumerate(lesson.errata, 1):
        found[f"erratum-{place}"] = partial(draw_erratum, erratum=erratum)
    return found


def _run(lesson: Lesson) -> Drawing:
    system, body, best = lesson.system, lesson.body, lesson.attempts.best
    limits, gauges = {}, []
    if best is not None and best.norm_squared is not None:
        limits[proved(f"{best.method} bound", best.norm_squared)] = best.norm_squared
    if body is not None and lesson.model.kind != "projection":
        lift = () if system.homogeneous else (1,)
        gauges = [body.gauge((*x, *lift)).squared for x in lesson.run]
        large = body.levels(lesson.model.step_bound, lifted=bool(lift)).large.rounded("up") ** 2
        limits[f"Λₗ ≤ {root_decimal(large, 'up')}"] = large
    if (paper := lesson.attempts.bounds.get("paper")) and paper is not best:
        limits[proved("paper bound", paper.norm_squared)] = paper.norm_squared
    samples = list(enumerate(lesson.run))
    return partial(draw_run, system=system, samples=samples, limits=limits, gauges=gauges)
