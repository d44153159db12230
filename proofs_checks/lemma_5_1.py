"""Lemma 5.1. Under (4.2), |π_a x| ≤ r_a and |π_P x| ≤ r_P give |π_Q x|² ≤ r_Q²/2, for Q = P + a.

The multiplier 2/s² on each premise proves it.

Argued, not machine-checked: the choice of coordinates.
"""

from proofs_checks.algebra import at_least, nonnegatives
from proofs_checks.coordinates import c, in_p, on_a, on_p, on_q, s, x1, x2

r_a2, r_p2, spare = nonnegatives("r_a2 r_p2 spare")


def dominates(multiplier):
    squares = (2 * c * x1 + s * x2) ** 2 / s**2, x1**2, (1 + c**2) * in_p**2 / s**2
    return at_least(multiplier * (on_a + on_p), on_q, *squares)


def test_the_forms():
    assert dominates(2 / s**2)


def test_the_radii():
    r_q2 = 4 * (r_a2 + r_p2) / s**2 + spare
    assert at_least(r_q2 / 2, 2 / s**2 * (r_a2 + r_p2))


def test_false_variant_a_multiplier_blind_to_the_angle():
    assert not dominates(2)
