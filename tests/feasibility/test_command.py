import json
from random import Random

import pytest

import exactbound
from tests.feasibility.reference import separable_rows


def test_a_conflict_is_shown_in_the_users_names(cli, instance_file):
    path = instance_file(
        [[1, 1], [0, 1], [-1, "-1"], [1, 0]],
        b=[3, -9, "-5/2", -9],
        relations=[">=", ">", "=", ">"],
        row_names=["demand", "spare", "supply", "other"],
        column_names=["oil", "gas"],
    )
    outcome = cli("feasible", path)
    assert outcome.status == 0
    assert outcome.out.splitlines()[:5] == [
        "Infeasible: no x has a·x > b on 2 rows, a·x ≥ b on 1 row and a·x = b on 1 row.",
        "",
        "These 2 rows conflict. With these multipliers they sum to 0 ≥ 0.5:",
        "  demand  1 ×  (oil + gas ≥ 3)",
        "  supply  1 ×  (-oil - gas = -2.5)",
    ]
    data = cli("feasible", path, "--json").json
    assert data["feasible"] is False
    assert data["multipliers"] == ["1", "0", "1", "0"]
    assert data["conflict"] == ["demand", "supply"]
    assert "point" not in data


def test_separable_data_gets_a_margin(cli, instance_file):
    path = instance_file([[1, 0], [0, 1]])
    text = cli("feasible", path).out
    assert "at least 0.7071, and none above 0.7072" in text
    assert "at most 2 updates" in text
    data = cli("feasible", path, "--json", "--start", "-3,-3", "--step-bound", "1/2").json
    assert data["margin"]["squared"] == "1/2"
    assert data["margin"]["updates"] == "26"


def test_not_decided_writes_nothing(cli, instance_file, tmp_path):
    path, output = instance_file(separable_rows(Random(1), 60, 12)), tmp_path / "out.json"
    outcome = cli("feasible", path, "--json", "--time-limit", "1e-9", "-o", output)
    assert (outcome.status, outcome.json["feasible"], output.exists()) == (3, None, False)
    assert cli("feasible", path, "--time-limit", "1e-9").out.startswith("Not decided")


def test_the_input_is_never_overwritten(cli, instance_file):
    path = instance_file([[1]])
    assert cli("feasible", path, "-o", path).status == 2
    assert json.loads(path.read_text()) == {"A": [[1]]}


def test_long_numbers_print(cli, instance_file):
    path = instance_file([["1e-5000", 0], [-1, "1e-5000"]], b=[1, 1])
    assert cli("feasible", path).status == 0
    assert len(cli("feasible", path, "--json").json["margin"]["updates"]) > 4300


@pytest.mark.parametrize(
    ("A", "field", "false_value"),
    [
        ([[1, 0], [0, 1]], "point", ["1", "0"]),
        ([[1, 0], [0, 1]], "squared", "51/100"),
        ([[1, 0], [0, 1]], "updates", "1"),
        ([[1], [-2]], "multipliers", ["1", "1"]),
    ],
)
def test_certificates_verify_until_altered(tmp_path, A, field, false_value):
    path = tmp_path / "certificate.json"
    exactbound.feasible(exactbound.System(A), output=path)
    assert exactbound.verify(path).holds
    data = json.loads(path.read_text())
    next(claim for claim in data["claims"] if field in claim)[field] = false_value
    path.write_text(json.dumps(data))
    assert exactbound.verify(path).holds is False


def test_a_result_has_the_truth_value_of_its_answer():
    assert exactbound.feasible([[1], [2]])
    refuted = exactbound.feasible([[1], [-2]])
    assert not refuted
    with pytest.raises(AssertionError, match="2 rows conflict"):
        refuted.require()
    undecided = exactbound.feasible(separable_rows(Random(1), 60, 12), time_limit=1e-9)
    with pytest.raises(exactbound.NotDecided):
        bool(undecided)


@pytest.mark.parametrize(
    ("right", "headline"), [(1, "Only the relaxation was solved"), (3, "Infeasible")]
)
def test_an_integer_model_is_never_called_feasible(cli, tmp_path, right, headline):
    path = tmp_path / "model.mps"
    columns = "COLUMNS\n z half 2\nRHS\n rhs half {}\nBOUNDS\n BV bound z\nENDATA\n"
    path.write_text("NAME\nROWS\n N cost\n E half\n" + columns.format(right))
    assert cli("feasible", path).out.split(":")[0] == headline
    assert cli("feasible", path, "--json").json["relaxed"] == ["z"]
    with pytest.raises(AssertionError if headline == "Infeasible" else exactbound.NotDecided):
        exactbound.feasible(path).require()


def test_labelled_data_is_answered_in_the_words_of_its_classes():
    X, y = [[0], [1], [2]], ["low", "mid", "top"]
    each = exactbound.feasible(X, y)
    assert {name: bool(result) for name, result in each.classes.items()} == {
        "low": True,
        "mid": False,
        "top": True,
    }
    assert not each
    assert "no hyperplane separates class mid from the rest" in str(each.classes["mid"])
    assert "tells all 3 classes apart" in str(exactbound.feasible(X, y, multiclass="argmax"))
    assert "hyperplane through the origin" in str(exactbound.feasible(X, y, positive="top", bias=0))
    # Where ties pass, the weights 0 will do, and they separate nothing.
    assert "separat" not in str(exactbound.feasible(X, y, positive="mid", ties="pass"))
    with pytest.raises(exactbound.InputError, match="--positive"):
        exactbound.feasible(X, y, output="never-written.json")
