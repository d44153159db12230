"""The command, and the values that it states."""

import random
import re
import sys
from fractions import Fraction
from html import unescape

import pytest
from gmpy2 import mpq

from exactbound import System, certify, errata, explain
from exactbound.gauge import Body, radii
from exactbound.report import plane
from exactbound.report.plots import plot_run
from exactbound.witness import replay
from tests.report.cases import CASES, explained, html

PLANE = [[2, 0], [-1, 2], [-1, -2]]


def words(page, section):
    inside = re.search(rf'id="{section}">(.*?)</(article|section)>', page, re.DOTALL)[1]
    inside = re.sub(r"<mfrac><mrow><mn>(\d+)</mn></mrow>", r"\1/", inside)
    return " ".join(unescape(re.sub("<[^>]*>", "", inside)).split())


def test_the_instances_numbers_are_put_in():
    # The least sine² is 16/25, so the least r² is (1/4)(16/25)/8, and Λ_s² = 5/r².
    page = html("plane")
    assert "Pass 2" in words(page, "radii")
    assert "{2}{2}{3}16/251/50" in words(page, "radii")
    assert "=25/16" in words(page, "lemma-3-1-ii")
    assert "1/50≥1/400" in words(page, "lemma-4-3-ii")
    assert "=250" in words(page, "6-1")
    assert "checked along this run" in words(page, "6-1")
    assert "step 650 reaches x=(0,325)" in words(page, "errata")


def test_every_erratum_is_told_and_drawn():
    page = html("rank 1")
    for place, erratum in enumerate(errata().errata, 1):
        assert erratum.refuted
        assert f"<h3>{erratum.name}</h3>" in page
        assert f'data-name="erratum-{place}"><svg' in page


@pytest.mark.parametrize("name", CASES)
def test_the_bounds_are_those_of_certify_and_the_witness_replays(name):
    (system, options), lesson = CASES[name], explained(name).lesson
    for method, bound in certify(system, **options).methods.items():
        assert lesson.attempts.bounds[method].norm_squared == bound.norm_squared
    reached = replay(system, lesson.model, lesson.witness.run).norm_squared
    assert reached == lesson.witness.norm_squared >= max(sum(e * e for e in x) for x in lesson.run)
    assert all(each.norm_squared >= reached for each in lesson.bounds if each.norm_squared)
    if lesson.rungs:
        ladder = lesson.attempts.bounds["ladder"].norm_squared
        assert ladder * mpq(999, 1000) < lesson.rungs[-1].radius_squared <= ladder


def test_a_summary_is_small_and_claims_no_check():
    assert explained("large").summary
    assert explained("large").holds is None
    assert len(html("large")) < 250_000
    assert "and 284 more" in html("large")
    assert 'data-name="erratum-1"' not in html("large")
    assert 'data-name="erratum-1"' in html("rank 1")
    assert "not checked on this instance" in words(html("large"), "lemma-5-1")
    assert "Here." not in words(html("large"), "argument") + words(html("large"), "theorem-6-1")


def literal_gauge_squared(x, rows, squares):
    norm = x[0] ** 2 + x[1] ** 2
    strips = (
        (a * x[1] - b * x[0]) ** 2 / (a * a + b * b) / (1 - square)
        for (a, b), square in zip(rows, squares)
    )
    return max(norm, *strips)


@pytest.mark.parametrize("seed", range(6))
def test_every_step_offered_in_the_plane_is_legal_and_truly_described(seed, monkeypatch):
    monkeypatch.setattr(plane, "MAX_STATES", 60)
    monkeypatch.setattr(plane, "WIDTH", 1000)
    rng = random.Random(seed)
    rows = [[rng.randint(-5, 5), rng.choice([-3, -1, 2, 4])] for _ in range(1 + seed)]
    body = Body(radii(System(rows)))
    body = plane.deep_body(body) if seed % 2 else body
    cuts = body.radii
    squares = [Fraction(str(cuts.squared(cuts.flats.spanned_by([i])))) for i in range(len(rows))]
    states = plane.Scene(body, mpq(1, 2)).data()["states"]
    points = [tuple(map(Fraction, state["x"].strip("()").split(", "))) for state in states]
    sizes = [[x * x + y * y, literal_gauge_squared((x, y), rows, squares)] for x, y in points]
    assert next(iter(states[0]["moves"].values()))["changes"] == ["rises", "holds"]
    for state, (x, y), size in zip(states, points, sizes):
        assert list(map(Fraction, state["squares"])) == size
        assert size[1] <= sizes[0][1]
        assert set(state["violated"]) == {i for i, (a, b) in enumerate(rows) if a * x + b * y <= 0}
        for row, move in state["moves"].items():
            a, b = rows[row]
            assert points[move["to"]] == (x + Fraction(a, 2), y + Fraction(b, 2))
            signs = [(new > old) - (new < old) for old, new in zip(size, sizes[move["to"]])]
            assert move["changes"] == [["holds", "rises", "falls"][sign] for sign in signs]
            assert not (state["far"] and signs[1] > 0)


def test_the_command_writes_the_same_page_as_python(cli, instance_file, tmp_path):
    path = tmp_path / "page.html"
    outcome = cli("explain", instance_file([[1], [-1]], U=0), "-o", path, "--json")
    assert (outcome.status, outcome.json["holds"], outcome.json["summary"]) == (0, True, False)
    assert path.read_text(encoding="utf-8") == html("rank 1")


@pytest.mark.parametrize(
    ("name", "options", "opening"),
    [
        ("proof.tex", (), b"\\documentclass"),
        ("body.svg", (), b"<?xml"),
        ("bounds.PNG", ("--figure", "bounds"), b"\x89PNG"),
    ],
)
def test_the_ending_chooses_the_form(cli, instance_file, tmp_path, name, options, opening):
    assert cli("explain", instance_file([[1, 0]]), "-o", tmp_path / name, *options).status == 0
    assert (tmp_path / name).read_bytes().startswith(opening)


@pytest.mark.parametrize(
    ("rows", "name", "options", "message"),
    [
        (PLANE, "old.pdf", (), "must end in"),
        (PLANE, "old.html", ("--figure", "run"), "needs an output"),
        ([[1]], "old.png", ("--figure", "body"), "it has run, bounds"),
        ([[0, 0]], "old.html", (), "every row is zero"),
    ],
)
def test_a_refusal_leaves_the_old_file(cli, instance_file, tmp_path, rows, name, options, message):
    (tmp_path / name).write_text("kept")
    outcome = cli("explain", instance_file(rows), "-o", tmp_path / name, *options)
    assert (outcome.status, (tmp_path / name).read_text()) == (2, "kept")
    assert message in outcome.err


def test_without_matplotlib_the_page_has_all_but_its_charts(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    page = explained("plane").html()
    assert 'id="whole"' in page
    assert 'class="chart"' not in page
    assert "without its charts" in page
    with pytest.raises(ValueError, match="pip install"):
        explain(System(PLANE), output=tmp_path / "body.png")


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")
@pytest.mark.parametrize(
    ("size", "bound", "label"),
    [
        ("3", "25", "proved bound 5"),
        ("1e400", "4e800", "in units of 10⁴⁰⁰"),
        ("1e-400", "1e800", "proved bound 1e400"),
        ("0", None, "norm |x|"),
    ],
)
def test_a_run_is_drawn_at_any_scale(tmp_path, size, bound, label):
    samples = [(0, (mpq(0), mpq(0))), (10**30, (mpq(size), mpq(0)))]
    plot_run(System(PLANE), samples, bound and mpq(bound), tmp_path / "run.svg")
    assert label in (tmp_path / "run.svg").read_text(encoding="utf-8")
