"""A matrix held as a NumPy array of whole numbers.

They are machine integers where they fit. Otherwise they are doubles, which is how rows of floats
are held: scaling a row by a power of two makes it whole and changes no digit. Any operation that
would overflow or round is left to Python's integers.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix.base import IntegerMatrix, Row, SparseRow
from exactbound.matrix.dense import DenseMatrix
from exactbound.matrix.doubles import CompressedRows, Doubles, MachineIntegers, narrowest_type
from exactbound.support.budget import watched

Whole = NDArray[Any]

BLOCK_ENTRIES = 100_000  # a block of doubles stays in the cache
MANTISSA_BITS = 53
MAX_EXPONENT = 1023
MIN_LIMB_BITS = 8
FLINT_ENTRIES = 1_000_000  # up to here, FLINT multiplies long entries sooner


class ArrayMatrix(IntegerMatrix):
    def __init__(self, values: Whole) -> None:
        """`values` is never written again, and its type holds the negative of each entry."""
        self.values, self.width = values, values.shape[1]
        self.values.flags.writeable = False
        self.integral = values.dtype.kind == "i"

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, row: int) -> Row:
        return self._integers(self.values[row])

    def __iter__(self) -> Iterator[Row]:
        for block in self.blocks():
            rows = block.tolist()
            yield from map(tuple, rows if self.integral else (map(int, row) for row in rows))

    def _integers(self, values: Whole) -> Row:
        return tuple(values.tolist() if self.integral else map(int, values.tolist()))

    def sparse(self, row: int) -> SparseRow:
        columns = np.flatnonzero(self.values[row])
        return SparseRow(tuple(columns.tolist()), self._integers(self.values[row, columns]))

    def keys(self) -> Iterable[Hashable]:
        # Adding 0 turns −0.0 into 0.0.
        return (row.tobytes() for block in self.blocks() for row in block + 0)

    def blocks(self) -> Iterator[Whole]:
        return (self.values[rows] for rows in slices(self.values, "going through the rows"))

    @cached_property
    def _in_python(self) -> IntegerMatrix:
        return DenseMatrix(self.rows, self.width)

    @cached_property
    def nonzeros(self) -> int:
        return int(np.count_nonzero(self.values))

    @cached_property
    def used_columns(self) -> list[int]:
        return np.flatnonzero(self.values.any(axis=0)).tolist()

    @cached_property
    def sizes(self) -> list[int]:
        highest, lowest = self.values.max(axis=1, initial=0), self.values.min(axis=1, initial=0)
        return list(self._integers(np.maximum(highest, -lowest)))

    @cached_property
    def _largest(self) -> int:
        return largest(self.values)

    @cached_property
    def norms_squared(self) -> list[int]:
        if narrowest_type(self.width * self._largest**2) is None:
            return super().norms_squared
        wide = (block.astype(np.int64) for block in self.blocks())
        return [norm for block in wide for norm in np.einsum("ij,ij->i", block, block).tolist()]

    @cached_property
    def contents(self) -> list[int]:
        if not self.width:
            return super().contents
        found: list[int] = []
        for block in self.blocks():
            leading = block[np.arange(len(block)), (block != 0).argmax(axis=1)]
            gcds = _gcds(block) if self.integral else _gcds_of_doubles(block)
            found += self._integers(gcds * np.sign(leading))
        return found

    def common_factors(self, denominators: Sequence[int]) -> list[int]:
        return list(map(gcd, denominators, self.contents))

    def fraction_bits(self, denominators: Sequence[int]) -> int:
        # Over 2^k, an entry 2^t·odd loses min(t, k) bits from both parts of the fraction.
        inexact = self.integral and self._largest >> MANTISSA_BITS and not self._are_doubles()
        if inexact or any(each.bit_count() != 1 for each in set(denominators)):
            return super().fraction_bits(denominators)
        powers = np.array([each.bit_length() - 1 for each in denominators])[:, None]
        total = self.values.size
        for rows in slices(self.values, "measuring the rows"):
            block, k = self.values[rows].astype(np.float64), powers[rows]
            total += int(np.frexp(block)[1].sum())
            if k.any():
                cancelled = np.minimum(odd_parts(block)[1], k)
                total += int((k - 2 * cancelled).sum(where=block != 0))
        return total

    def _are_doubles(self) -> bool:
        odd = (block // np.maximum(np.bitwise_and(block, -block), 1) for block in self.blocks())
        return all(largest(parts) < 2**MANTISSA_BITS for parts in odd)

    def take(self, rows: Sequence[int]) -> IntegerMatrix:
        return ArrayMatrix(self.values[np.asarray(rows, np.intp)])

    def take_columns(self, columns: Sequence[int]) -> IntegerMatrix:
        if len(columns) == self.width:
            return self
        return ArrayMatrix(self.values.take(np.asarray(columns, np.intp), axis=1))

    def transposed(self) -> IntegerMatrix:
        return ArrayMatrix(np.ascontiguousarray(self.values.T))

    def multiplied(self, factors: Sequence[int]) -> IntegerMatrix:
        most = max(map(abs, factors), default=1)
        kind = narrowest_type(most * max(self._largest, 1))
        if kind is None and most > 1:
            return self._in_python.multiplied(factors)
        column = np.array(factors, kind or np.float64)[:, None]
        return ArrayMatrix(self.values.astype(column.dtype, copy=False) * column)

    def divided(self, divisors: Sequence[int]) -> IntegerMatrix:
        if max(map(abs, divisors), default=1) == 1:
            return self.multiplied(divisors)
        # Only a zero row can have a divisor above its size. The odd part of any other divisor
        # divides a mantissa, so it is a double, and so is each quotient.
        safe = [divisor if size else 1 for divisor, size in zip(divisors, self.sizes)]
        column = np.array(safe, self.values.dtype)[:, None]
        return ArrayMatrix(self.values // column if self.integral else self.values / column)

    def with_column(self, entries: Sequence[int]) -> IntegerMatrix:
        if (added := self._beside(entries)) is None:
            return self._in_python.with_column(entries)
        return ArrayMatrix(np.column_stack([self.values, added]))

    def with_row(self, row: Row) -> IntegerMatrix:
        if (added := self._beside(row)) is None:
            return self._in_python.with_row(row)
        return ArrayMatrix(np.vstack([self.values, added]))

    def _beside(self, entries: Sequence[int]) -> Whole | None:
        """The entries in a type that can be joined to `values` with no rounding."""
        size = max(map(abs, entries), default=0)
        if self.integral:
            kind = narrowest_type(size)
            return None if kind is None else np.array(entries, kind)
        exact = size < 2**MAX_EXPONENT and all(float(entry) == entry for entry in entries)
        return np.array(entries, np.float64) if exact else None

    def times(self, x: Sequence[int]) -> list[int]:
        # Both factors are cut into limbs so short that every partial sum is a whole number below
        # 2⁵³. Then no operation rounds, in whatever order BLAS does them.
        room, length = MANTISSA_BITS - self.width.bit_length(), max(self._largest.bit_length(), 1)
        entry_bits = length if length <= room - MIN_LIMB_BITS else room // 2
        if not self.width or (entry_bits < length and self.values.size <= FLINT_ENTRIES):
            return self._in_python.times(x)
        x_bits = room - entry_bits
        limbs, products = _limbs(x, x_bits), []
        for block in self.blocks():
            pieces = _array_limbs(block, entry_bits, length)
            parts = ((piece @ limbs).astype(np.int64).astype(object).T for piece in pieces)
            products += _joined((_joined(part, x_bits) for part in parts), entry_bits).tolist()
        return products

    def machine_integers(self) -> MachineIntegers | None:
        if (kind := narrowest_type(self._largest)) is None:
            return None
        return ArrayMatrix(self.values.astype(kind, copy=False)).values

    def doubles(self, divisors: Sequence[int]) -> Doubles:
        if max(divisors, default=1) >= 2**MAX_EXPONENT:
            return super().doubles(divisors)
        quotients: Doubles = self.values / np.array(divisors, np.float64)[:, None]
        return quotients

    def compressed_doubles(self, divisors: Sequence[int]) -> CompressedRows:
        return CompressedRows.of_dense(self.doubles(divisors))


def slices(array: Whole, task: str) -> Iterator[slice]:
    """The rows of an array, a block at a time."""
    height = BLOCK_ENTRIES // max(array.shape[1], 1) + 1
    return (slice(start, start + height) for start in watched(range(0, len(array), height), task))


def largest(values: Whole) -> int:
    return max(int(values.max(initial=0)), -int(values.min(initial=0)))


def odd_parts(values: Doubles) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """Each value as odd·2^t. For zero, both are 0."""
    fractions, exponents = np.frexp(values)
    mantissas = np.ldexp(fractions, MANTISSA_BITS).astype(np.int64)
    lowest_bits = np.maximum(mantissas & -mantissas, 1)
    zeros = np.frexp(lowest_bits.astype(np.float64))[1] - 1
    return mantissas >> zeros, (exponents - MANTISSA_BITS + zeros) * (mantissas != 0)


def _gcds(block: Whole) -> Whole:
    # A few entries from each end, where the bias is, settle nearly every row.
    gcds: Whole = np.gcd.reduce(np.hstack([block[:, :4], block[:, -2:]]), axis=1)
    gcds[gcds != 1] = np.gcd.reduce(block[gcds != 1], axis=1)
    return gcds


def _gcds_of_doubles(block: Doubles) -> Doubles:
    odd, powers = odd_parts(block)
    shared = powers.min(axis=1, where=odd != 0, initial=MAX_EXPONENT)
    gcds: Doubles = np.ldexp(_gcds(odd).astype(np.float64), shared)
    return gcds


def _limbs(x: Sequence[int], bits: int) -> Doubles:
    """Each entry's digits in base 2^bits, with its sign, and the most significant first."""
    mask, length = (1 << bits) - 1, max(max(map(abs, x)).bit_length(), 1)
    shifts = range(0, length, bits)[::-1]
    digits = [[abs(entry) >> shift & mask for shift in shifts] for entry in x]
    limbs = np.array(digits, np.float64)
    limbs[[entry < 0 for entry in x]] *= -1
    return limbs


def _array_limbs(block: Whole, bits: int, length: int) -> Iterator[Doubles]:
    """The same for entries of at most `length` bits, as one array for each digit."""
    for shift in range(bits, length, bits)[::-1]:
        if block.dtype.kind == "i":
            digits = np.sign(block) * np.right_shift(np.abs(block), shift)
            block = block - (digits << shift)
        else:
            digits = np.trunc(np.ldexp(block, -shift))
            block = block - np.ldexp(digits, shift)
        yield digits.astype(np.float64)
    yield block.astype(np.float64)


def _joined(digits: Iterable[Whole], bits: int) -> Whole:
    """Python integers from their digits in base 2^bits, the most significant first."""
    return reduce(lambda total, digit: (total << bits) + digit, digits)
