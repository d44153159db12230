"""The ladder theorem. Let every step on a land at â·x' ≤ u, let R = 0 on the zero flat, and let
R²_{F+a} ≥ (R_F² + 2ucR_F + u²)/s². Then V(x) = max over F of |π_{F⊥} x|² + R_F² never rises.

Let |â·y| ≤ u, and let F attain V(y) with a outside F. Its term is at least that of the zero flat,
so |π_F y| ≤ R_F. Then the normal w of F within F + a has |w·y| ≤ (u + cR_F)/s, so F + a attains
V(y) too, and that term is constant along a. This covers a landing in [0, u], and the projection of
x on a⊥. A landing below 0 lies between x and that projection, and V is convex.

Argued, not machine-checked: the choice of coordinates, the triangle inequality, the division into
cases, and that V is convex as a maximum of convex terms (for one term, see Lemma 5.4).
"""

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals
from proofs_checks.coordinates import c, on_p, on_q, s, whole, x1, x2


def test_where_each_kind_of_step_lands():
    beta, (U, length), (depth, less) = reals("beta"), positives("U l"), nonnegatives("d1 d2")
    height = beta - depth
    assert at_least(beta + U * length, height + U / (1 + less) * length)
    assert at_least(beta, height + (beta - height) / (1 + less))  # λ ≤ 1


def test_a_flat_that_attains_v_holds_little_of_y():
    R = nonnegatives("R")
    term_less_that_of_zero = (whole - on_p + R**2) - whole
    assert equal(term_less_that_of_zero, R**2 - on_p)


def test_the_terms_differ_by_the_normal_coordinate():
    assert equal((whole - on_p) - (whole - on_q), x2**2)
    assert equal(x2, ((c * x1 + s * x2) - c * x1) / s)


def the_next_flat_attains_v(cross_term):
    """|w·y| ≤ (|â·y| + c|x₁|)/s, where |â·y| ≤ u and |x₁| ≤ |π_F y| ≤ R."""
    height, along, d1, d2 = nonnegatives("height along d1 d2")
    u, R = height + d1, along + d2
    next_squared = (R**2 + cross_term * u * c * R + u**2) / s**2
    return at_least(next_squared - R**2, ((height + c * along) / s) ** 2)


def test_the_rung():
    assert the_next_flat_attains_v(2)


def test_false_variant_half_the_cross_term():
    assert not the_next_flat_attains_v(1)
