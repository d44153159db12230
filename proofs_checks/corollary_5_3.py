"""Corollary 5.3. Under (4.2), C_{a⊥} ∩ C_a ∩ C_{Q⊥} ⊂ C_{P⊥}, for Q = P + a.

The multipliers 1 − s²/2, 2 − s²/2 and s²/2 prove it.

Argued, not machine-checked: the choice of coordinates; and the case P = ∅, where the first two
sets already lie in the unit ball, by Pythagoras.
"""

from proofs_checks.algebra import at_least, nonnegatives
from proofs_checks.coordinates import c, in_p, on_a, on_p, on_q, s, whole, x1, x2

r_a2, r_p2, spare = nonnegatives("r_a2 r_p2 spare")
MULTIPLIERS = 1 - s**2 / 2, 2 - s**2 / 2, s**2 / 2


def combined(*premises):
    return sum(multiplier * premise for multiplier, premise in zip(MULTIPLIERS, premises))


def test_the_multipliers_are_nonnegative():
    assert all(at_least(multiplier, 0) for multiplier in MULTIPLIERS)


def test_the_forms():
    squares = (2 * c * x1 + s * x2) ** 2 / 2, s**2 * x1**2 / 2, (1 + c**2) * in_p**2 / 2
    assert at_least(combined(whole - on_a, on_a, whole - on_q), whole - on_p, *squares)


def radii_suffice(factor):
    r_q2 = factor * (r_a2 + r_p2) / s**2 + spare
    return at_least(1 - r_p2, combined(1 - r_a2, r_a2, 1 - r_q2))


def test_the_radii():
    assert radii_suffice(4)


def test_false_variant_a_quarter_of_4_2():
    assert not radii_suffice(1)
