from random import Random

import pytest
import sympy
from flint import fmpz_mat

from exactbound.feasibility import equations
from exactbound.matrix import integer_matrix, lifting
from exactbound.support.budget import Budget, Work
from tests.feasibility.reference import inner


def test_sparse_systems_are_solved_or_found_singular(monkeypatch):
    monkeypatch.setattr(equations, "SMALL", 0)
    random, solved = Random(1), 0
    for _ in range(300):
        size = random.randint(1, 7)
        rows = [random.choices([0, 0, 0, 0, 1, -2, 3], k=size) for _ in range(size)]
        b = [random.randint(-5, 5) for _ in rows]
        if sympy.Matrix(rows).to_DM().det():
            x, solved = equations.solve(integer_matrix(rows), b, Work(Budget())), solved + 1
            assert [inner(row, x) for row in rows] == b
        else:
            with pytest.raises(ZeroDivisionError):
                equations.solve(integer_matrix(rows), b, Work(Budget()))
    assert solved > 50


def test_a_sparse_core_is_eliminated():
    random, size = Random(2), 150
    rows = [[0] * size for _ in range(size)]
    for i, row in enumerate(rows):
        for j in (i, (i + 1) % size, *random.sample(range(size), 2)):
            row[j] = random.randint(1, 9)
    x = equations.solve(integer_matrix(rows), range(size), Work(Budget()))
    assert [sum(a * x[j] for j, a in enumerate(row) if a) for row in rows] == list(range(size))


def test_lifting_agrees_with_flint_and_passes_over_an_unlucky_prime(monkeypatch):
    monkeypatch.setattr(lifting, "SLICE_SECONDS", 0)
    random, solved = Random(3), 0
    for _ in range(200):
        size, top = random.randint(1, 5), random.choice([1, 9, 10**40])
        rows, right = (
            [[random.randint(-top, top) for _ in range(width)] for _ in range(size)]
            for width in (size, 2)
        )
        given = integer_matrix(rows), fmpz_mat(right), Work(Budget()), (2, *lifting.PRIMES)
        if fmpz_mat(rows).det():
            (entries, denominator), solved = lifting.solve_dense(*given), solved + 1
            assert fmpz_mat(rows) * fmpz_mat(size, 2, entries) == fmpz_mat(right) * denominator
            assert denominator > 0
        else:
            with pytest.raises(ZeroDivisionError):
                lifting.solve_dense(*given)
    assert 100 < solved < 200


def test_scales_of_rows_and_columns_cost_nothing():
    random, size = Random(4), 25
    scales = [2 ** random.randrange(3000) for _ in range(2 * size)]
    rows = [[random.randint(1, 9) * r * c for c in scales[size:]] for r in scales[:size]]
    x = equations.solve(integer_matrix(rows), range(size), Work(Budget(0.01)))
    assert [sum(a * entry for a, entry in zip(row, x)) for row in rows] == list(range(size))
