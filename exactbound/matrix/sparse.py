"""A matrix held as the nonzeros of each row."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from exactbound.matrix.base import IntegerMatrix, Row, SparseRow
from exactbound.matrix.dense import DenseMatrix, multiple, quotient
from exactbound.support.budget import watched

if TYPE_CHECKING:
    from exactbound.matrix.doubles import Doubles


class SparseMatrix(IntegerMatrix):
    def __init__(self, rows: Iterable[SparseRow], width: int) -> None:
        self.sparse_rows, self.width = tuple(rows), width

    def __len__(self) -> int:
        return len(self.sparse_rows)

    def __getitem__(self, row: int) -> Row:
        entries = [0] * self.width
        for column, entry in zip(*self.sparse_rows[row]):
            entries[column] = entry
        return tuple(entries)

    def sparse(self, row: int) -> SparseRow:
        return self.sparse_rows[row]

    def stored_rows(self) -> Iterable[Row]:
        return (row.entries for row in watched(self.sparse_rows, "measuring the rows"))

    def keys(self) -> Iterable[Hashable]:
        return self.sparse_rows

    @cached_property
    def used_columns(self) -> list[int]:
        return sorted(set(chain.from_iterable(row.columns for row in self.sparse_rows)))

    def take(self, rows: Sequence[int]) -> IntegerMatrix:
        return SparseMatrix(map(self.sparse_rows.__getitem__, rows), self.width)

    def take_columns(self, columns: Sequence[int]) -> IntegerMatrix:
        if len(columns) == self.width:
            return self
        places = {column: place for place, column in enumerate(columns)}
        kept = (
            [(places[column], entry) for column, entry in zip(*row) if column in places]
            for row in watched(self.sparse_rows, "choosing columns")
        )
        return SparseMatrix(map(from_pairs, kept), len(columns))

    def transposed(self) -> IntegerMatrix:
        columns: list[list[tuple[int, int]]] = [[] for _ in range(self.width)]
        for place, row in enumerate(watched(self.sparse_rows, "transposing")):
            for column, entry in zip(*row):
                columns[column].append((place, entry))
        return SparseMatrix(map(from_pairs, columns), len(self))

    def multiplied(self, factors: Sequence[int]) -> IntegerMatrix:
        return self._with_entries(map(multiple, self.stored_rows(), factors))

    def divided(self, divisors: Sequence[int]) -> IntegerMatrix:
        return self._with_entries(map(quotient, self.stored_rows(), divisors))

    def _with_entries(self, entries: Iterable[Row]) -> IntegerMatrix:
        columns = (row.columns for row in self.sparse_rows)
        return SparseMatrix(map(SparseRow, columns, entries), self.width)

    def with_column(self, entries: Sequence[int]) -> IntegerMatrix:
        rows = (
            SparseRow((*row.columns, self.width), (*row.entries, entry)) if entry else row
            for row, entry in zip(self.sparse_rows, entries)
        )
        return SparseMatrix(rows, self.width + 1)

    def with_row(self, row: Row) -> IntegerMatrix:
        added = DenseMatrix([row], self.width).sparse(0)
        return SparseMatrix((*self.sparse_rows, added), self.width)

    def times(self, x: Sequence[int]) -> list[int]:
        return [row.dot(x) for row in watched(self.sparse_rows, "multiplying")]

    def doubles(self, divisors: Sequence[int]) -> "Doubles":
        self.require_dense_size()
        return self.compressed_doubles(divisors).written_out()


def from_pairs(pairs: Sequence[tuple[int, int]]) -> SparseRow:
    """The row with these pairs (column, entry)."""
    return SparseRow(*zip(*pairs)) if pairs else SparseRow((), ())
