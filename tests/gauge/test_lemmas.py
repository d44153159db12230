import json
import random
from dataclasses import replace

import pytest
from gmpy2 import mpq

from exactbound import InputError, NotDecided, StepModel, System, lemmas
from exactbound.bounds import bitlength, paper
from exactbound.bounds.base import Bound
from exactbound.exact.roots import RootSum
from exactbound.gauge import Body, Flats, Levels, descent, radii, section3, section4, section5
from exactbound.support.budget import Budget
from tests.gauge import reference

XOR = [[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]]
TWO_ROWS = [[1, 0], [3, 4]]


@pytest.mark.parametrize("seed", range(40))
def test_everything_holds_on_a_random_system(seed):
    rng = random.Random(seed)
    system = reference.random_system(rng, b=seed % 2)
    start = [rng.choice([0, 1, -(10**6)]) for _ in system.start]
    result = lemmas(system, start=start, step_bound=rng.choice([0, "1/200", 1, 7]), steps=20)
    assert result, [each for each in result.statements if not each.holds]
    names = [each.name for each in result.statements]
    for place, each in enumerate(result.statements):
        assert set(each.depends_on) <= set(names[:place])


def test_everything_holds_on_the_reference_instances(known_values):
    for case in known_values["small"]:
        given = case["instance"]
        result = lemmas(System(given["A"], given.get("b"), step_bound=given.get("U")))
        assert result.holds, case["name"]
        if "b" not in given:
            values = result["Lemma 3.1(ii)"].values
            assert str(values["κ(Â)²"]) == case["normalised_kappa_squared"]


def test_equalities_zero_rows_and_spare_dimensions():
    rows = [[1, 0, 2, 0, 0], [0] * 5, [1, 1, 0, 0, 3]]
    assert lemmas(System(rows, [1, 1, -2], relations=["=", ">", "<="])).holds


def test_each_line_says_how_it_is_known():
    result = lemmas(System(XOR))
    statuses = [result[name].status for name in ("Theorem 6.1", "Lemma 5.4(ii)", "(7.4)")]
    assert statuses == ["proved in general", "proved for this instance", "checked along this run"]
    assert all(each.cases for each in result.statements)
    assert r"\text{Lemma 5.1} & C_a" in result._repr_latex_()


def test_it_says_where_the_printed_lemma_is_false():
    assert lemmas(System([[1, 0], [0, 2]]))["Lemma 3.1(ii)"].note.endswith("false here")
    assert lemmas(System([[1, 0], [1, 1]]))["Lemma 3.1(iii)"].note.endswith("false here")
    assert lemmas(System([[1, 0], [0, 1]]))["Lemma 3.1(iii)"].note.endswith("true here")


def failing(statements):
    return [each.name for each in statements if each.holds is False]


@pytest.mark.parametrize(
    ("kappa2", "unit_kappa2", "parts"),
    [(1, 12, []), (2, 12, ["i"]), (1, 28, ["ii", "iii"]), (4**32 + 1, 12, ["i", "iv"])],
)
def test_lemma_3_1_fails_on_a_wrong_kappa(kappa2, unit_kappa2, parts):
    found = section3.lemma_3_1(Flats(System(XOR)), mpq(kappa2), mpq(unit_kappa2), Budget())
    assert failing(found) == [f"Lemma 3.1({part})" for part in parts]


def test_lemma_3_1_fails_if_one_order_has_another_volume():
    flats = Flats(System(TWO_ROWS))
    covers = flats.lines[1].covers
    covers[0] = covers[0]._replace(sine_squared=mpq(1))
    assert failing(section3.lemma_3_1(flats, mpq(1), mpq(25, 16), Budget())) == ["Lemma 3.1(i)"]


@pytest.mark.parametrize(
    ("squares", "name"),
    [
        ({(0,): "1/49"}, "Lemma 4.2"),
        ({(0, 1): "4/5"}, "Lemma 4.3(i)"),
        ({(0,): "1/401"}, "Lemma 4.3(ii)"),
    ],
)
def test_section_4_fails_on_wrong_radii(squares, name):
    wrong = radii(System(TWO_ROWS)).with_squares(squares)
    assert failing(section4.lemmas_4(wrong, mpq(25, 16))) == [name]


def test_2_2_fails_on_deep_strips():
    deep = radii(System(TWO_ROWS)).with_squares({(0,): "1/2", (1,): "1/2"})
    assert section5.implication_2_2(deep, Budget()).holds is False


def test_the_descent_fails_for_the_plain_ball():
    system = System(TWO_ROWS, [1, 1])
    standard = radii(system.homogenised())
    ball = Body(replace(standard, cuts=dict.fromkeys(standard.cuts, mpq(0))))
    found = descent.along_6_1(ball, StepModel.of(ball.system), 0, Budget())
    assert found.holds is False
    assert ball.system.sides[found.counterexample.row].slack(found.counterexample.point) == 0
    assert failing(descent.along_7(system, ball, StepModel.of(system), 0, Budget())) == [
        *("(7.3)", "(7.4)", "(7.6)")
    ]


def test_7_5_fails_if_the_added_row_is_long_in_the_gauge(monkeypatch):
    system = System([[1], [-1]])
    body = Body(radii(system.homogenised()).with_squares({(0,): "99/100"}))
    monkeypatch.setattr(body, "levels", lambda *_, **__: Levels(*[RootSum((mpq(4),))] * 2))
    assert "(7.5)" in failing(descent.along_7(system, body, StepModel.of(system), 4, Budget()))


def test_the_theorems_fail_on_a_bound_that_is_too_small(monkeypatch):
    monkeypatch.setattr(paper, "corrected_norm_squared", lambda *_: mpq(100))
    monkeypatch.setattr(bitlength, "bound", lambda _: Bound("bitlength", "", log2_norm=3))
    assert failing(lemmas(System(XOR)).statements) == ["Theorem 6.1", "Corollary 6.2"]


def test_the_command(cli, instance_file):
    outcome = cli("lemmas", instance_file(TWO_ROWS), "--values", "--multipliers")
    assert outcome.status == 0
    assert "15 are proved, over 4 flats, and 5 were only checked along runs" in outcome.out
    assert "min r_a² = 1/50" in outcome.out
    assert "μ = (25/8, 25/8)" in outcome.out
    data = cli("lemmas", instance_file(TWO_ROWS), "--json", "--multipliers").json
    assert (data["holds"], data["radii_squared"]["1"]) == (True, "1/50")
    assert data["inclusions"]["Lemma 5.1"][0]["multipliers"] == ["25/8", "25/8"]


def test_a_large_system_is_refused_at_once(cli, instance_file):
    path = instance_file([[t**power for power in range(4)] for t in range(100)])
    outcome = cli("lemmas", path, "--json")
    assert (outcome.status, outcome.json["holds"]) == (3, None)
    assert "166,752 flats" in cli("lemmas", path).out


@pytest.fixture
def with_radii(cli, instance_file, tmp_path):
    def run(text, *options):
        (tmp_path / "radii.json").write_text(text)
        return cli("lemmas", instance_file(TWO_ROWS), "--radii", tmp_path / "radii.json", *options)

    return run


def test_radii_that_miss_4_2_may_still_hold(with_radii):
    outcome = with_radii('{"radii": {"rank 1": 0.15}, "note": "other keys are left alone"}')
    assert outcome.status == 0
    assert "miss (4.2), which is only sufficient, in 2 of 2 cases" in outcome.out


def test_radii_that_fail_get_a_point(with_radii):
    outcome = with_radii('{"radii_squared": {"1": "1/2", "2": "1/2"}}', "--json")
    assert (outcome.status, outcome.json["holds"]) == (1, False)
    lemma = next(each for each in outcome.json["statements"] if each["name"] == "Lemma 5.1")
    x = list(map(mpq, lemma["counterexample"]["point"]))
    assert max(x[0] ** 2, (3 * x[0] + 4 * x[1]) ** 2 / 25) <= mpq(1, 2)
    assert x[0] ** 2 + x[1] ** 2 > mpq(1, 8)


def test_radii_that_cannot_be_settled_exit_3(with_radii, monkeypatch):
    monkeypatch.setattr("exactbound.gauge.evidence.PRECISIONS", ())
    outcome = with_radii('{"radii": {"rank 1": 0.15}}')
    assert outcome.status == 3
    assert outcome.out.startswith("Not decided: (2.2), Lemma 5.1.")


def test_the_json_output_serves_as_radii(with_radii, cli, instance_file):
    assert with_radii(cli("lemmas", instance_file(TWO_ROWS), "--json").out).status == 0


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"1": "1/2"}, "r or r²"),
        ({"radii": {"1": 0.1}, "radii_squared": {"2": 0.1}}, "r or r²"),
        ([1], "r or r²"),
        ({"radii": {"3": 0.1}}, "there is no row 3"),
        ({"radii": {"0": 0.1}}, "there is no row 0"),
        ({"radii": {"first": 0.1}}, "rows numbered from 1"),
        ({"radii": {"rank 3": 0.1}}, "the rows have rank 2"),
        ({"radii": {"1": -0.1}}, "is not a radius"),
        ({"radii": {"1": True}}, "is not a radius"),
        ({"radii": {"1": "x"}}, "is not a number"),
        ({"radii": {"1": 1}}, "strictly between 0 and 1"),
        ({"radii": {"": 0.1}}, "the zero flat"),
        ({"radii": {"1,2": 0.1, "2,1": 0.2}}, "their radii differ"),
        ({"radii": {"1,2": 0.1, "1 2": 0.2}}, "another radius"),
    ],
)
def test_bad_radii(with_radii, data, message):
    outcome = with_radii(json.dumps(data))
    assert outcome.status == 2
    assert "radii.json: " in outcome.err
    assert message in outcome.err


def test_a_missing_file_of_radii_is_named(cli, instance_file):
    assert "absent.json" in cli("lemmas", instance_file(XOR), "--radii", "absent.json").err


def test_radii_from_python():
    system = System(TWO_ROWS)
    assert lemmas(system, radii=radii(system).with_squares({(0,): "1/2"})).holds is False
    assert lemmas(system, radii={"radii_squared": {"1": "1/60"}}).holds
    with pytest.raises(InputError, match="belong to other rows"):
        lemmas(System(XOR), radii=radii(system))


def test_a_result_is_true_only_if_nothing_fails():
    assert lemmas(TWO_ROWS)
    failed = lemmas(TWO_ROWS, radii={"radii_squared": {"1": "1/2"}})
    assert not failed
    with pytest.raises(AssertionError, match=r"False: Lemma 5\.1"):
        failed.require()
    with pytest.raises(NotDecided, match="flats"):
        bool(lemmas([[t**power for power in range(4)] for t in range(100)]))


def test_what_was_decided_in_time_is_kept(monkeypatch):
    def too_late(*_):
        raise NotDecided("the time limit ran out")

    monkeypatch.setattr(section5, "lemmas_5", too_late)
    result = lemmas(XOR, time_limit=60)
    assert (result.holds, result["Lemma 4.2"].holds, result["(6.1)"].holds) == (None, True, None)
    assert str(result).startswith("Not decided: the time limit ran out.")


def test_a_tall_system_is_refused_by_its_first_rows():
    rows = [[t**power for power in range(6)] for t in range(500)]
    assert lemmas(rows).reason.startswith("in the first 64 rows alone")
    assert lemmas([[0, 0]] * 200 + [[1, 0], [-1, 0]] * 50, steps=2)
