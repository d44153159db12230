"""(7.2), corrected. |x_i| ≤ 2·max(|(x₀, 1)|, 1 + max(U, 1)·(2^((n+3)D + 3(n+1)/2) + 2^D)).

Put T = 2^D, where D counts A and b. Ã has a larger bit length, but no other denominators, so the
proof of Lemma 3.1(iv) still gives κ(Ã) ≤ T; and max|ã| ≤ T. The rank of Ã is at most n + 1, so
κ̃ ≤ T·T^(n+1), which goes into the corrected (7.1).

Argued, not machine-checked: those two bounds by T, and that max|ã|^rank ≤ T^(n+1).
"""

from proofs_checks.algebra import at_least, nonnegatives, positives

U, T, T_to_the_n, power = positives("U T T_to_the_n power")  # power is 2^(3(n+1)/2)
d1, d2, d3, d4 = nonnegatives("d1:5")
W = U + d4  # max(U, 1)


def covers_7_1(size):
    longest, kappa = T / (1 + d1), T / (1 + d2)
    unit_kappa = kappa * T_to_the_n * T / (1 + d3)
    corrected = 1 + W * longest * (unit_kappa * power + 1)
    return at_least(1 + size * (T_to_the_n * T**3 * power + T), corrected)


def test_the_corrected_bound():
    assert covers_7_1(W)


def test_false_variant_as_printed_with_u():
    assert not covers_7_1(U)
