"""The command and the writer, as a user meets them."""

import io
import json
import random
import re
from fractions import Fraction

import pandas as pd
import pytest
from gmpy2 import mpq

import exactbound
from exactbound import StepModel, System
from exactbound.bounds.base import Bound
from exactbound.certificate import (
    bound_claim,
    infeasible_claim,
    read_certificate,
    write_certificate,
)
from exactbound.checker.__main__ import main
from exactbound.checker.rules.ladder import Ladder
from exactbound.errors import NotDecided
from tests.checker.building import certificate, saved

A = [[1, 0], [3, 4]]
LADDER = {"method": "ladder", "norm_squared": "50"}
BITLENGTH = {"method": "bitlength", "norm_squared": None, "log2_norm": 61}


def written(folder, *claims, rows=A, **details):
    return saved(folder, {**certificate(rows, **details), "claims": claims})


def test_claims_are_restated(cli, tmp_path):
    outcome = cli("verify", written(tmp_path, LADDER, BITLENGTH))
    assert outcome.status == 0
    assert outcome.out.startswith("Verified")
    for words in ("|x|² ≤ 50", "|x| ≤ 2^61", "bounded steps with U = 1"):
        assert words in outcome.out


def test_one_bad_claim_rejects_the_certificate(cli, tmp_path):
    path = written(tmp_path, BITLENGTH, {**LADDER, "norm_squared": "49"}, LADDER)
    outcome = cli("verify", path, "--json")
    assert (outcome.status, outcome.json["holds"]) == (1, False)
    assert [claim["holds"] for claim in outcome.json["claims"]] == [True, False, True]
    assert cli("verify", path, "--method", "ladder").status == 1


def test_one_method_alone(cli, tmp_path):
    path = written(tmp_path, BITLENGTH, {**LADDER, "norm_squared": "49"})
    outcome = cli("verify", path, "--method", "bitlength")
    assert outcome.status == 0
    assert "not checked" in outcome.out.splitlines()[0]
    assert cli("verify", path, "--method", "paper").status == 2


def test_a_missing_row_is_named_as_the_reason(tmp_path):
    claim = {"method": "kappa", "normalised": False, "squared": "1", "rows": [2]}
    (checked,) = exactbound.verify(written(tmp_path, claim)).claims
    assert checked.holds is False
    assert "a row that is not there" in checked.reason


def hard(folder, count, dimension):
    """A ladder claim that is probably true, and that no pruning settles."""
    rng = random.Random(1)
    rows = [[rng.randint(-999, 999) for _ in range(dimension)] for _ in range(count)]
    return written(folder, {**LADDER, "norm_squared": str(10**45)}, rows=rows)


def test_a_time_limit_is_not_a_pass(cli, tmp_path):
    outcome = cli("verify", hard(tmp_path, 200, 8), "--time-limit", "0.2", "--json")
    assert (outcome.status, outcome.json["holds"]) == (3, None)


def test_a_time_limit_stops_one_long_block(tmp_path):
    run = [{"repeat": "1", "moves": [[0, None]] * 5000}]  # each step adds 1,000 digits to x
    claim = {"method": "witness", "norm_squared": "0", "x": ["0"], "steps": "0", "run": run}
    path = written(
        tmp_path, claim, rows=[[1]], b=[1], step="projection", relaxation="1/" + "7" * 999
    )
    assert exactbound.verify(path, time_limit=0.2).holds is None


def test_a_hopeless_search_states_its_time(tmp_path):
    result = exactbound.verify(hard(tmp_path, 400, 8))
    assert result.holds is None
    assert re.match(r"it would take about \d+ years", result.claims[0].reason)


WIDE = {"norm_squared": "99", "ranges": [["-99", "99"]] * 30}


@pytest.mark.parametrize(
    ("claim", "cost"),
    [
        ({**LADDER, "norm_squared": "30"}, "1,073,741,824 parts of a basis"),
        ({"method": "centred", **WIDE, "centre": ["0"] * 30, "scale": "9"}, "1,073,741,823 sets"),
        ({"method": "orbit", **WIDE, "states": 2**30, "horizon": None}, "1,073,741,824 states"),
    ],
)
def test_a_small_file_that_would_fill_the_memory_is_given_up(tmp_path, claim, cost):
    axes = [[int(i == j) for j in range(30)] for i in range(30)]
    result = exactbound.verify(written(tmp_path, claim, rows=axes, step="constant"))
    assert result.holds is None
    assert cost in result.claims[0].reason


@pytest.mark.parametrize(
    ("fields", "options", "difference"),
    [
        ({}, [], None),
        ({"U": "1/2"}, [], None),
        ({"U": 3}, ["--step-bound", "0.5", "--step", "bounded", "--order", "any"], None),
        ({"x0": [5, 5]}, ["--start", "0,1"], None),
        ({"A": [[1, 0], [3, 5]]}, [], "row 2"),
        ({"A": [[1, 0], ["3/2", 2]]}, [], "row 2"),
        ({"A": [*A, [0, 1]]}, [], "3 × 2"),
        ({"A": A[:1]}, [], "1 × 2"),
        ({"A": [[1], [3]], "x0": [0]}, [], "2 × 1"),
        ({"b": [1, 0]}, [], "row 1"),
        ({"relations": [">", "="]}, [], "row 2"),
        ({"U": 1}, [], "the step bound"),
        ({"x0": [0, 0]}, [], "the start"),
        ({}, ["--start", "0"], "the start"),
        ({}, ["--step-bound", "2"], "the step bound"),
        ({}, ["--step", "constant"], "the kind of step"),
        ({}, ["--order", "epochs"], "the order"),
        ({}, ["--horizon", "5", "--failure-probability", "0.1"], None),
    ],
)
def test_against(cli, tmp_path, instance_file, fields, options, difference):
    path = written(tmp_path, {**LADDER, "norm_squared": "99"}, U="1/2", x0=[0, 1])
    source = instance_file(**{"A": A, "x0": [0, 1], **fields})
    outcome = cli("verify", path, "--against", source, *options)
    assert outcome.status == (1 if difference else 0)
    assert (difference or "Verified") in outcome.out.splitlines()[0]
    assert "reading options" not in outcome.out  # none applies to a JSON instance


def test_some_bound_must_cover_the_horizon(tmp_path):
    path = written(tmp_path, {"method": "horizon", "norm_squared": "75", "steps": 3})
    assert [bool(exactbound.verify(path, against=A, horizon=T)) for T in (2, 3, 4)] == [1, 1, 0]


def test_the_start_is_0_unless_it_is_stated(cli, tmp_path):
    table = tmp_path / "rows.csv"
    table.write_text("5," * 11 + "1\n")
    start = [0] * 11 + [7]
    path = written(tmp_path, {**LADDER, "norm_squared": "999"}, rows=[[5] * 11 + [1]], x0=start)
    outcome = cli("verify", path, "--against", table)
    assert outcome.status == 1
    assert "the start differs: the certificate has 7, not 0" in outcome.out
    assert "0, 0, 7) and take" in outcome.out
    assert exactbound.verify(path, against=table, start=start)


def test_a_step_bound_does_not_describe_projections(cli, tmp_path, instance_file):
    path = written(tmp_path, LADDER, step="projection")
    assert "step bound" not in cli("verify", path, "--against", instance_file(A)).out
    for fields, options in (({"U": 5}, []), ({"U": 1}, []), ({}, ["--step-bound", "1"])):
        outcome = cli("verify", path, "--against", instance_file(A, **fields), *options)
        assert outcome.status == 1
        assert "the certificate has projections, not steps up to" in outcome.out
    meant = cli("verify", path, "--against", instance_file(A, U=5), "--step", "projection")
    assert (meant.status, "step bound" in meant.out) == (0, False)
    assert cli("verify", path, "--against", instance_file(A), "--relaxation", "1.5").status == 1


@pytest.mark.parametrize(
    ("made_with", "given", "named"),
    [
        ({"label": "y"}, {}, "--label"),
        ({"label": "y", "positive": 0}, {"label": "y"}, "--positive"),
        ({"label": "y", "bias": 0}, {"label": "y"}, "--bias"),
        ({"label": "y", "margin": 1}, {"label": "y"}, "--margin"),
        ({"label": "y", "ties": "pass"}, {"label": "y"}, "--ties"),
        ({"label": "y", "ignore": "u"}, {"label": "y"}, "--ignore"),
        ({"relation": "="}, {}, "--relation"),
    ],
)
def test_reading_options_that_were_left_out_are_named(tmp_path, made_with, given, named):
    table, path = tmp_path / "table.csv", tmp_path / "proof.json"
    table.write_text("u,v,y\n0.5,3,1\n2,-1,0\n0.5,7,0\n")
    system = exactbound.load(table, **made_with)
    write_certificate(path, system, StepModel.of(system), [BITLENGTH | {"log2_norm": 9999}])
    assert exactbound.verify(path, against=table, **made_with)
    result = exactbound.verify(path, against=table, **given)
    assert not result
    assert named in str(result).splitlines()[1]


@pytest.mark.parametrize(("details", "status"), [({}, 0), ({"U": "1/9"}, 1), ({"x0": [0, 1]}, 1)])
def test_against_a_pipe(cli, tmp_path, monkeypatch, details, status):
    piped = json.dumps({"A": A, "U": 1, "x0": [0, 0]}).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(piped)))
    path = written(tmp_path, {**LADDER, "norm_squared": "99"}, **details)
    assert cli("verify", path, "--against", "-").status == status


def test_against_labelled_data(cli, tmp_path):
    table = tmp_path / "data.csv"
    table.write_text("x,y\n0.5,a\n2,b\n")
    path = written(
        tmp_path, BITLENGTH | {"norm_squared": None, "log2_norm": 99}, rows=[["1/2", 1], [-2, -1]]
    )
    labels = ["--against", table, "--label", "y", "--positive"]
    assert [cli("verify", path, *labels, value).status for value in "ab"] == [0, 1]
    assert cli("verify", path, "--label", "y").status == 2


def test_against_a_data_frame(tmp_path):
    frame, path = pd.DataFrame({"size": [1, 2, 3], "kind": [0, 1, 0]}), tmp_path / "proof.json"
    exactbound.certify(frame, label="kind", output=path)
    assert exactbound.verify(path, against=frame, label="kind").holds is True
    assert exactbound.verify(path, against=frame[["size"]], y=frame["kind"])
    assert exactbound.verify(path, against=[[1], [2], [3]], y=[0, 1, 0])
    assert (
        exactbound.verify(path, against=frame.assign(size=[1, 2, 4]), label="kind").holds is False
    )


def test_long_numbers_survive_writing_and_checking(cli, tmp_path):
    big, path = mpq(10) ** 5000 + 1, tmp_path / "long.json"
    system = System([[big], [-1 / big]], relations=[">", "="])
    model = StepModel.of(system, step_bound="1/3", start="0")
    for less, status in ((0, 0), (1 / big, 1)):
        claim = bound_claim(Bound("ladder", "", big**2 / 9 - less))
        write_certificate(path, system, model, [claim])
        assert cli("verify", path).status == status
    assert exactbound.verify(path, against=system).against.difference is None
    again = read_certificate(path)
    assert (again.system.A, again.system.relations, again.model) == (system.A, (">", "="), model)
    assert again.claims == json.loads(path.read_text())["claims"]


def test_a_wide_certificate_follows_its_nonzeros(tmp_path):
    rows = [{i: 1, 40_000 + i: -3} for i in range(200)] + [{0: -1, 40_000: 3}]
    system = System.from_sparse(rows, 50_000, [7] * len(rows))
    path = tmp_path / "wide.json"
    multipliers = (mpq(1), *[mpq(0)] * 199, mpq(1))
    write_certificate(path, system, StepModel.of(system), [infeasible_claim(multipliers)])
    assert path.stat().st_size < 250_000
    assert exactbound.verify(path, against=system)
    assert read_certificate(path).system.matrix == system.matrix


def test_names_and_order_are_written_and_compared(cli, tmp_path, instance_file):
    system, path = System(A, column_names=["size", "\x1b[2Jé"]), tmp_path / "named.json"
    drawn = {"order": "random", "updates": 10**18, "failure_probability": mpq(1, 1000)}
    write_certificate(path, system, StepModel.of(system, step="constant"), [LADDER], **drawn)
    assert read_certificate(path).system.column_names == system.column_names
    assert "drawn uniformly (T = 1e+18, δ = 1/1000)" in cli("verify", path).out
    stated = cli("verify", path, "--json").json
    assert [stated[key] for key in drawn] == ["random", str(10**18), "1/1000"]

    def headline(*options, **fields):
        outcome = cli("verify", path, "--against", instance_file(A, **fields), *options)
        assert "\x1b" not in outcome.out
        return outcome.out.splitlines()[0]

    same = ["--order", "random", "--horizon", "1e18", "--failure-probability", "0.001"]
    assert headline(*same).startswith("Verified")
    assert "has random, not epochs" in headline("--order", "epochs")
    assert "number of updates differs" in headline("--horizon", "5")
    assert "failure probability differs" in headline("--failure-probability", "1e-9")
    assert "not age in column 2" in headline(column_names=["size", "age"])
    with pytest.raises(ValueError, match="exactly when"):
        write_certificate(path, system, StepModel.of(system), [LADDER], order="random")


def test_a_claim_that_is_only_likely_says_so_everywhere(cli, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Ladder, "failure_probability", lambda _: Fraction(1, 8))
    path = written(tmp_path, LADDER, BITLENGTH)
    headline, *rest = cli("verify", path).out.splitlines()
    assert "ladder: only with high probability" in headline
    assert "except with probability at most 1/8" in rest[-1]
    claims = cli("verify", path, "--json").json["claims"]
    assert [claim.get("failure_probability") for claim in claims] == [None, "1/8"]
    main([str(path)])
    assert "ladder: except with probability at most 1/8" in capsys.readouterr().out


def test_a_result_is_true_only_if_the_claims_hold(tmp_path):
    good = exactbound.verify(written(tmp_path, LADDER))
    assert good
    assert good.require() is None
    assert not exactbound.verify(written(tmp_path, LADDER), against=[[1, 0], [3, 5]])
    bad = exactbound.verify(written(tmp_path, {**LADDER, "norm_squared": "49"}))
    assert not bad
    with pytest.raises(AssertionError, match=r"(?s)Rejected.*some basis gives more"):
        bad.require()
    undecided = exactbound.verify(hard(tmp_path, 200, 8), time_limit=0.01)
    for use in (bool, type(undecided).require):
        with pytest.raises(NotDecided):
            use(undecided)
