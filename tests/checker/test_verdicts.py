"""The rules `feasible`, `infeasible` and `margin`, at the edges where they must say no."""

import pytest

from tests.checker.building import certificate, text


@pytest.mark.parametrize(
    ("relation", "answers"),
    [(">", [False, False, True]), (">=", [False, True, True]), ("=", [False, True, False])],
)
def test_a_point_on_the_wall(holds, relation, answers):
    data = certificate([[2]], [2], relations=[relation])
    assert [holds(data, "feasible", point=[x]) for x in "012"] == answers


def test_a_zero_row_counts_for_feasibility(holds):
    data = certificate([[1], [0]])
    assert not holds(data, "feasible", point=["1"])
    assert holds(data, "infeasible", multipliers=["0", "1"])


@pytest.mark.parametrize(
    ("A", "b", "relations", "multipliers", "answer"),
    [
        ([[1], [-1]], [0, 0], [">", ">="], [1, 1], True),
        ([[1], [-1]], [0, 0], [">=", ">="], [1, 1], False),
        ([[1], [-1], [0]], [0, 0, -1], [">=", ">=", ">"], [1, 1, 0], False),
        ([[1], [-1]], [0, -1], [">", ">"], [1, 1], False),
        ([[1], [-1]], [0, 0], [">", ">"], [0, 0], False),
        ([[1], [1]], [1, 0], [">=", "="], [1, -1], True),
        ([[1], [1]], [1, 0], [">=", ">="], [1, -1], False),
        ([[1], [-2]], [1, 0], [">", ">"], [1, 1], False),
        ([[0], [1]], [1, 0], [">", ">"], [1], False),
    ],
)
def test_multipliers(holds, A, b, relations, multipliers, answer):
    data = certificate(A, b, relations=relations)
    assert holds(data, "infeasible", multipliers=text(multipliers)) is answer


def test_margin_and_updates(holds):
    data = certificate([[1, 0], [0, 1]], step="constant")
    claim = {"direction": ["1", "1"], "squared": "1/2", "updates": "2", "centre": ["1", "1"]}
    assert holds(data, "margin", **claim)
    for change in (
        {"squared": "51/100"},
        {"direction": ["-1", "-1"]},
        {"direction": ["0", "0"]},
        {"updates": "1"},
        {"centre": ["1/4", "1/4"]},
        {"centre": None},
    ):
        assert not holds(data, "margin", **claim | change), change
    assert not holds(certificate([[1, 0], [0, 1]]), "margin", **claim)
