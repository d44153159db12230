"""Lemma 3.1(ii). For unit rows B = (B₁, B₂), and F an orthonormal basis of span(B₁),
vol(B₂) ≥ vol(F, B₂) ≥ vol(B). So the least volume of *unit* rows is that of a basis.

A volume is a product of heights. Each height of B₂ is at least what it is above span(B₁) too, and
each height of B₁ is at most the length of its row, which is 1.

Argued, not machine-checked: that a volume is the product of its heights (see Lemma 3.1(i)), and
that any independent set extends to a basis.
"""

from proofs_checks.algebra import at_least, nonnegatives, positives, reals

height, rest = positives("height rest")
along = reals("along")  # the length of the part that a larger span takes away


def test_a_height_over_a_smaller_span_is_no_less():
    assert at_least((height**2 + along**2) * rest, height**2 * rest)


def one_more_row_lowers_the_volume(length_squared):
    share = height**2 / (height**2 + along**2)
    return at_least(rest, rest * share * length_squared)


def test_one_more_unit_row_lowers_the_volume():
    assert one_more_row_lowers_the_volume(1)


def test_false_variant_as_printed_for_rows_of_any_length():
    assert not one_more_row_lowers_the_volume(1 + nonnegatives("more"))
