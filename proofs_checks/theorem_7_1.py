"""(7.3) to (7.6), and (7.1) corrected. With W = max(U, 1) and L = W·max|ã|,
|x_i| ≤ 2·max(|(x₀, 1)|, 1 + L·(κ̃·2^(3(n+1)/2) + 1)), where κ̃ is κ of the unit rows of Ã.

A step is three moves on (x, 1): along ã = (a, −b), which is (7.3); the projection on the added
row's hyperplane; and a step of size 1 on that row, which is why W cannot be U. From Λ_s upward,
Lemma 5.4 shows that the last two do not raise the gauge (7.4). Below Λ_s the last adds at most
ξ(0, 1) ≤ 2 (7.5). Together they give (7.6).

Argued, not machine-checked: (7.3), which is (6.1) for Ã; the division into cases; the induction.
"""

from sympy import Matrix

from proofs_checks.algebra import at_least, equal, nonnegatives, positives, reals

r_a, r_perp, kappa, power, U = positives("r_a r_perp kappa power U")  # power is 2^(3(n+1)/2)
d1, d2, d3, d4 = nonnegatives("d1:5")
longest = 1 + d1  # the added row has length 1


def test_the_three_moves_make_one_step():
    (x, a, b, eta), added = reals("x a b eta"), Matrix([0, 1])
    row, point = Matrix([a, -b]), Matrix([x, 1])
    assert equal(row.dot(point), a * x - b)
    lifted = point + eta * row
    reset = lifted - added.dot(lifted) * added + added
    assert all(map(equal, reset, [x + eta * a, 1]))


def reset_is_a_short_step(size):
    gauge = size * longest / r_a + d2
    return at_least(r_a, 1 / gauge)


def test_7_4():
    assert reset_is_a_short_step(1 + d3)


def test_7_5():
    small, unit = U / r_a, 2 / (1 + d3)
    assert at_least(small + U / r_perp + 2, (small - d2) + unit)


def test_the_corrected_bound():
    L = (1 + d4) * longest
    least_r_a, least_r_perp = (1 + d2) / (2 * kappa * power), (1 + d3) / 2  # Lemma 4.3
    assert at_least(2 * (1 + L * (kappa * power + 1)), L / least_r_a + L / least_r_perp + 2)


def test_false_variant_as_printed_with_any_positive_u():
    assert not reset_is_a_short_step(U)
