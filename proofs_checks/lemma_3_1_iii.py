"""Lemma 3.1(iii), corrected. κ(Â) ≤ κ(A)·max|a|^m.

Some basis B attains κ(Â), by part (ii). Then vol(B̂) = vol(B)/Π|b| ≥ κ(A)⁻¹/max|a|^m.

Argued, not machine-checked: that what is shown here for m = 3 holds for any m.
"""

from math import prod

from sympy import Matrix, diag

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals

kappa, extreme = positives("kappa extreme")
gaps, spare = nonnegatives("g1:4"), nonnegatives("spare")


def test_scaling_a_row_scales_the_volume():
    gram, lengths = Matrix(3, 3, reals("g:3:3")), positives("l1:4")
    scaled = diag(*lengths) * gram * diag(*lengths)
    assert equal(scaled.det(), prod(lengths) ** 2 * gram.det())


def bounds_the_unit_kappa(lengths):
    volume = (1 + spare) / kappa
    return at_least(kappa * extreme**3, prod(lengths) / volume)


def test_with_the_longest_row():
    assert bounds_the_unit_kappa([extreme / (1 + gap) for gap in gaps])


def test_false_variant_with_the_shortest_row():
    assert not bounds_the_unit_kappa([extreme * (1 + gap) for gap in gaps])
