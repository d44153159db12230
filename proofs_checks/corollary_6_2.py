"""Corollary 6.2, from the corrected Theorem 6.1. |x_i| ≤ 2·max(|x₀|, U·(2^((n+2)D + 3n/2) + 2^D)).

Put T = 2^D. Then max|a| ≤ T and κ(A) ≤ T, so κ(Â) ≤ T·T^m ≤ T^(n+1) by Lemma 3.1(iii).

Argued, not machine-checked: that |a| ≤ Σ|a_j| ≤ T, and that max|a|^m ≤ T^n as m ≤ n and T ≥ 1.
"""

from proofs_checks.algebra import at_least, nonnegatives, positives

U, T, T_to_the_n, power = positives("U T T_to_the_n power")  # power is 2^(3n/2)
d1, d2, d3 = nonnegatives("d1 d2 d3")


def covers_the_theorem(leading):
    longest, kappa, longest_to_the_m = T / (1 + d1), T / (1 + d2), T_to_the_n / (1 + d3)
    theorem = U * longest * (kappa * longest_to_the_m * power + 1)
    return at_least(U * (leading * power + T), theorem)


def test_the_corollary():
    assert covers_the_theorem(T_to_the_n * T**2)


def test_false_variant_with_n_plus_one():
    assert not covers_the_theorem(T_to_the_n * T)
