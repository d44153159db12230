"""Lemma 4.2. The radii of Algorithm 4.1 are positive, and r_Q² ≥ 4(r_a² + r_P²)/s² for Q = P + a.

Step S1 leaves each of r_a² and r_P² at most r_Q²·s²/8.

Argued, not machine-checked: that r_Q is final before the pass that uses it, and that later passes
only lower r_a and r_P, each time to a positive value.
"""

from proofs_checks.algebra import angle, at_least, nonnegatives, positives

r_q = positives("r_q")
_, s = angle()


def satisfies_4_2(divisor):
    r_a2, r_p2 = (r_q**2 * s**2 / divisor / (1 + later) for later in nonnegatives("d1 d2"))
    return r_a2.is_positive and at_least(r_q**2, 4 * (r_a2 + r_p2) / s**2)


def test_step_s1_gives_4_2():
    assert satisfies_4_2(8)


def test_false_variant_dividing_by_seven():
    assert not satisfies_4_2(7)
