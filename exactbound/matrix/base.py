"""What every matrix of integers can do, however it is held.

No answer may depend on the form. A choice between algorithms looks at the shape and at `nonzeros`.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress
from math import gcd
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

from exactbound.errors import NotDecided
from exactbound.support.arrays import MAX_ENTRIES
from exactbound.support.budget import watched

if TYPE_CHECKING:
    from exactbound.matrix.doubles import CompressedRows, Doubles, MachineIntegers

Row = tuple[int, ...]

# A matrix is sparse if at most one entry in so many is not zero.
SPARSITY = 8


class SparseRow(NamedTuple):
    """The entries of a row that are not zero, with their columns in rising order."""

    columns: tuple[int, ...]
    entries: Row

    def dot(self, x: Sequence[int]) -> int:
        total: int = sum(map(mul, self.entries, map(x.__getitem__, self.columns)))
        return total


class IntegerMatrix(ABC):
    """An immutable matrix. Indexing and iteration give rows as tuples of Python integers."""

    width: int

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, row: int) -> Row: ...

    @abstractmethod
    def take(self, rows: Sequence[int]) -> "IntegerMatrix":
        """These rows, in this order."""

    @abstractmethod
    def take_columns(self, columns: Sequence[int]) -> "IntegerMatrix":
        """These columns, which must be in rising order."""

    @abstractmethod
    def transposed(self) -> "IntegerMatrix": ...

    @abstractmethod
    def multiplied(self, factors: Sequence[int]) -> "IntegerMatrix":
        """Each row times its factor, which is not zero."""

    @abstractmethod
    def divided(self, divisors: Sequence[int]) -> "IntegerMatrix":
        """Each row over its divisor, which must divide every entry."""

    @abstractmethod
    def with_column(self, entries: Sequence[int]) -> "IntegerMatrix": ...

    @abstractmethod
    def with_row(self, row: Row) -> "IntegerMatrix": ...

    @abstractmethod
    def times(self, x: Sequence[int]) -> list[int]:
        """Each row·x, exactly."""

    def __iter__(self) -> Iterator[Row]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, IntegerMatrix)
            and self.shape == other.shape
            and all(self.sparse(i) == other.sparse(i) for i in range(len(self)))
        )

    def __hash__(self) -> int:
        return hash((self.shape, self.nonzeros))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """Every entry as a Python integer, zeros too. Fast paths do without this."""
        self.require_dense_size()
        return tuple(watched(self, "writing the rows out"))

    def require_dense_size(self) -> None:
        if len(self) * self.width > MAX_ENTRIES:
            raise NotDecided(
                f"this needs all {len(self):,} × {self.width:,} entries, zeros too, "
                f"and the limit for that is {MAX_ENTRIES:,}"
            )

    def sparse(self, row: int) -> SparseRow:
        entries = self[row]
        return SparseRow(tuple(compress(range(self.width), entries)), tuple(filter(None, entries)))

    @cached_property
    def sparse_rows(self) -> tuple[SparseRow, ...]:
        return tuple(map(self.sparse, watched(range(len(self)), "listing the nonzeros")))

    def stored_rows(self) -> Iterable[Row]:
        """Each row's entries in order, with or without its zeros."""
        return watched(self, "measuring the rows")

    def keys(self) -> Iterable[Hashable]:
        """For each row, a value that only equal rows of this matrix share."""
        return iter(self)

    @cached_property
    def nonzeros(self) -> int:
        return sum(len(row) - row.count(0) for row in self.stored_rows())

    @cached_property
    def is_sparse(self) -> bool:
        return self.nonzeros * SPARSITY <= len(self) * self.width

    @cached_property
    def used_columns(self) -> list[int]:
        """The columns that are not zero."""
        return [j for j, column in enumerate(zip(*self)) if any(column)]

    @cached_property
    def sizes(self) -> list[int]:
        """The largest absolute value in each row."""
        return [max(max(row), -min(row)) if row else 0 for row in self.stored_rows()]

    @cached_property
    def norms_squared(self) -> list[int]:
        return [sum(map(mul, row, row)) for row in self.stored_rows()]

    @cached_property
    def contents(self) -> list[int]:
        """The gcd of each row, with the sign of its first entry that is not zero."""
        return [
            gcd(*row) if next(filter(None, row), 0) > 0 else -gcd(*row)
            for row in self.stored_rows()
        ]

    def primitive(self) -> tuple["IntegerMatrix", list[int]]:
        """Each row over its content, and those divisors. A zero row has the divisor 1."""
        divisors = [content or 1 for content in self.contents]
        return self.divided(divisors), divisors

    def common_factors(self, denominators: Sequence[int]) -> list[int]:
        """The gcd of each row and its denominator."""
        return [
            gcd(denominator, *row) for row, denominator in zip(self.stored_rows(), denominators)
        ]

    def fraction_bits(self, denominators: Sequence[int]) -> int:
        """The bits of all numerators and denominators, with each row over its own denominator."""
        total = 0
        for row, denominator in zip(self.stored_rows(), denominators):
            if denominator == 1:
                total += sum(map(int.bit_length, row)) + self.width
                continue
            total += self.width - len(row)
            for entry in row:
                common = gcd(entry, denominator)
                total += (entry // common).bit_length() + (denominator // common).bit_length()
        return total

    def combination(self, weights: Iterable[tuple[int, int]]) -> list[int]:
        """The sum of weight·row, over pairs (row, weight)."""
        total = [0] * self.width
        for row, weight in watched(weights, "combining rows"):
            if weight:
                for column, entry in zip(*self.sparse(row)):
                    total[column] += weight * entry
        return total

    def inner_products(self) -> list[Row]:
        """The Gram matrix of the rows."""
        task = "taking inner products"
        if not self.is_sparse or not self.nonzeros:
            return [tuple(self.times(row)) for row in watched(self, task)]
        used = self.take_columns(self.used_columns)
        columns = used.transposed()
        return [tuple(columns.combination(zip(*row))) for row in watched(used.sparse_rows, task)]

    def machine_integers(self) -> "MachineIntegers | None":
        """The entries in the narrowest signed type that holds them and their negatives, if any.

        The array is read-only. Arithmetic in so narrow a type wraps: widen it first.
        """
        import numpy as np

        from exactbound.matrix.doubles import narrowest_type

        self.require_dense_size()
        if (kind := narrowest_type(max(self.sizes, default=0))) is None:
            return None
        array = np.fromiter(chain.from_iterable(self), kind, len(self) * self.width)
        array.flags.writeable = False
        return array.reshape(self.shape)

    def doubles(self, divisors: Sequence[int]) -> "Doubles":
        """Each row over its positive divisor, in a new array. See `doubles.quotients`."""
        from exactbound.matrix.doubles import quotients

        self.require_dense_size()
        entries = list(chain.from_iterable(self))
        return quotients(entries, divisors, [self.width] * len(self)).reshape(self.shape)

    def compressed_doubles(self, divisors: Sequence[int]) -> "CompressedRows":
        """The same, without the zeros."""
        from exactbound.matrix.doubles import CompressedRows

        return CompressedRows.of_sparse(self.sparse_rows, divisors, self.width)
