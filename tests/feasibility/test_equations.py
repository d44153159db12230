from random import Random

import pytest
import sympy

from exactbound.feasibility import equations
from exactbound.support.budget import Budget, Work
from tests.feasibility.reference import inner


def test_sparse_systems_are_solved_or_found_singular(monkeypatch):
    monkeypatch.setattr(equations, "SMALL", 0)
    random, solved = Random(1), 0
    for _ in range(300):
        size = random.randint(1, 6)
        rows = [random.choices([0, 0, 0, 0, 1, -2, 3], k=size) for _ in range(size)]
        b = [random.randint(-5, 5) for _ in rows]
        if sympy.Matrix(rows).to_DM().det():
            x, solved = equations.solve(rows, b, Work(Budget())), solved + 1
            assert [inner(row, x) for row in rows] == b
        else:
            with pytest.raises(ZeroDivisionError):
                equations.solve(rows, b, Work(Budget()))
    assert solved > 50
