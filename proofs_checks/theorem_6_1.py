"""(6.1) and Theorem 6.1, corrected. |x_i| ≤ 2·max(|x₀|, L·(κ(Â)·2^(3n/2) + 1)), with L = U·max|a|.

Let Λ_s = L/min r_a and Λ_l = Λ_s + L/min r_{P⊥}. If ξ(x) ≥ Λ_s, the step divided by ξ(x) has length
at most r_a, so by Lemma 5.4 the gauge does not rise. Otherwise the triangle inequality keeps it
within Λ_l. Hence |x_i| ≤ ξ(x_i) ≤ max(ξ(x₀), Λ_l), and Lemma 4.3 bounds both.

Argued, not machine-checked: that ξ is a norm with |x| ≤ ξ(x) ≤ |x|/min r_{P⊥}; the induction.
"""

from proofs_checks.algebra import at_least, nonnegatives, positives

L, r_a, r_perp, kappa, power = positives("L r_a r_perp kappa power")  # power is 2^(3n/2)
d1, d2, d3 = nonnegatives("d1 d2 d3")
step = L / (1 + d1)


def test_from_the_small_level_upward_the_scaled_step_is_short():
    gauge = L / r_a + d2
    assert at_least(r_a, step / gauge)


def test_below_it_the_step_stays_within_the_large_level():
    gauge = L / r_a - d2
    assert at_least(L / r_a + L / r_perp, gauge + step / r_perp)


def bounds_the_large_level(claimed_kappa):
    least_r_a, least_r_perp = (1 + d2) / (2 * kappa * power), (1 + d3) / 2  # Lemma 4.3
    return at_least(2 * L * (claimed_kappa * power + 1), L / least_r_a + L / least_r_perp)


def test_the_corrected_bound():
    assert bounds_the_large_level(kappa)


def test_false_variant_as_printed_with_a_factor_that_may_be_below_kappa_of_the_unit_rows():
    assert not bounds_the_large_level(kappa / (1 + d1))
