"""The command and the writer, as a user meets them."""

import io
import json
import random
from fractions import Fraction

import pandas as pd
import pytest
from gmpy2 import mpq

import exactbound
from exactbound import StepModel, System, checker
from exactbound.bounds.base import Bound
from exactbound.certificate import bound_claim, read_certificate, write_certificate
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
    assert "row, side or piece" in checked.reason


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


def test_a_hopeless_enumeration_states_its_cost(tmp_path, monkeypatch):
    monkeypatch.setattr("exactbound.commands.verify.REPORTS_ALLOWED", 9)
    result = exactbound.verify(hard(tmp_path, 200, 8))
    assert result.holds is None
    assert "55,098,996,177,225 subsets" in result.claims[0].reason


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
        ({"U": "1/2", "x0": [0, 1]}, [], None),
        ({"U": 3}, ["--step-bound", "0.5", "--step", "bounded"], None),
        ({"A": [[1, 0], [3, 5]]}, [], "row 2"),
        ({"A": [[1, 0], ["3/2", 2]]}, [], "row 2"),
        ({"A": [*A, [0, 1]]}, [], "3 × 2"),
        ({"A": A[:1]}, [], "1 × 2"),
        ({"b": [1, 0]}, [], "row 1"),
        ({"relations": [">", "="]}, [], "row 2"),
        ({"U": 1}, [], "the step bound"),
        ({"x0": [0, 0]}, [], "the start"),
        ({}, ["--start", "0"], "the start"),
        ({}, ["--step-bound", "2"], "the step bound"),
        ({}, ["--step", "constant"], "the kind of step"),
    ],
)
def test_against(cli, tmp_path, instance_file, fields, options, difference):
    path = written(tmp_path, LADDER, U="1/2", x0=[0, 1])
    outcome = cli("verify", path, "--against", instance_file(**{"A": A, **fields}), *options)
    assert outcome.status == (1 if difference else 0)
    assert (difference or "Verified") in outcome.out.splitlines()[0]


def test_a_step_bound_does_not_describe_projections(cli, tmp_path, instance_file):
    path = written(tmp_path, LADDER, step="projection")
    assert cli("verify", path, "--against", instance_file(A, U=1)).status == 0
    outcome = cli("verify", path, "--against", instance_file(A), "--step-bound", "1")
    assert outcome.status == 1
    assert "the step bound differs" in outcome.out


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


def test_shown_numbers_are_rounded_outward():
    rng = random.Random(2)
    for _ in range(300):
        value = Fraction(rng.randint(-(10**40), 10**40), rng.randint(1, 10 ** rng.randint(1, 80)))
        down, up = (Fraction(checker.shown(value, way)) for way in (checker.floor, checker.ceil))
        assert down <= value <= up <= down + abs(value) / 10**5
