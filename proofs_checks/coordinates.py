"""Any point x, in coordinates fitted to a flat P and a unit row â outside it. Q is P + a.

The first axis is the direction of P nearest to â, and the second is the normal w of P within Q, so
â = (c, s). What is left of x in P has length `in_p`, and its part in Q⊥ has length `beyond`.
"""

from proofs_checks.algebra import angle, equal, reals

c, s = angle()
x1, x2, in_p, beyond = reals("x1 x2 in_p beyond")

whole = x1**2 + x2**2 + in_p**2 + beyond**2  # |x|²
on_a = (c * x1 + s * x2) ** 2  # |π_a x|²
on_p = x1**2 + in_p**2  # |π_P x|²
on_q = on_p + x2**2  # |π_Q x|²


def test_the_row_and_its_normal_span_the_first_two_axes():
    assert equal(on_a + (s * x1 - c * x2) ** 2, x1**2 + x2**2)
    assert not equal(on_a + (s * x1 + c * x2) ** 2, x1**2 + x2**2)
