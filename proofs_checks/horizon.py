"""The horizon bound. After T steps with η ≤ U, |x|² ≤ |x₀|² + T·max(0, max of 2Ub + U²|a|²).

A step adds 2η·a·x + η²|a|² ≤ 2ηb + η²|a|² to |x|². That is convex in η, so it is at most η/U times
its value at U.

Argued, not machine-checked: the sum over the steps.
"""

from proofs_checks.algebra import at_least, nonnegatives, positives, reals

eta, length2 = positives("eta length2")
depth, less = nonnegatives("depth less")
b, U = reals("b"), eta + less


def bounds_a_step(full):
    return at_least(eta / U * full, 2 * eta * (b - depth) + eta**2 * length2)


def test_one_step():
    assert bounds_a_step(2 * U * b + U**2 * length2)


def test_false_variant_without_b():
    assert not bounds_a_step(U**2 * length2)
