"""Lemma 3.1(iv). κ(A) ≤ 2^D for rational rows of bit length D.

Multiply each row of an independent set B, of any size, by the product q of its denominators. The
Gram determinant N of the result is a positive integer, so vol(B)² = N/(Πq)² ≥ 4^(−D). The printed
proof looks at bases only, which is not enough; this one needs no such step.

Argued, not machine-checked: that N is an integer, and that Πq ≤ 2^D since a number is less than
2 to the power of its bit length.
"""

from sympy import Matrix, diag

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals

two_to_the_d = positives("T")
gap, more = nonnegatives("gap more")


def test_clearing_denominators():
    rows, (q1, q2) = Matrix(2, 3, reals("b:2:3")), positives("q1 q2")
    integers = diag(q1, q2) * rows
    assert equal((integers * integers.T).det(), (q1 * q2) ** 2 * (rows * rows.T).det())


def volume_is_large_enough(determinant):
    denominators = two_to_the_d / (1 + gap)
    return at_least(determinant / denominators**2, 1 / two_to_the_d**2)


def test_a_positive_integer_determinant():
    assert volume_is_large_enough(1 + more)


def test_false_variant_any_positive_determinant():
    assert not volume_is_large_enough(positives("N"))
