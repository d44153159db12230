"""Solving a square system of equations exactly."""

from collections.abc import Sequence

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import IntegerRows
from exactbound.exact.numbers import Vector, scaled
from exactbound.feasibility.work import Work


def solve(rows: IntegerRows, b: Sequence[mpq | int], work: Work) -> Vector:
    """The x with rows·x = b. Raises ZeroDivisionError if the rows are dependent."""
    if not rows:
        return ()
    size = len(rows)
    words = sum(max(max(row), -min(row)).bit_length() + 2 for row in rows) / 64
    work.spend(3e-5 + size**2 * (2e-7 + size * 3e-10) + size * words * (size + words) * 2e-8)
    numerators, denominator = scaled(b)
    solution = fmpz_mat(list(rows)).solve(fmpz_mat(size, 1, numerators))
    return tuple(mpq(int(entry.p), int(entry.q) * denominator) for entry in solution.entries())
