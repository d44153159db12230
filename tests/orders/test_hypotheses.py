"""Each figure that `certify` gives comes with the hypotheses under which it was proved."""

from dataclasses import replace

import numpy as np
from gmpy2 import mpq

from exactbound import System, certify
from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.guarantees import Guarantee
from exactbound.steps import StepModel
from exactbound.support.budget import Budget

TRIANGLE = [[16, 0], [0, 16], [-16, -16]]


def test_a_guarantee_lasts_no_longer_than_its_bound():
    assert {each.horizon for each in certify(TRIANGLE, horizon=0).guarantees} == {0}


def test_bits_for_ever_do_not_come_from_ranges_for_a_few_updates():
    system = System(TRIANGLE)
    model = StepModel.of(system, step="constant")
    problem = Problem(system, model, horizon=3, order="epochs")
    lasting = Bound("epochs", "", mpq(40**2))
    brief = Bound("orbit", "", mpq(42**2), ranges=((mpq(-30), mpq(30)),) * 2, horizon=3)
    found = Guarantee.of(problem, [lasting, brief])
    assert (found.horizon, found.weight_bits) == (None, 7)
    assert Guarantee.of(replace(problem, order="any"), [lasting, brief]).weight_bits == 6


def test_the_line_for_random_runs_is_no_worse_than_their_own_answer():
    rng = np.random.default_rng(0)
    X, y = rng.integers(10**9, 2 * 10**9, (12, 2)), np.arange(12) % 2
    assert certify(X, y).orders["random"] == certify(X, y, order="random").bound


def test_the_bound_for_all_classes_keeps_any_one_class_s_chance_of_failure():
    # Class 0 is barely separable, so its bound is sure and is the largest.
    X = [[1000 + i % 2, i % 7] for i in range(2)] + [[1002 + i, i % 7] for i in range(120)]
    y = [0, 0] + [1 + i % 2 for i in range(120)]
    result = certify(np.array(X) - [900, 0], y, order="random")
    sure = result.classes["0"].bound
    assert sure.failure_probability is None
    assert result.bound.norm_squared == sure.norm_squared
    assert result.bound.failure_probability == result.classes["1"].bound.failure_probability > 0
    assert "probability" in str(result.bound)


def test_a_witness_says_that_its_steps_may_be_smaller():
    assert "of size up to 1," in str(certify([[1], [-1]], tight=True))
    assert "up to" not in str(certify([[1], [-1]], tight=True, step="constant"))


def test_a_class_gets_the_same_answer_among_many_as_alone(monkeypatch):
    monkeypatch.setattr(Budget, "of", lambda _limit: Budget(seconds=0.3))
    X, y = np.random.default_rng(0).integers(-9, 9, (80, 3)), np.arange(80) % 20
    alone = certify(X, y, positive=0, order="epochs").bound
    assert alone.method == "epochs"
    assert certify(X, y, order="epochs").classes["0"].bound == alone
