"""Solving a square system of equations exactly.

A basis of a sparse model is mostly triangular. That part is solved by substitution, which leaves a
small core for FLINT's dense solver.
"""

from collections.abc import Sequence
from itertools import compress

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import IntegerRows, dot
from exactbound.exact.numbers import Vector, scaled
from exactbound.support.budget import Work

# Up to this size the dense solver is as quick as looking for structure.
SMALL = 100


def solve(rows: IntegerRows, b: Sequence[mpq | int], work: Work) -> Vector:
    """The x with rows·x = b. Raises ZeroDivisionError if the rows are dependent."""
    if len(rows) <= SMALL:
        return _solve_dense(rows, b, work)
    work.spend(len(rows) ** 2 * 1e-7)
    places, x = range(len(rows)), [mpq(0)] * len(rows)
    supports = [list(compress(places, row)) for row in rows]

    def remainder(i: int) -> mpq:
        return b[i] - dot((rows[i][j] for j in supports[i]), (x[j] for j in supports[i]))

    in_row = {i: set(support) for i, support in enumerate(supports)}
    in_column = {j: set(compress(places, column)) for j, column in enumerate(zip(*rows))}
    first, last = _singletons(in_row, in_column), _singletons(in_column, in_row)
    for i, j in first:
        x[j] = remainder(i) / rows[i][j]
    core = [[rows[i][j] for j in in_column] for i in in_row]
    for j, value in zip(in_column, _solve_dense(core, list(map(remainder, in_row)), work)):
        x[j] = value
    for j, i in reversed(last):
        x[j] = remainder(i) / rows[i][j]
    return tuple(x)


def _singletons(lines: dict[int, set[int]], across: dict[int, set[int]]) -> list[tuple[int, int]]:
    """Strike out, in turn, each line with one entry left and the line across it; list the pairs."""
    struck, waiting = [], list(lines)
    while waiting:
        line = waiting.pop()
        if len(lines.get(line, ())) == 1:
            (crossing,) = lines.pop(line)
            struck.append((line, crossing))
            for other in across.pop(crossing) - {line}:
                lines[other].remove(crossing)
                waiting.append(other)
    return struck


def _solve_dense(rows: IntegerRows, b: Sequence[mpq | int], work: Work) -> Vector:
    if not rows:
        return ()
    size = len(rows)
    words = sum(max(max(row), -min(row)).bit_length() + 2 for row in rows) / 64
    work.spend(3e-5 + size**2 * (2e-7 + size * 3e-10) + size * words * (size + words) * 2e-8)
    numerators, denominator = scaled(b)
    solution = fmpz_mat(list(rows)).solve(fmpz_mat(size, 1, numerators))
    return tuple(mpq(int(entry.p), int(entry.q) * denominator) for entry in solution.entries())
