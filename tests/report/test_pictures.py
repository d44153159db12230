"""The pictures make their points on any rows, and claim nothing false."""

import math
import random
from itertools import combinations

import pytest
from gmpy2 import mpq
from matplotlib.figure import Figure

from exactbound.bounds.base import Bound
from exactbound.exact.linear import moved, norm_squared
from exactbound.gauge import inclusions, radii
from exactbound.report import graph, pictures, plane, plots, solid
from tests.report.cases import CASES, explained


def random_radii(seed, dimension):
    rng = random.Random(seed)
    scale = rng.choice([3, 20, 1000])
    rows = [[rng.randint(-scale, scale) for _ in range(dimension)] for _ in range(1 + seed % 6)]
    return radii([*rows, [1] * dimension, [1000] * (dimension - 1) + [rng.choice([0, 1001])]])


def diamonds_are_gone(cuts):
    return all(case.holds for case in inclusions(cuts, "Corollary 5.3"))


@pytest.mark.parametrize("seed", range(12))
def test_the_deep_cuts_work(seed):
    assert diamonds_are_gone(plane.deep_radii(random_radii(seed, 2)))
    assert diamonds_are_gone(solid.deep_radii(random_radii(seed, 3)))


def test_wider_bands_would_leave_diamonds():
    deep = solid.deep_radii(radii(pictures.SOLID_EXAMPLE))
    assert not diamonds_are_gone(
        deep.with_squares({line: 4 * deep.cuts[line] for line in deep.steps})
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_first_step_raises_the_norm_and_fills_the_close_up(seed):
    cuts = random_radii(seed, 2)
    view = plane.PlaneView(plane.deep_radii(cuts) if seed % 2 else cuts, mpq(1, 2))
    end = moved(view.start, view.size, view.side.a)
    assert view.side.slack(view.start) == 0
    assert norm_squared(end) > norm_squared(view.start)
    assert view.body.gauge(end).squared == view.body.gauge(view.start).squared
    _, close = view.stills()
    edge = [x for x, y in close.body if abs(y) < 1e-6]
    assert 0.9 < max(edge) < 1.3
    assert max(y for _, y in close.disc) == pytest.approx(1)


def test_no_arrow_of_the_graph_meets_a_third_box():
    def inside(x, y, name):
        u, v = graph.CENTRES[name]
        return abs(x - u) < graph.BOX_WIDTH / 2 + 1 and abs(y - v) < graph.BOX_HEIGHT / 2 + 1

    for premise, conclusion, (x, y), (u, v) in graph.arrows():
        assert v > y
        points = [(x + (u - x) * t / 100, y + (v - y) * t / 100) for t in range(101)]
        met = {name for name in graph.CENTRES for point in points if inside(*point, name)}
        assert met == {premise, conclusion}
    for (x, y), (u, v) in combinations(graph.CENTRES.values(), 2):
        assert y != v or abs(x - u) > graph.BOX_WIDTH


@pytest.mark.parametrize("name", ["plane", "close planes"])
def test_each_size_is_drawn_from_0_and_under_its_own_limit(name):
    pictures.drawings(explained(name).lesson)["run"](figure := Figure())
    norm, gauge = figure.axes
    assert norm.lines[0].get_ydata()[0] == norm.get_ylim()[0] == 0
    assert "bound" in norm.get_title("right")
    assert "level" in gauge.get_title("right")
    for run, *limits in (norm.lines, gauge.lines):
        assert all(max(run.get_ydata()) <= limit.get_ydata()[0] for limit in limits)


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize("name", CASES)
def test_each_chart_has_finite_axes(name):
    for figure_name, drawing in pictures.drawings(explained(name).lesson).items():
        if not figure_name.startswith("erratum"):
            drawing(figure := Figure())
            limits = [limit for axes in figure.axes for limit in axes.axis()]
            assert limits
            assert all(map(math.isfinite, limits))


def test_a_witness_close_to_the_least_bound_is_drawn_apart_from_it():
    bounds = [Bound("near", "", mpq("100.002")), Bound("far", "", mpq(10**8))]
    plots.draw_bounds(figure := Figure(), bounds, mpq(100))
    labels = [text.get_text() for text in figure.axes[0].texts]
    assert labels == ["witness\n10", "least bound\n10.0001"]
