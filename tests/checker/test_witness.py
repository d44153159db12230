"""The rule `witness` accepts legal runs alone."""

from fractions import Fraction

import pytest

from tests.checker.building import certificate, claim_of, text
from tests.checker.reference import dot


def witness(x, steps, *blocks):
    run = [{"repeat": str(repeat), "moves": moves} for repeat, moves in blocks]
    return {"norm_squared": str(dot(x, x)), "x": text(x), "steps": str(steps), "run": run}


def test_a_witness_may_repeat_a_block_only_while_it_is_legal(holds):
    far = 10**30
    data = certificate([[1, 1], [-1, 0], [0, 1]], [0, 1, far], step="constant")
    climb = [[2, "1"]]
    assert holds(data, "witness", **witness([0, far + 1], far + 1, (far + 1, climb)))
    assert not holds(data, "witness", **witness([0, far + 2], far + 2, (far + 2, climb)))
    assert not holds(data, "witness", **witness([0, -3], -3, (-3, climb)))
    assert not holds(data, "witness", **witness([0, 0], 0, (0, climb)))
    # Here the last pass is legal, but the first is not.
    late = certificate([[1], [-1]], [-2, 9], step="constant")
    assert not holds(late, "witness", **witness([-5], 15, (5, [[0, "1"], [1, "2"]])))


@pytest.mark.parametrize(
    ("details", "size", "x", "steps", "answer"),
    [
        ({}, "3", 3, 3, True),
        ({"relations": [">="]}, "3", 3, 3, False),
        ({"relations": [">="]}, "5/2", Fraction(5, 2), 3, True),
        ({"step": "constant"}, "5/2", Fraction(5, 2), 3, False),
        ({}, "31/10", Fraction(31, 10), 4, False),
        ({}, "3", 3, 2, False),
        ({"U": "1/2"}, "5/4", Fraction(5, 4), 3, True),
        ({"x0": ["5/2"]}, "1/2", 3, 1, False),
        ({}, "-1", -1, -1, False),
        ({"U": 0}, "1", 1, 1, False),
        ({}, None, 2, 1, False),
        ({"step": "projection", "relaxation": "3/2"}, None, 3, 1, True),
        ({"step": "projection"}, "1", 1, 1, False),
    ],
)
def test_a_move_obeys_the_step_model(holds, details, size, x, steps, answer):
    data = certificate([[1]], [2], **details)
    assert holds(data, "witness", **witness([x], steps, (1, [[0, size]]))) is answer


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        ({}, True),
        ({"norm_squared": "3"}, True),
        ({"norm_squared": "401/100"}, False),
        ({"x": ["-2"]}, False),
        ({"steps": "3"}, False),
        ({"run": [{"repeat": "1", "moves": [[1, "2"]]}]}, False),
        ({"run": [{"repeat": "1", "moves": [[0, "2"], [0, "0"]]}]}, False),
        ({"run": [{"repeat": "2", "moves": [[0, "1"]]}]}, True),
        ({"run": [{"repeat": "1", "moves": [[0, "1"]]}] * 2}, True),
        ({"run": [{"repeat": "0", "moves": []}, {"repeat": "1", "moves": [[0, "2"]]}]}, False),
    ],
)
def test_the_claim_must_be_what_the_run_does(holds, change, answer):
    claim = witness([2], 2, (1, [[0, "2"]]))
    assert holds(certificate([[1]], [5]), "witness", **claim | change) is answer


def test_projections_are_replayed_one_by_one(holds):
    data = certificate([[2], [-3]], [8, 6], x0=[1], step="projection", relaxation="1/2")
    there_and_back = [[0, None], [1, None]]
    assert holds(data, "witness", **witness([Fraction(1, 4)], 2, (1, there_and_back)))
    # As a translation, the second pass would start at 1/4, where it does, and end at 1/16.
    assert not holds(data, "witness", **witness([Fraction(1, 16)], 4, (2, there_and_back)))
    satisfied = certificate([[1]], [0], x0=[2], step="projection")
    assert not holds(satisfied, "witness", **witness([0], 1, (1, [[0, None]])))


@pytest.mark.parametrize(
    "order",
    [
        {"order": "epochs"},
        {"order": "most-violated"},
        {"order": "random", "updates": 9, "failure_probability": "1/2"},
    ],
)
def test_a_run_in_any_order_is_no_run_of_a_restricted_order(holds, order):
    # Row 0 alone is taken nine times. Sweeps would alternate, and stay within 1.
    A, b, claim = [[1], [-1]], [8, 0], witness([9], 9, (9, [[0, "1"]]))
    assert holds(certificate(A, b, step="constant"), "witness", **claim)
    assert not holds(certificate(A, b, step="constant", **order), "witness", **claim)
    assert holds(certificate(A, b, step="constant", **order), "ladder", norm_squared="81")


def test_progress_counts_the_moves_that_are_replayed():
    claim, heard = witness([6], 6, (1, [[0, "1"]]), (5, [[0, "1"]])), []
    claim_of(certificate([[1]], [9]), "witness", **claim).check(lambda *said: heard.append(said))
    assert heard == [("moves", 0, 3), ("moves", 1, 3), ("moves", 2, 3)]
