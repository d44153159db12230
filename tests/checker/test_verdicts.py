"""The rules `feasible`, `infeasible` and `margin`, at the edges where they must say no."""

import random
from fractions import Fraction

import pytest

from tests.checker.building import certificate, claim_of, fault, text
from tests.checker.reference import dot, moved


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
        ([[1], [2]], [1, 0], [">=", ">="], [1, "-1/2"], False),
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


def test_a_violated_row_is_named():
    assert fault(certificate([[1], [-1]]), "feasible", point=["1"]) == "the point violates row 2"


def test_fractional_rows_cancel(holds):
    data = certificate([["1/2", "1/5"], ["-1/3", "-2/15"]])
    assert holds(data, "infeasible", multipliers=["2/7", "3/7"])
    instance = claim_of(data, "infeasible", multipliers=[]).instance
    assert instance.combination([(Fraction(4), instance.rows[0])]) == ((10, 4), 5)


def test_the_margin_is_that_of_the_closest_row(holds):
    data, claim = certificate([[3, 0], [0, 5]]), {"direction": ["1", "1"], "centre": None}
    assert holds(data, "margin", **claim, squared="9/2", updates=None)
    assert not holds(data, "margin", **claim, squared="451/100", updates=None)


def test_updates_follow_the_least_true_drop(holds):
    for seed in range(30):
        rng = random.Random(seed)
        A = [[rng.randint(1, 4), rng.randint(1, 4)] for _ in range(3)]
        b, U = [rng.randint(-3, 9) for _ in A], Fraction(rng.randint(1, 5), 4)
        x0, z = (-7, rng.randint(-9, 0)), (rng.randint(15, 30), 20)
        drops = []
        for a, right in zip(A, b):  # a step gains least from a point on the wall
            offset = moved(moved((0, 0), Fraction(right, dot(a, a)), a), -1, z)
            after = moved(offset, U, a)
            drops.append(dot(offset, offset) - dot(after, after))
        most = dot(moved(x0, -1, z), moved(x0, -1, z)) // min(drops)
        data = certificate(A, b, x0=x0, U=U, step="constant")
        claim = {"direction": ["1", "1"], "squared": "0", "centre": text(z)}
        assert holds(data, "margin", **claim, updates=str(most))
        assert not holds(data, "margin", **claim, updates=str(most - 1))


def test_a_drop_of_0_proves_nothing(holds):
    claim = {"direction": ["1"], "squared": "1", "updates": "99", "centre": ["1/2"]}
    assert not holds(certificate([[1]], step="constant"), "margin", **claim)
