"""Rows in double precision, for methods that propose or that bound their own error."""

from collections.abc import Sequence
from itertools import chain, repeat
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix.base import SparseRow

Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
MachineIntegers = NDArray[np.signedinteger[Any]]


class CompressedRows(NamedTuple):
    """Row i has `values[starts[i]:starts[i + 1]]` in the same slice of `columns`."""

    values: Doubles
    columns: Indices
    starts: Indices
    width: int

    @classmethod
    def of_sparse(
        cls, rows: Sequence[SparseRow], divisors: Sequence[int], width: int
    ) -> "CompressedRows":
        lengths = [len(row.columns) for row in rows]
        columns = np.fromiter(chain.from_iterable(row.columns for row in rows), np.intp)
        entries = list(chain.from_iterable(row.entries for row in rows))
        return cls(quotients(entries, divisors, lengths), columns, np.cumsum([0, *lengths]), width)

    @classmethod
    def of_dense(cls, array: Doubles) -> "CompressedRows":
        rows, columns = np.nonzero(array)
        starts = np.searchsorted(rows, np.arange(len(array) + 1))
        return cls(array[rows, columns], columns, starts, array.shape[1])

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    @property
    def rows(self) -> Indices:
        """The row of each value."""
        return np.repeat(np.arange(self.height), np.diff(self.starts))

    def written_out(self) -> Doubles:
        array = np.zeros((self.height, self.width))
        array[self.rows, self.columns] = self.values
        return array

    def take(self, rows: Indices) -> "CompressedRows":
        lengths = np.diff(self.starts)[rows]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        places = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
        return CompressedRows(self.values[places], self.columns[places], starts, self.width)

    def times(self, x: Doubles) -> Doubles:
        products = self.values * x[self.columns]
        return np.bincount(self.rows, products, self.height).astype(np.float64)

    def combination(self, weights: Doubles) -> Doubles:
        """Σ weights[i]·row i."""
        terms = self.values * np.repeat(weights, np.diff(self.starts))
        return np.bincount(self.columns, terms, self.width).astype(np.float64)


def quotients(entries: Sequence[int], divisors: Sequence[int], lengths: Sequence[int]) -> Doubles:
    """Runs of entries, of these lengths, each over its divisor.

    A quotient is rounded at most three times, and is infinite if it is past the range of doubles.
    """
    try:
        return np.array(entries, np.float64) / np.repeat(np.array(divisors, np.float64), lengths)
    except OverflowError:
        each = chain.from_iterable(map(repeat, divisors, lengths))
        return np.array(list(map(_quotient, entries, each)), np.float64)


def _quotient(entry: int, divisor: int) -> float:
    try:
        return entry / divisor
    except OverflowError:
        return inf if entry > 0 else -inf


def narrowest_type(size: int) -> type[np.signedinteger[Any]] | None:
    """The narrowest signed type that holds ±size."""
    kinds = (np.int8, np.int16, np.int32, np.int64)
    return next((kind for kind in kinds if size <= np.iinfo(kind).max), None)
