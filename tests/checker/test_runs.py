"""The rules for verdicts, witnesses, orbits and polytopes, at the edges where they must say no."""

import random
from fractions import Fraction

import pytest

from tests.checker.building import certificate, random_certificate, text
from tests.checker.reference import Instance, dot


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


@pytest.mark.parametrize("horizon", [None, 3])
def test_orbit_agrees_with_a_plain_search(holds, horizon):
    closed = 0
    for seed in range(40):
        data = random_certificate(random.Random(seed), steps=["constant"], most=2)
        points = Instance(data).reached(horizon, most=200)
        if len(points) > 200:
            continue
        closed += 1
        far = max(dot(x, x) for x in points)
        ranges = [[min(column), max(column)] for column in zip(*points)]
        claim = {"norm_squared": str(far), "ranges": text(ranges), "horizon": horizon}
        claim["states"] = len(points)
        assert holds(data, "orbit", **claim), data
        assert not holds(data, "orbit", **claim | {"norm_squared": str(far - Fraction(1, 999))})
        ranges[-1][seed % 2] += Fraction((-1) ** seed, 999)
        assert not holds(data, "orbit", **claim | {"ranges": text(ranges)})
    assert closed > 15


SQUARE = {
    "norm_squared": "2",
    "ranges": [["-1", "1"], ["-1", "1"]],
    "basis": [["1", "0"], ["0", "1"]],
    "radius": "9",
    "pieces": [{"facets": text([[1, 0, 1], [-1, 0, 1], [0, 1, 1], [0, -1, 1]]), "next": [0] * 4}],
}


@pytest.mark.parametrize(
    ("details", "change", "answer"),
    [
        ({}, {}, True),
        ({"step": "projection"}, {}, True),
        ({"step": "projection", "relaxation": "3/2"}, {}, False),
        ({"U": "11/10"}, {"norm_squared": "9", "ranges": [["-9", "9"]] * 2}, False),
        ({}, {"norm_squared": "199/100"}, False),
        ({}, {"ranges": [["-1", "1"], ["-99/100", "1"]]}, False),
        ({}, {"ranges": [["-1", "1"]]}, False),
        ({}, {"radius": "1"}, False),
        ({}, {"radius": "0"}, False),
        ({}, {"basis": [["1", "0"], ["0", "0"]]}, False),
        ({}, {"basis": [["1", "0"], ["1", "0"]]}, False),
        ({}, {"pieces": []}, False),
        ({}, {"pieces": [{"facets": [["0", "0", "-1"]], "next": [0] * 4}]}, False),
        ({}, {"pieces": [{**SQUARE["pieces"][0], "next": [0] * 3}]}, False),
        ({}, {"pieces": [{**SQUARE["pieces"][0], "next": [0, 0, 0, 1]}]}, False),
    ],
)
def test_the_square_holds_the_axes(holds, details, change, answer):
    data = certificate([[1, 0], [0, 1]], relations=["=", "="], **details)
    assert holds(data, "polytope", **SQUARE | change) is answer


@pytest.mark.parametrize(("most", "answer"), [(3, False), (9, True)])
def test_a_piece_may_have_only_so_many_vertices(holds, monkeypatch, most, answer):
    monkeypatch.setattr("exactbound.checker.vertices.MOST_VERTICES", most)
    data = certificate([[1, 0], [0, 1]], relations=["=", "="])
    assert holds(data, "polytope", **SQUARE) is answer
