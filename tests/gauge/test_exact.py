import random

import pytest
import sympy
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import dot
from exactbound.exact.projectors import axes, normal, projector, rejected, residual
from exactbound.exact.roots import RootSum
from exactbound.exact.semidefinite import is_semidefinite
from exactbound.exact.symbolic import square_root
from tests.gauge import reference


def test_the_semidefinite_test_agrees_with_principal_minors():
    rng, verdicts = random.Random(1), []
    for _ in range(300):
        size = rng.randint(1, 4)
        factor = [[rng.randint(-2, 2) for _ in range(2)] for _ in range(size)]
        matrix = [[int(dot(u, v)) * 10**30 for v in factor] for u in factor]
        i, j = rng.randrange(size), rng.randrange(size)
        matrix[i][j] = matrix[j][i] = matrix[i][j] + rng.choice([0, 10**30, -1])
        verdicts.append(is_semidefinite(fmpz_mat(matrix)))
        assert verdicts[-1] == reference.semidefinite(matrix), matrix
    assert 50 < sum(verdicts) < 250


def test_projectors():
    basis = [(1, 1, 0), rejected((1, 0, 2), (1, 1, 0))]
    assert projector(basis, axes(3)) == (fmpz_mat([[5, 4, 2], [4, 5, -2], [2, -2, 8]]), 9)
    assert residual(basis, (2, 1, 2)) == (0, 0, 0)
    assert normal(basis, 3) == (4, -4, -2)
    assert normal(axes(2), 2) == (0, 0)


@pytest.mark.parametrize("square", [mpq(0), mpq(9, 4), mpq(8, 3), mpq(7**9001 + 2, 3**5001)])
def test_a_square_root_squares_back(square):
    back = square_root(square) ** 2
    assert back.is_Rational
    assert mpq(back.p, back.q) == square


def test_a_sum_of_roots_is_compared_exactly():
    total, tiny = RootSum((mpq(2), mpq(8), mpq(0))), mpq(1, 10**200)
    assert [total.compare(18 + shift) for shift in (-tiny, 0, tiny)] == [1, 0, -1]
    assert total.compare(mpq(0)) == 1
    assert RootSum((mpq(0),)).compare(mpq(0)) == 0
    assert total.expression == 3 * sympy.sqrt(2)
    assert total._repr_latex_() == r"$$3 \sqrt{2}$$"
