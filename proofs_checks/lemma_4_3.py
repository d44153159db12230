"""Lemma 4.3. (i) Every r_{P⊥} ≥ 1/2. (ii) Every r_a² ≥ 2^(−(3n+2))/κ(Â)².

Each radius comes from r² = 1/4 at the top through j ≤ n factors s²/8. The product of those s² is
vol(F, B₂)² of Lemma 3.1(ii), which is at least κ(Â)⁻².

Argued, not machine-checked: that every radius below the top is lowered at least once, and so is
such a product; the induction over the passes.
"""

from sympy import Rational

from proofs_checks.algebra import angle, at_least, nonnegatives, positives

_, s = angle()
gap, spare = nonnegatives("gap spare")
kappa, eight_to_the_j = positives("kappa E")
radius_squared = Rational(1, 4) / (1 + gap)


def test_a_pass_keeps_radii_at_most_a_half():
    assert at_least(Rational(1, 4), radius_squared * s**2 / 8)


def test_part_i():
    assert at_least(1 - radius_squared, Rational(1, 4))


def part_ii_holds(constant):
    volume, eight_to_the_n = (1 + spare) / kappa, eight_to_the_j * (1 + gap)
    return at_least(volume**2 / (4 * eight_to_the_j), 1 / (constant * eight_to_the_n * kappa**2))


def test_part_ii():
    assert part_ii_holds(4)


def test_false_variant_without_the_first_half():
    assert not part_ii_holds(1)
