"""Lemma 5.4. If x is in C, so is its projection on a⊥; and if â·x ≤ 0, so is x + ηâ for η ≤ r_a.

A move along a keeps the cut of every flat that holds a, and so those of a and of P + a. Where the
move ends with |â·x'| ≤ r_a, Corollary 5.3 then gives the cut of P. The projection ends at 0, and a
step never ends above r_a. If it ends below 0, it ends between x and the projection, and each cut
is convex.

Argued, not machine-checked: that π_{F⊥} a = 0 when F holds a, and the division into cases.
"""

from sympy import Matrix

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals, square

eta, depth, spare = nonnegatives("eta depth spare")
short = positives("short")
x, y = Matrix(reals("x1:4")), Matrix(reals("y1:4"))


def test_the_projection_lands_on_the_hyperplane():
    a = Matrix(reals("a1:4"))
    assert equal(a.dot(x - a.dot(x) / square(a) * a), 0)


def lands_at_most_at_r_a(height):
    r_a = eta + spare
    return at_least(r_a, height + eta)


def test_a_step_on_a_violated_row_lands_at_most_at_r_a():
    assert lands_at_most_at_r_a(-depth)


def test_a_step_that_falls_short_is_a_convex_combination():
    height = -(eta + short)
    weight = eta / (eta + short)  # on the projection, whose height is 0
    assert equal((1 - weight) * height, height + eta)
    assert at_least(weight, 0)
    assert at_least(1, weight)


def test_a_cut_is_convex():
    t = eta / (eta + short)
    gap = t * short / (eta + short) * square(x - y)
    assert at_least((1 - t) * square(x) + t * square(y), square((1 - t) * x + t * y), gap)


def test_false_variant_a_step_on_a_satisfied_row():
    assert not lands_at_most_at_r_a(depth)
