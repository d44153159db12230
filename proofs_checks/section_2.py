"""(2.1) and (2.2), corrected. In the plane, let θ be the least angle between rows that are not
parallel. Then no point of the unit disc lies outside two strips of half-width cos(θ/2), and a step
of length up to sin(θ/2) on a violated row stays in the body.

Argued, not machine-checked: the choice of coordinates; that a wider angle only helps; and that
(2.2) follows from (2.1) as Lemma 5.4 follows from Corollary 5.3.
"""

from sympy import Matrix

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals, square

x = Matrix(reals("x1 x2"))
excess = nonnegatives("excess")
# Any θ ≤ π/2 has cos(θ/2) ≥ sin(θ/2). Both are written up to the common factor `scale`.
sine = positives("sine")
cosine = sine + excess
scale = sine**2 + cosine**2


def strips_do_not_overlap(half_width_squared):
    """With the first axis between the two normals, both squared distances cannot pass r²."""
    distances = [Matrix([cosine, sign * sine]).dot(x) ** 2 / scale for sign in (1, -1)]
    rest = 2 * excess * (2 * sine + excess) * x[1] ** 2 / scale
    return at_least(2 * half_width_squared * square(x), sum(distances), rest)


def test_no_point_is_outside_two_strips():
    assert strips_do_not_overlap(cosine**2 / scale)


def test_the_flat_face_reaches_sin_of_the_half_angle():
    assert equal(1 - cosine**2 / scale, sine**2 / scale)


def test_false_variant_half_of_the_cosine():
    assert not strips_do_not_overlap(((cosine**2 - sine**2) / scale / 2) ** 2)
