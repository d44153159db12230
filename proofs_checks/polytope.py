"""The rule for invariant pieces. Let π project on a side's wall a·x = b. If π keeps the violated
part of a piece P inside P, and z and z + Ua are in the next piece for each z of P on the wall, then
no run leaves the pieces, or the hull of x₀ and those z and z + Ua.

A step from x ends on the segment from x to π(x), or on that from π(x) to π(x) + Ua. The first
condition holds if no facet that faces a has a point with a·x < b.

Argued, not machine-checked: the induction, that a convex set holds the segment between two of its
points, and the enumeration of vertices (see `exactbound.polytope.vertices`).
"""

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals

# Along the line x + ηa: |a|² is `length`, and the side is violated by `depth` = b − a·x.
(U, length), (depth, less) = positives("U l"), nonnegatives("depth less")
to_wall = depth / length


def test_the_projection_is_on_the_wall():
    b = reals("b")
    assert equal((b - depth) + to_wall * length, b)


def test_a_step_ends_at_most_u_past_the_wall():
    assert at_least(to_wall + U, U / (1 + less))


def test_a_short_projection_does_not_pass_the_wall():
    assert at_least(to_wall, to_wall / (1 + less))
    assert not at_least(to_wall, to_wall * (1 + less))  # false for λ > 1


def test_a_slide_leaves_only_by_a_facet_that_faces_it():
    """The slack of a facet with v·a = −`away` ≤ 0 stays nonnegative along x + ηa."""
    slack, away, eta = nonnegatives("slack away eta")
    assert at_least(slack + eta * away, 0)
    assert not at_least(slack - eta * away, 0)


def test_the_norm_is_greatest_at_an_end_of_a_segment():
    """Coordinate by coordinate, at the point that divides it as p to q."""
    (x, y), (p, q) = reals("x y"), positives("p q")
    mean_square, between = (q * x**2 + p * y**2) / (p + q), (q * x + p * y) / (p + q)
    assert at_least(mean_square, between**2, p * q * (x - y) ** 2 / (p + q) ** 2)
