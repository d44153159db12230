"""Lemma 5.2. If r_P² < r_Q²/2, then |π_Q x|² ≤ r_Q²/2 and |π_{Q⊥} x| ≤ r_{Q⊥} give
|π_{P⊥} x| ≤ r_{P⊥}.

The multiplier 1 on each premise proves it.

Argued, not machine-checked: Pythagoras, |x|² = |π_F x|² + |π_{F⊥} x|² for F = P and F = Q.
"""

from proofs_checks.algebra import at_least, nonnegatives

on_p, r_p2, spare, d1, d2 = nonnegatives("on_p r_p2 spare d1 d2")


def lies_in_the_cut_of_p(r_q2):
    on_q, off_q = r_q2 / 2 - d1, 1 - r_q2 - d2
    return at_least(1 - r_p2, on_q + off_q - on_p)


def test_the_inclusion():
    assert lies_in_the_cut_of_p(2 * r_p2 + spare)


def test_false_variant_r_p_merely_below_r_q():
    assert not lies_in_the_cut_of_p(r_p2 + spare)
