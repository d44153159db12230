"""The command, and the values that it states."""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from html import unescape

import pytest
from gmpy2 import mpq

from exactbound import System, certify, errata, explain
from exactbound.report.numerals import numeral
from exactbound.report.plots import plot_run
from exactbound.witness import replay
from tests.report.cases import CASES, explained, html

PLANE = [[2, 0], [-1, 2], [-1, -2]]


def words(page, section):
    inside = re.search(rf'id="{section}">(.*?)(</article|</section|<h3 id)', page, re.DOTALL)[1]
    inside = re.sub(r"<mfrac><mrow><mn>(\d+)</mn></mrow>", r"\1/", inside)
    return " ".join(unescape(re.sub("<[^>]*>", "", inside)).split())


def test_the_instances_numbers_are_put_in():
    # The least sine² is 16/25, so the least r² is (1/4)(16/25)/8, and Λ_s² = 5/r².
    page = html("plane")
    assert "a₂a₂a₃16/251/50" in words(page, "radii")
    assert "=25/16" in words(page, "lemma-3-1-ii")
    assert "1/50≥1/400" in words(page, "lemma-4-3-ii")
    assert "=250" in words(page, "6-1")
    assert "step 650 reaches x=(0, 325)" in words(page, "erratum-theorem-6-1")


def test_a_general_proof_is_told_from_a_check_and_from_coq():
    descent, theorem = words(html("plane"), "6-1"), words(html("plane"), "theorem-6-1")
    assert "Proved for every system, below; not machine-checked" in descent
    assert "On this system, only checked along runs" in descent
    assert "machine-checked in Coq" in theorem


def test_decimal_data_stay_decimals_and_long_fractions_get_one():
    assert "(−1.13, 0.42)" in words(html("decimals"), "problem")
    assert "(1/2, −2/3)" in words(html("close planes"), "problem")
    assert re.search(r"\d/\d+ = 0\.\d+…", words(html("close planes"), "radii"))


@pytest.mark.parametrize("seed", range(3))
def test_every_figure_of_a_numeral_is_right(seed):
    rng = random.Random(seed)
    for _ in range(200):
        value = mpq(rng.randint(-(10**7), 10**7), rng.choice([1, 7, 40, 10**9 + 7]))
        value *= mpq(10) ** rng.randint(-8, 8)
        text = numeral(value)
        shown = Decimal(text.replace("…", "")) if "/" not in text else Fraction(text)
        if "…" in text:
            last = Fraction(10) ** shown.as_tuple().exponent
            assert 0 < abs(value) - abs(Fraction(shown)) < last
            assert re.search(r"\.\d+…", text)
        else:
            assert value == Fraction(shown)


def test_the_radii_table_of_rank_1_agrees_with_its_sentence():
    table = words(html("rank 1"), "radii")
    assert "each single rownonethat row11/32 two rows or more1/4" in table


def test_every_link_has_a_target():
    for name in ("plane", "large", "projections"):
        page = html(name)
        assert set(re.findall(r'<a href="#([^"]+)"', page)) <= set(re.findall(' id="(.+?)"', page))


def test_each_faulty_step_and_its_erratum_link_to_each_other():
    page = html("plane")
    for erratum in re.findall(r'<h3 id="(erratum-.+?)">', page):
        told = page.partition(f'id="{erratum}"')[2].partition("<figure")[0]
        corrected = re.search(r'corrected form is under <a href="#(.+?)"', told)[1]
        assert "The faulty step" in told
        statement = re.search(rf'id="{corrected}">.*?</(article|section)>', page, re.DOTALL)[0]
        assert f'href="#{erratum}"' in statement
    for place in ("theorem-6-1", "erratum-theorem-6-1"):
        assert "κ(A)=1" in words(page, place)
        assert "=325=18.02…" in words(page, place)


@pytest.mark.parametrize(
    "term",
    ["violated", "iterates", "body", "gauge", "band", "diamond", "flat", "volume", "witness"],
)
def test_a_term_is_defined_where_it_is_first_used(term):
    text = html("plane").partition("<main>")[2].partition("</header>")[2]
    if term == "flat":  # an everyday word until then
        text = text.partition('id="radii"')[2]
    assert re.search(rf"(<dfn>)?\b{term}", text)[1]


def test_threads_write_the_same_page():
    system, options = CASES["rank 1"]
    with ThreadPoolExecutor(2) as pool:
        pages = pool.map(lambda _: explain(system, **options).html(), range(2))
    assert set(pages) == {html("rank 1")}


def test_a_time_limit_that_has_run_out_still_gives_a_page(tmp_path):
    explain(CASES["large"][0], output=tmp_path / "page.html", time_limit=1e-6)
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "The problem" in page
    assert 'class="chart"' not in page
    assert "without its charts" in page


def test_every_erratum_is_told_and_drawn():
    page = html("rank 1")
    for place, erratum in enumerate(errata().errata, 1):
        assert erratum.refuted
        assert f'">{erratum.name}</h3>' in page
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


@pytest.mark.parametrize("name", ["large", "projections"])
def test_each_order_has_the_line_of_certify_and_a_run_within_it(name):
    (system, options), lines = CASES[name], explained(name).lesson.orders
    for line, quoted in zip(lines, certify(system, **options).guarantees, strict=True):
        assert line.guarantee.order == quoted.order
        assert 0 < line.run.norm_squared <= line.guarantee.bound.norm_squared
        assert line.guarantee.bound.norm_squared <= quoted.bound.norm_squared
        if name == "large":
            assert max(line.widths.bits) == quoted.weight_bits
            assert line.widths.score_bits == quoted.score_bits


def test_a_summary_states_the_chance_of_failure_and_each_register():
    summary, lines = words(html("large"), "summary"), explained("large").lesson.orders
    assert "except with probability 10−18" in summary
    assert "x1, x2" in summary
    assert f"epochs: {lines[1].widths.score_bits}" in summary.partition("the score")[2]


def test_a_summary_is_small_and_claims_no_check():
    assert explained("large").summary
    assert explained("large").holds is None
    assert len(html("large")) < 250_000
    assert "and 84 more" in html("large")
    assert 'data-name="erratum-1"' not in html("large")
    assert 'data-name="erratum-1"' in html("rank 1")
    assert "On this system" not in words(html("large"), "lemma-5-1")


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
