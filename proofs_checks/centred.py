"""The centred ladder. With the centre at the origin, let each step on a land at â·y ≤ u, where u
may be negative. Let R = 0 on the empty set, and where e = u + cR_B is positive let B + a have
R² ≥ R_B² + e²/s². Then V(x) = max over B of |π_{B⊥} x|² + R_B² never rises.

Let B attain V(y), so that |π_B y| ≤ R_B, and let w be the normal of B within B + a. Then
s·(w·y) ≤ e. If w·y ≤ 0, the term of B did not rise. Otherwise e > 0, and the term of B + a, which
is constant along a, attains V(y) too.

Argued, not machine-checked: the choice of coordinates, the division into cases, and the triangle
inequality |x| ≤ |z| + |x − z|. That |π_B y| ≤ R_B is checked with the ladder.
"""

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals
from proofs_checks.coordinates import c, on_p, on_q, s, whole, x1, x2

eta = nonnegatives("eta")


def before_the_step(term):
    return term.subs({x1: x1 - eta * c, x2: x2 - eta * s}, simultaneous=True)


def test_the_normal_coordinate_is_at_most_the_excess():
    """Here x₁ ≥ −R and â·y ≤ u, for u of either sign."""
    R, d1, d2 = nonnegatives("R d1 d2")
    u = c * (d1 - R) + s * x2 + d2
    assert at_least(u + c * R, s * x2)
    assert not at_least(u, s * x2)  # a negative overshoot alone does not end a chain


def test_a_term_does_not_rise_on_the_way_to_its_flat():
    term, short = whole - on_p, nonnegatives("short")
    assert at_least(before_the_step(term).subs(x2, -short), term.subs(x2, -short))
    assert not at_least(before_the_step(term).subs(x2, short), term.subs(x2, short))


def test_past_its_flat_the_next_term_is_no_smaller():
    past, (room, R) = positives("past"), nonnegatives("room R")
    excess = s * past + room

    def gain(rung):
        return ((whole - on_q + rung) - (whole - on_p + R**2)).expand().subs(x2, past)

    assert at_least(gain(R**2 + excess**2 / s**2), 0)
    assert not at_least(gain(R**2 + excess**2), 0)


def test_the_next_term_is_constant_along_the_row():
    assert equal(before_the_step(whole - on_q), whole - on_q)


def test_the_rung_in_gram_determinants():
    """With d and D the determinants of B and B + a, and h = u·|a|, as the code computes it."""
    (d, length, R), u = positives("d l R"), reals("u")
    D = d * (s * length) ** 2
    assert equal((length**2 * d - D) * R**2 / d, (c * length * R) ** 2)
    assert equal((u * length + c * length * R) ** 2 * d / D, (u + c * R) ** 2 / s**2)
