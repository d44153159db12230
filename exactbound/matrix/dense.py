"""A matrix held as tuples of Python integers: the form of every small job."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from flint import fmpz_mat

from exactbound.matrix.base import IntegerMatrix, Row
from exactbound.support.budget import watched

# FLINT is handed about this many entries at a time.
BLOCK_ENTRIES = 200_000


class DenseMatrix(IntegerMatrix):
    def __init__(self, rows: Iterable[Row], width: int) -> None:
        self.rows, self.width = tuple(rows), width

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, row: int) -> Row:
        return self.rows[row]

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def __reduce__(self) -> tuple[type, tuple[tuple[Row, ...], int]]:
        return DenseMatrix, (self.rows, self.width)  # FLINT's matrices cannot be pickled

    def take(self, rows: Sequence[int]) -> IntegerMatrix:
        return DenseMatrix(map(self.rows.__getitem__, rows), self.width)

    def take_columns(self, columns: Sequence[int]) -> IntegerMatrix:
        if len(columns) == self.width:
            return self
        return DenseMatrix((tuple(map(row.__getitem__, columns)) for row in self), len(columns))

    def transposed(self) -> IntegerMatrix:
        return DenseMatrix(zip(*self.rows) if self.rows else [()] * self.width, len(self))

    def multiplied(self, factors: Sequence[int]) -> IntegerMatrix:
        return DenseMatrix(map(multiple, self.stored_rows(), factors), self.width)

    def divided(self, divisors: Sequence[int]) -> IntegerMatrix:
        return DenseMatrix(map(quotient, self.stored_rows(), divisors), self.width)

    def with_column(self, entries: Sequence[int]) -> IntegerMatrix:
        return DenseMatrix(((*row, entry) for row, entry in zip(self, entries)), self.width + 1)

    def with_row(self, row: Row) -> IntegerMatrix:
        return DenseMatrix((*self.rows, row), self.width)

    def times(self, x: Sequence[int]) -> list[int]:
        if not self.width:
            return [0] * len(self)
        column = fmpz_mat(self.width, 1, list(x))
        blocks = watched(self._blocks, "multiplying")
        return [int(entry) for block in blocks for entry in (block * column).entries()]

    @cached_property
    def _blocks(self) -> list[fmpz_mat]:
        height = BLOCK_ENTRIES // self.width + 1
        starts = watched(range(0, len(self), height), "multiplying")
        return [fmpz_mat(self.rows[start : start + height]) for start in starts]


def multiple(row: Row, factor: int) -> Row:
    return row if factor == 1 else tuple([entry * factor for entry in row])


def quotient(row: Row, divisor: int) -> Row:
    return row if divisor == 1 else tuple([entry // divisor for entry in row])
