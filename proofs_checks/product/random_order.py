"""The inequalities behind `random`, for all values, with symbols put through the product's code.

Coq's `random_statement` assumes two facts of calculus, e^t − 1 ≤ t/N(t) and 1 − e^(−t) ≥ t/D(t),
where N falls and D rises. They are checked here for the N and D of the checker's own condition,
G·D(θK) ≤ K·N(θ·max g), and for those of the statement.
"""

from types import SimpleNamespace

import pytest
from sympy import Rational, exp, log, sqrt

from exactbound.bounds.orders import random_order as producer
from exactbound.checker.rules import random_order as checker
from proofs_checks.algebra import at_least, equal, nonnegatives, positives
from proofs_checks.product.breaking import rewrite

K, theta, U, smaller, more, logarithm, t = positives("K theta U smaller more logarithm t")
GAINS = {0: smaller + more, 1: smaller}
relaxation = 2 / (1 + positives("slower"))  # any λ in (0, 2)


def run_the_rule(monkeypatch, step):
    """The checker's condition on θ, its Q and its slack, with symbols for its numbers."""
    conditions = []
    monkeypatch.setattr(checker, "require", lambda condition, _: conditions.append(condition))
    instance = SimpleNamespace(step=step, step_bound=U, relaxation=relaxation)
    claim = SimpleNamespace(instance=instance, drop=K, rate=theta, _logarithm_up=lambda: logarithm)
    drift = checker.RandomOrder.drift(claim, GAINS, None)
    (condition,) = (each for each in conditions if getattr(each, "is_Relational", False))
    return condition, drift.region, drift.slack


def is_nonnegative_from_zero(f, derivatives):
    """By Taylor's theorem: f and its first derivatives are 0 at 0, and the next is nonnegative."""
    vanishes = all(f.diff(t, k).subs(t, 0) == 0 for k in range(derivatives))
    return vanishes and at_least(f.diff(t, derivatives).expand(), 0)


def bound_the_exponential(N, D):
    return (
        at_least(0, N.diff(t))
        and at_least(D.diff(t), 0)
        and is_nonnegative_from_zero(t - (exp(t) - 1) * N, 2)
        and is_nonnegative_from_zero((exp(t) - 1) * D - t * exp(t), 3)
    )


def condition_suffices(monkeypatch, step):
    condition, _, slack = run_the_rule(monkeypatch, step)
    largest = slack - logarithm / theta
    total = largest / max(GAINS.values()) * sum(GAINS.values())
    D = (condition.lts / total).subs(theta, t / K).simplify()
    N = (condition.gts / K).subs(theta, t / largest).simplify()
    return D.free_symbols == N.free_symbols == {t} and bound_the_exponential(N, D)


def test_the_facts_that_coq_assumes():
    assert bound_the_exponential(1 - t / 2, 1 + t / 2 + t**2 / 12)


@pytest.mark.parametrize("step", ["constant", "projection"])
def test_the_condition_on_the_rate(monkeypatch, step):
    assert condition_suffices(monkeypatch, step)


def test_constant_steps_outside_q_drop_by_k(monkeypatch):
    """A step adds exactly its gain less 2U·v, and outside Q the v sum to over the level."""
    _, region, slack = run_the_rule(monkeypatch, "constant")
    assert equal(2 * U * region.level, K)
    assert equal(slack - logarithm / theta, max(GAINS.values()))


def projections_drop_by_k(monkeypatch):
    """Outside Q the squared distances v² sum to over `length_squared`, so the u sum to over K."""
    _, region, slack = run_the_rule(monkeypatch, "projection")
    s, v = nonnegatives("s v")
    multiple = (slack - logarithm / theta) / max(GAINS.values())
    g, u = multiple * relaxation * s**2 / (2 - relaxation), K * v**2 / region.length_squared
    return at_least(g - u, relaxation * v * (2 * s - (2 - relaxation) * v))


def test_projections_outside_q_drop_by_k(monkeypatch):
    assert projections_drop_by_k(monkeypatch)


def rate_meets_the_condition(monkeypatch):
    """With its roundings, which lower θ, taken out."""
    condition, _, _ = run_the_rule(monkeypatch, "constant")
    monkeypatch.setattr(producer, "sqrt", lambda value, _: sqrt(value))
    monkeypatch.setattr(producer, "to_digits", lambda value, *_: value)
    rate = producer.largest_rate(sum(GAINS.values()), max(GAINS.values()), K)
    return equal(condition.lts.subs(theta, rate), condition.gts.subs(theta, rate))


def test_the_rate_that_certify_takes(monkeypatch):
    assert rate_meets_the_condition(monkeypatch)


@pytest.mark.parametrize("module", [producer, checker])
def test_the_logarithm_is_rounded_up(module):
    assert Rational(str(module.LN_2_UP)) > log(2)


@pytest.mark.parametrize(("right", "wrong"), [("t**2 / 12", "t**2 / 13"), ("largest / 2", "0")])
def test_a_broken_condition_fails(monkeypatch, right, wrong):
    rewrite(monkeypatch, checker.RandomOrder.drift, right, wrong)
    assert not condition_suffices(monkeypatch, "constant")


def test_a_broken_region_fails(monkeypatch):
    rewrite(monkeypatch, checker.RandomOrder.drift, "(2 * K /", "(K /")
    assert not projections_drop_by_k(monkeypatch)


def test_a_broken_rate_fails(monkeypatch):
    rewrite(monkeypatch, producer.largest_rate, "/ 12", "/ 13")
    assert not rate_meets_the_condition(monkeypatch)
