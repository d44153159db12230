"""The rule `polytope` and its `clip`, against vertices found by solving every square system."""

import random
from fractions import Fraction
from math import lcm

import pytest

from exactbound.checker.errors import Rejected
from exactbound.checker.vertices import clip, simplex
from tests.checker.building import certificate, fault, text
from tests.checker.reference import Instance, dot, moved, vertices


def cut(m, radius, cuts):
    frame, body = simplex(m, radius)
    for label, facet in enumerate(cuts, m + 1):
        body = clip(body, label, facet)
    return [*frame, *cuts], body


def test_the_first_simplex():
    facets, body = cut(2, 5, [])
    assert facets == [[1, 0, 5], [0, 1, 5], [-1, -1, 5]]
    assert {y.numerators for y in body.values()} == {(-5, -5, 1), (10, -5, 1), (-5, 10, 1)}


def test_in_general_position_clipping_finds_exactly_the_vertices():
    for seed in range(24):
        rng, m = random.Random(seed), 1 + seed % 4
        cuts = [[*rng.sample(range(-(10**6), 10**6), m), rng.randint(1, 10**6)] for _ in range(6)]
        facets, body = cut(m, 3, cuts)
        assert sorted(tuple(y.entries()) for y in body.values()) == sorted(vertices(facets, m))


def test_clipping_finds_every_vertex_of_flat_and_empty_pieces_too():
    counts = set()
    for seed in range(150):
        rng, m = random.Random(seed), 1 + seed % 4
        cuts = [[rng.randint(-1, 1) for _ in range(m)] + [rng.randint(0, 1)] for _ in range(4)]
        cuts += [cuts[0], rng.choice([[-c for c in cuts[1]], [0] * m + [rng.randint(-1, 0)]])]
        facets, body = cut(m, 1, cuts)
        found = {tuple(y.entries()) for y in body.values()}
        assert set(vertices(facets, m)) <= found, seed
        assert all(dot(facet, y) >= 0 for facet in facets for y in found), seed
        assert all(dot(facets[j], y.numerators) == 0 for key, y in body.items() for j in key), seed
        counts.add(len(found))
    assert counts >= {0, 1, 2, 8}


def whole(facet):
    return [int(c * lcm(*(Fraction(c).denominator for c in facet))) for c in facet]


def landings(literal, pieces):
    """In the plane, for pieces given in x: the points z and z + Wa, or None if a part fails."""
    W = 0 if literal.step == "projection" else literal.U
    points = [literal.x0]
    if any(dot(facet, (*literal.x0, 1)) < 0 for facet in pieces[0][0]):
        return None
    for facets, following in pieces:
        for (a, b, _), index in zip(literal.sides, following):
            for corner in vertices(facets, 2):
                tight = [facet for facet in facets if dot(facet, corner) == 0]
                if dot(a, corner[:2]) < b and any(dot(facet[:2], a) < 0 for facet in tight):
                    return None
            wall = whole([*a, -b])
            for z in vertices([*facets, wall, [-c for c in wall]], 2):
                ends = [z[:2], moved(z[:2], W, a)]
                if any(dot(facet, (*x, 1)) < 0 for facet in pieces[index][0] for x in ends):
                    return None
                points += ends
    return points


def test_the_rule_agrees_with_its_hypotheses_in_the_original_coordinates(holds):
    answers = []
    for seed in range(120):
        rng = random.Random(seed)

        def near(value, rng=rng):
            return value + Fraction(rng.randint(-999, 999), 4001)

        A = [[2, 0], [0, 1], [-1, 0], [0, -3], [1, rng.choice((0, 0, 0, 1))]]
        x0 = [near(rng.choice((0, 0, 0, 0, 0, 1, 3))), near(0)]
        step = rng.choice(("bounded", "constant", "projection"))
        data = certificate(A, [near(0) for _ in A], x0=x0, U="1/2", step=step)
        boxes = [
            [
                whole([*normal, near(rng.choice((1, *[2] * 19)))])
                for normal in ([1, 0], [-1, 0], [0, 1], [0, -1])
            ]
            for _ in range(2)
        ]
        pieces = [(box, rng.choices((own, 1 - own), (9, 1), k=5)) for own, box in enumerate(boxes)]
        points = landings(Instance(data), pieces)

        basis = [[3, 4], [Fraction(-2), Fraction(3, 2)]]
        in_y = [
            [whole([*(dot(c[:2], e) for e in basis), dot(c, (*x0, 1))]) for c in box]
            for box in boxes
        ]
        far = max(dot(x, x) for x in points or [(9, 9)])
        ranges = [[min(column), max(column)] for column in zip(*points or [(-9, -9), (9, 9)])]
        claim = {
            "norm_squared": str(far),
            "ranges": text(ranges),
            "basis": text(basis),
            "radius": "99",
            "pieces": [{"facets": text(f), "next": n} for f, (_, n) in zip(in_y, pieces)],
        }
        answers.append(holds(data, "polytope", **claim))
        assert answers[-1] == (points is not None), seed
        if points:
            lower = str(far - Fraction(1, 10**30))
            assert not holds(data, "polytope", **claim | {"norm_squared": lower})
    assert 15 < sum(answers) < 105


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


def test_a_piece_may_have_just_so_many_vertices(monkeypatch):
    monkeypatch.setattr("exactbound.checker.vertices.MOST_VERTICES", 4)
    assert len(cut(2, 9, [[-1, 0, 1]])[1]) == 4
    with pytest.raises(Rejected):
        cut(2, 9, [[-1, 0, 1], [0, -1, 9]])


def interval(low, high, following=(0,)):
    return {"facets": text([[1, -low], [-1, high]]), "next": list(following)}


LINE = {"norm_squared": "99", "ranges": [["-9", "9"]], "basis": [["1"]], "radius": "9"}


@pytest.mark.parametrize(
    ("b", "change", "reason"),
    [
        (0, {"pieces": [interval(0, 1)]}, None),
        (0, {"pieces": [interval(0, 1)], "radius": "1"}, None),
        (0, {"pieces": [interval(0, 1)], "radius": "0"}, "the radius must be positive"),
        (0, {"pieces": [interval(0, 1)], "radius": "-1"}, "the radius must be positive"),
        (0, {"pieces": [{"facets": [["1"]], "next": [0]}]}, "a facet has the wrong length"),
        (0, {"pieces": [interval(2, 3), interval(0, 1, [1])]}, "the first piece misses the start"),
        (0, {"pieces": [interval(-1, 0, [1]), interval(0, 1, [1])]}, None),
        (1, {"pieces": [interval(-1, 0)]}, "a slide leaves its piece"),
        (0, {"pieces": [interval(0, 1)], "basis": [["1"]] * 9}, "the basis has too many vectors"),
    ],
)
def test_each_condition_on_a_line(b, change, reason):
    assert fault(certificate([[1]], [b]), "polytope", **LINE | change) == reason


def test_a_row_outside_the_basis_cannot_hide():
    claim = LINE | {"ranges": [["-9", "9"]] * 2, "basis": [["1", "0"]], "pieces": [interval(0, 1)]}
    reason = fault(certificate([[1, 1000]]), "polytope", **claim)
    assert reason == "the basis does not resolve a row"


def test_eight_dimensions_are_allowed(holds):
    axes = [[int(i == j) for j in range(8)] for i in range(8)]
    claim = {"ranges": [["0", "0"]] * 8, "basis": text(axes), "radius": "1"}
    pieces = [{"facets": [], "next": []}]
    assert holds(certificate([[0] * 8]), "polytope", norm_squared="0", pieces=pieces, **claim)
