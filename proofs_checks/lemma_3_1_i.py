"""Lemma 3.1(i). κ does not depend on the order of the rows.

With B = QR, (det R)² = det(BᵀB), and a permutation changes neither the set of subsets nor that
determinant.

Argued, not machine-checked: that what is shown here for three vectors holds for any number, by
the product rule for determinants.
"""

from itertools import permutations

from sympy import Matrix

from proofs_checks.algebra import equal, positives, reals

r11, r22, r33 = positives("r11 r22 r33")
r12, r13, r23 = reals("r12 r13 r23")
R = Matrix([[r11, r12, r13], [0, r22, r23], [0, 0, r33]])  # any B, in the coordinates of Q


def has_the_volume_of_r(columns):
    B = R[:, list(columns)]
    return equal((B.T * B).det(), (r11 * r22 * r33) ** 2)


def test_every_order_has_the_same_volume():
    assert all(has_the_volume_of_r(order) for order in permutations(range(3)))


def test_false_variant_a_subset_has_it_too():
    assert not has_the_volume_of_r([1, 2])
