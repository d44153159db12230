"""Solving a square system of equations exactly.

A basis of a sparse model is mostly triangular, and that part is solved by substitution. What is
left is eliminated for as long as that fills few entries, which leaves a small dense core.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop, heappush

from flint import fmpz_mat
from gmpy2 import mpq, mpz

from exactbound.exact.numbers import Vector, scaled
from exactbound.feasibility.polyhedron import ZERO
from exactbound.matrix import IntegerMatrix
from exactbound.matrix.dense import DenseMatrix
from exactbound.matrix.lifting import solve_dense
from exactbound.matrix.peeling import peel
from exactbound.support.budget import Work, watched

# Up to this size the dense solver is as quick as looking for structure.
SMALL = 30
LONG_BITS = 100
# An equation maps columns to coefficients, and this key to the negative of its right side.
CONSTANT = -1

Equation = dict[int, mpq]


def solve(square: IntegerMatrix, b: Sequence[mpq | int], work: Work) -> Vector:
    """The x with square·x = b. Raises ZeroDivisionError if the rows are dependent."""
    if len(square) <= SMALL or square.nonzeros * 3 > len(square) ** 2:
        return _solve_dense(square, b, work)
    work.spend(len(square) * 4e-6 + square.nonzeros * 1e-6)
    rows = square.sparse_rows
    first, last, core_rows, core_columns = peel(rows)
    if not len(core_rows) == len(core_columns) == len(rows) - len(first) - len(last):
        raise ZeroDivisionError("the rows are dependent")
    x = [ZERO] * len(rows)

    def remainder(i: int) -> mpq:
        return mpq(b[i]) - sum((entry * x[j] for j, entry in zip(*rows[i]) if x[j]), ZERO)

    def substitute(i: int, j: int) -> None:
        if left := remainder(i):
            x[j] = left / rows[i].entries[rows[i].columns.index(j)]

    for i, j in first:
        substitute(i, j)
    unknown = set(core_columns)
    core = [
        {j: mpq(entry) for j, entry in zip(*rows[i]) if j in unknown} | {CONSTANT: -remainder(i)}
        for i in core_rows
    ]
    for j, value in _solve_core(core, work).items():
        x[j] = value
    for i, j in reversed(last):
        substitute(i, j)
    return tuple(x)


def _solve_core(equations: list[Equation], work: Work) -> dict[int, mpq]:
    elimination = _Elimination(equations)
    elimination.run(work)
    columns = sorted(elimination.users)
    left = elimination.equations.values()
    integers = [scaled(row.get(j, ZERO) for j in (*columns, CONSTANT))[0] for row in left]
    dense = DenseMatrix((row[:-1] for row in integers), len(columns))
    x = dict(zip(columns, _solve_dense(dense, [-row[-1] for row in integers], work)))
    x[CONSTANT] = mpq(1)
    for j, definition in reversed(elimination.definitions):
        x[j] = sum((share * x[k] for k, share in definition.items()), ZERO)
    del x[CONSTANT]
    return x


class _Elimination:
    """Markowitz's rule, roughly: the rarest unknown goes first, by its shortest equation."""

    def __init__(self, equations: list[Equation]) -> None:
        self.equations = dict(enumerate(equations))
        self.definitions: list[tuple[int, Equation]] = []  # each unknown, in terms of later ones
        self.users = defaultdict[int, set[int]](set)
        for i, equation in self.equations.items():
            for j in equation.keys() - {CONSTANT}:
                self.users[j].add(i)

    def run(self, work: Work) -> None:
        queue = [(len(users), j) for j, users in self.users.items()]
        heapify(queue)
        while queue:
            count, j = heappop(queue)
            if j not in self.users or count != len(self.users[j]):
                continue
            if not count:
                raise ZeroDivisionError("the rows are dependent")
            i = min(self.users[j], key=lambda user: (len(self.equations[user]), user))
            fill = (count - 1) * len(self.equations[i])
            if fill > 40 + len(self.users) ** 2 // 100:  # more than it saves the dense solver
                continue
            work.spend(1e-5 + fill * 2e-6)
            for k in self._eliminate(i, j):
                heappush(queue, (len(self.users[k]), k))

    def _eliminate(self, i: int, j: int) -> set[int]:
        """Remove unknown j by equation i, and return the unknowns whose users may have changed."""
        equation = self.equations.pop(i)
        pivot = -equation.pop(j)
        definition = {k: entry / pivot for k, entry in equation.items()}
        self.definitions.append((j, definition))
        touched, others = definition.keys() - {CONSTANT}, self.users.pop(j) - {i}
        for k in touched:
            self.users[k].remove(i)
            self.users[k] |= others
        for user in others:
            other = self.equations[user]
            factor = other.pop(j)
            for k, share in definition.items():
                other[k] = other.get(k, ZERO) + factor * share
                if not other[k] and k != CONSTANT:
                    del other[k]
                    self.users[k].remove(user)
        return touched


def _solve_dense(square: IntegerMatrix, b: Sequence[mpq | int], work: Work) -> Vector:
    if not b:
        return ()
    units = [1] * len(b)
    if max(square.sizes).bit_length() > LONG_BITS:
        # Floats of very different scales are long only by a power of two in each row or column.
        square, contents = square.primitive()
        b = list(map(mpq, b, contents))
        columns, units = square.transposed().primitive()
        square = columns.transposed()
    numerators, denominator = scaled(b)
    solution, common = solve_dense(square, fmpz_mat(len(b), 1, numerators), work)
    bottom = mpz(common) * denominator
    entries = zip(watched(solution, "solving equations"), units)
    return tuple(mpq(entry, bottom * unit) for entry, unit in entries)
