"""The rule `orbit`, against a search in fractions."""

import random
from fractions import Fraction

import pytest

from tests.checker.building import certificate, random_certificate, text
from tests.checker.reference import Instance, dot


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


@pytest.mark.parametrize(("states", "answer"), [(3, False), (4, True)])
def test_the_stated_cost_is_kept(holds, states, answer):
    data = certificate([[1]], [2], step="constant")
    claim = {"norm_squared": "9", "ranges": [["0", "3"]], "states": states, "horizon": None}
    assert holds(data, "orbit", **claim) is answer


@pytest.mark.parametrize("relation", [">", ">="])
@pytest.mark.parametrize("b", ["3/2", "2"])
def test_a_wall_between_two_points_or_on_one(holds, relation, b):
    data = certificate([[1]], [b], relations=[relation], step="constant")
    (end,) = max(Instance(data).reached())
    claim = {"ranges": [["0", "9"]], "states": 9, "horizon": None}
    assert holds(data, "orbit", **claim, norm_squared=str(end**2))
    assert not holds(data, "orbit", **claim, norm_squared=str(end**2 - 1))
