from math import dist, hypot
from random import Random

import pytest
from gmpy2 import mpq

from exactbound import NotDecided, StepModel, System
from exactbound.bounds import fejer
from exactbound.bounds.base import Inapplicable, Problem
from exactbound.exact.linear import norm_squared
from exactbound.support.budget import Budget
from tests.feasibility.reference import (
    eliminate,
    fraction,
    inner,
    least_norm_squared,
    random_system,
    separable_rows,
)


def bound(system, seconds=60, **options):
    return fejer.bound(Problem(system, StepModel.of(system, **options), Budget(seconds)))


def test_it_applies_exactly_when_a_centre_exists_and_then_holds():
    random, applied = Random(1), 0
    for _ in range(300):
        system = random_system(random, rows=4)
        options = random.choice([{}, {"step_bound": 3}, {"relaxation": 2}, {"relaxation": "1/2"}])
        options["start"] = [random.randint(-4, 4) for _ in range(system.dimension)]
        model, sides = StepModel.of(system, **options), system.sides
        depth = 0 if model.kind == "projection" else model.step_bound / 2
        b = [side.b + depth * side.norm_squared for side in sides]
        if sides and not eliminate(System([side.a for side in sides], b, relations=">=")):
            with pytest.raises(Inapplicable):
                bound(system, **options)
            continue
        found, x, applied = bound(system, **options), model.start, applied + 1
        assert all(inner(s.a, found.evidence["centre"]) >= fraction(r) for s, r in zip(sides, b))
        for _ in range(12):
            assert norm_squared(x) <= found.norm_squared
            if violated := [side for side in sides if side.violated(x)]:
                x = model.step(random.choice(violated), x)
    assert applied > 100


def test_from_the_origin_the_centre_is_the_best():
    random = Random(2)
    for _ in range(15):
        rows = separable_rows(random, 5, 3, 1000)
        best = 4 * least_norm_squared(rows, [inner(a, a) / 2 for a in rows])
        assert best <= fraction(bound(System(rows)).norm_squared) <= best * 1.00001


@pytest.mark.parametrize("start", [(8, 0), (8, -5), (-3, 0.5), (2, 1.25), (40, 3)])
def test_from_elsewhere_it_is_near_the_best(start):
    # The shortest path from 0 to the start by way of y ≥ 1 is straight once it is mirrored.
    best = hypot(*start) if start[1] >= 1 else dist((0, 2), start)
    found = bound(System([[0, 1]], [1]), start=start, step="projection")
    assert best * 0.999999 <= float(found.norm_squared) ** 0.5 <= best * 1.001


def test_a_reflection_attains_it():
    assert bound(System([[1]], [3]), relaxation=2).norm_squared == 36


def test_a_small_budget_gives_a_worse_centre_or_none():
    system = System(separable_rows(Random(3), 30, 8))
    problem = Problem(system, StepModel.of(system), Budget(0))
    with pytest.raises(NotDecided):
        fejer.bound(problem)
    hurried = Problem(system, problem.model, Budget(0))
    hurried._shared[fejer.verdict] = fejer.verdict(Problem(system, problem.model))
    assert fejer.bound(hurried).norm_squared > bound(system).norm_squared * mpq(101, 100)
