"""Fejér's bound. No step moves away from a centre z, so |x_i| ≤ |z| + |x₀ − z|.

For η ≤ U the centre needs a·z ≥ b + U|a|²/2 on every row. For projections with λ ≤ 2 it needs only
a·z ≥ b.

Argued, not machine-checked: the induction, and the triangle inequality.
"""

from sympy import Matrix

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals, square

eta, depth, spare, less = nonnegatives("eta depth spare less")
b, length2 = reals("b"), positives("length2")


def change(size, at_x, at_z, norm_squared=length2):
    """|x + ηa − z|² − |x − z|², from a·x and a·z."""
    return 2 * size * (at_x - at_z) + size**2 * norm_squared


def test_the_change_in_distance():
    x, z, a = (Matrix(reals(f"{name}1:4")) for name in "xza")
    assert equal(
        square(x + eta * a - z) - square(x - z), change(eta, a.dot(x), a.dot(z), square(a))
    )


def test_bounded_steps():
    U = eta + less
    assert at_least(0, change(eta, b - depth, b + U * length2 / 2 + spare))


def projections_approach(largest):
    return at_least(0, change(largest / (1 + less) * depth / length2, b - depth, b + spare))


def test_projections():
    assert projections_approach(2)


def test_false_variant_relaxation_up_to_three():
    assert not projections_approach(3)
