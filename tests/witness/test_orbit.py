import subprocess
import sys

import pytest
from gmpy2 import mpq

from exactbound import NotDecided, StepModel, System
from exactbound.bounds import orbit as method
from exactbound.bounds.base import Inapplicable, Problem
from exactbound.support.budget import Budget
from exactbound.witness import orbit
from tests.witness.instances import XOR, follow, random_system, reachable

WEDGE = [[18, 1], [-18, 0], [0, -1]]


def constant(system, **fields):
    return Problem(system, StepModel.of(system, step="constant"), **fields)


@pytest.fixture(params=["plain", "compiled"])
def engine(request, monkeypatch):
    monkeypatch.setattr(orbit, "MAX_STATES", 100_000)
    monkeypatch.setattr(orbit, "PLAIN_SECONDS", 0.2 if request.param == "plain" else 0)


def assert_agrees_with_reference(system, model, horizon=None):
    points = reachable(system, model, 10**9 if horizon is None else horizon)
    found = orbit.search(system, model, Budget(), horizon)
    assert found.complete
    assert found.states == len(points)
    assert found.farthest.norm_squared == max(sum(v * v for v in x) for x in points)
    assert found.ranges == tuple((min(column), max(column)) for column in zip(*points))
    steps = [step[:2] for step in found.farthest.single_steps(system, model)]
    assert follow(system, model, steps) == found.farthest.x
    assert horizon is None or len(steps) <= horizon


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize("seed", range(20, 50))
def test_the_search_agrees_with_a_literal_one(seed):
    system = random_system(seed, size=2)
    model = StepModel.of(system, step="constant", step_bound=["1", "3/2", "1", "0"][seed % 4])
    assert_agrees_with_reference(system, model, horizon=seed // 5 if seed % 5 == 0 else None)


@pytest.mark.usefixtures("engine")
@pytest.mark.parametrize(
    "system",
    [
        System([[entry << 28 for entry in row] for row in WEDGE]),  # outgrows 64 bits on the way
        System([[entry * 10**40 for entry in row] for row in XOR]),
        System([[0.1, 0.0], [-0.1, 0.3], [0.0, -0.3]]),
        System([*XOR, [1, 1, 0]], [0, 0, 0, 0, -(10**30)]),
        System(XOR, start=[mpq(1, 10**30), 0, 0]),
        System([[0, 0]], start=[1, 2]),
    ],
)
def test_long_numbers_do_not_overflow(system):
    assert_agrees_with_reference(system, StepModel.of(system, step="constant"))


@pytest.mark.parametrize(("A", "worst"), [(XOR, 29), (WEDGE, 105949)])
def test_the_bound_is_attained(A, worst):
    problem = constant(System(A))
    assert method.bound(problem).norm_squared == method.witness(problem).norm_squared == worst


def test_known_values(known_values):
    cases = [case for case in known_values["small"] if "orbit_squared" in case]
    found = [method.bound(constant(System(case["instance"]["A"]))) for case in cases]
    assert cases
    assert [each.norm_squared for each in found] == [case["orbit_squared"] for case in cases]


def test_a_horizon_is_claimed_only_if_it_cut_the_search():
    cut, whole = (method.bound(constant(System(XOR), horizon=steps)) for steps in (2, 1000))
    assert (cut.evidence["horizon"], whole.evidence["horizon"]) == (2, None)
    assert "at most 2 steps" in cut.hypotheses
    assert cut.norm_squared < whole.norm_squared == 29


@pytest.mark.usefixtures("engine")
def test_one_state_past_the_limit_gives_a_witness_and_no_bound(monkeypatch):
    monkeypatch.setattr(orbit, "MAX_STATES", 657)
    assert method.bound(constant(System(WEDGE))).evidence["states"] == 657
    monkeypatch.setattr(orbit, "MAX_STATES", 656)
    problem = constant(System(WEDGE), budget=Budget(3))
    with pytest.raises(NotDecided, match="656 states"):
        method.bound(problem)
    assert 325**2 <= method.witness(problem).norm_squared <= 105949


def test_a_passed_deadline_gives_no_bound():
    with pytest.raises(NotDecided):
        method.bound(constant(System(XOR), budget=Budget(deadline=0)))


def test_other_steps_have_no_orbit():
    system = System(XOR)
    with pytest.raises(Inapplicable):
        method.bound(Problem(system, StepModel.of(system)))


def test_a_small_orbit_does_not_load_numba():
    script = (
        "import sys; from exactbound import StepModel, System"
        "\nfrom exactbound.support.budget import Budget"
        f"\nfrom exactbound.witness.orbit import search; system = System({XOR})"
        "\nassert search(system, StepModel.of(system, step='constant'), Budget()).complete"
        "\nassert 'numba' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
