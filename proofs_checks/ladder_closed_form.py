"""The ladder's two closed forms.

For m ≥ 2 and λ ≤ 1: R_top² ≤ (m/(m−1))^(m−1)·Σu²·κ̂², over the m largest overshoots u.

Along a chain, build a point y with |y| = R, and unit vectors e with e·y = u: each new e is −c·y/R
plus s times a new axis, and y gains (u + cR)/s on that axis. The e form a triangular matrix E with
the sines on its diagonal. So R² = uᵀG⁻¹u, where G = EEᵀ has trace m and determinant vol(B̂)². By
AM–GM the m − 1 largest eigenvalues of G have a product of at most (m/(m−1))^(m−1), which bounds
the least from below.

For any rank, with u = u₀ + qR: R_top ≤ κ̂·max u₀·Σ_{j<m} (1 + q)^j, since R' ≤ (R + u)/s.

Argued, not machine-checked: both inductions along the chain; uᵀG⁻¹u ≤ |u|² over the least
eigenvalue; and AM–GM beyond the ranks shown here.
"""

from itertools import accumulate
from math import prod

import pytest
from sympy import Matrix, Rational

from proofs_checks.algebra import angle, at_least, equal, nonnegatives, square

c, s = angle()
R, u, q, total, gap = nonnegatives("R u q_ total gap")
rung = (R**2 + 2 * u * c * R + u**2) / s**2


def test_one_link_of_the_chain():
    e, y = (
        Matrix([-c, s]),
        Matrix([R, (u + c * R) / s]),
    )  # on the old y's direction and the new axis
    assert equal(square(e), 1)
    assert equal(e.dot(y), u)
    assert equal(square(y), rung)


def bounds_the_product(m, mean):
    """The m − 1 largest eigenvalues, in order, each written as the last plus a gap."""
    eigenvalues = list(accumulate(nonnegatives(f"gap:{m - 1}")))
    trace = sum(eigenvalues) + nonnegatives("least")
    return at_least(((mean * trace / m) ** (m - 1)).expand(), prod(eigenvalues).expand())


@pytest.mark.parametrize("m", [2, 3, 4, 5])
def test_am_gm(m):
    assert bounds_the_product(m, Rational(m, m - 1))


def test_a_rung_is_at_most_the_plain_sum_over_the_sine():
    assert at_least(((R + u) / s) ** 2, rung)


def test_the_step_of_the_second_induction():
    volume = 1 / (1 + gap)  # the product of the sines so far
    before = u * total / volume
    assert at_least(u * ((1 + q) * total + 1) / (volume * s), (before + u + q * before) / s)


def test_false_variant_without_the_constant():
    assert not bounds_the_product(3, 1)
