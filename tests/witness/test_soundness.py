"""No legal run may pass any bound. The searches for the two sides share no mathematics."""

from dataclasses import replace
from itertools import islice

import pytest

from exactbound import StepModel, System, certify
from exactbound.support.budget import Budget
from exactbound.witness import find_witness
from tests.witness.instances import MODELS, XOR, random_system

STEPS_FOLLOWED = 300


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    """Counted work and no deadline, so that a busy machine checks the same bounds."""
    monkeypatch.setattr(Budget, "of", lambda _limit: Budget(1))


def breaches(bounds, points):
    """The methods whose bound on the norm, or on a coordinate, fails at one of the points."""
    norm = max(sum(value**2 for value in x) for x in points)
    return [
        bound.method
        for bound in bounds
        if norm > (4**bound.log2_norm if bound.norm_squared is None else bound.norm_squared)
        or any(
            not low <= value <= high
            for x in points
            for value, (low, high) in zip(x, bound.ranges or ())
        )
    ]


def bounds_and_points(system, options, horizon=None):
    result = certify(system, tight=True, horizon=horizon, **options)
    model = StepModel.of(system, **options)
    points = [model.start, result.witness.x]
    # This second search knows nothing of the bounds, so it cannot stop short of a false one.
    witness = find_witness(system, model, Budget(0.3), horizon)
    points += [x for *_, x in islice(witness.single_steps(system, model), STEPS_FOLLOWED)]
    return list(result.methods.values()), [*points, witness.x]


@pytest.mark.parametrize("seed", range(35))
def test_every_witness_lies_below_every_bound(seed):
    system = random_system(seed, dimensions=(2, 2, 3))
    horizon = 1 + seed if seed % 5 == 4 else None
    bounds, points = bounds_and_points(system, MODELS[seed % len(MODELS)], horizon)
    assert bounds
    assert breaches(bounds, points) == []


def test_a_false_bound_would_be_caught():
    bounds, points = bounds_and_points(System(XOR), {"step": "constant"})
    (exact,) = (bound for bound in bounds if bound.method == "orbit")
    lowered = replace(exact, norm_squared=exact.norm_squared * 999 / 1000)
    narrowed = replace(exact, ranges=tuple((low, low) for low, _ in exact.ranges))
    assert breaches([exact, lowered, narrowed], points) == ["orbit", "orbit"]
