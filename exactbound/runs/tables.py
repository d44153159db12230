"""A run of constant steps, scaled to integers and laid out for the compiled loop.

With every iterate over the one denominator S, a step on a·x ≥ b adds m = U·S·a to the numerators
X. As m·X = U·S²·a·x, the side's boundary is where m·X = U·S²·b.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from math import lcm
from random import Random
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.matrix import IntegerMatrix
from exactbound.matrix.array import ArrayMatrix, slices
from exactbound.matrix.doubles import Doubles
from exactbound.runs import kernel
from exactbound.runs.digits import Int64s, Moves
from exactbound.runs.rule import Rule
from exactbound.support.budget import watched
from exactbound.system import is_violated

MAX_DIGITS = 16  # keeps every product within the range of a double
MAX_BITS = 28
MAX_LENGTH = MAX_DIGITS * MAX_BITS
MAX_CELLS = 2**28  # digits in all the moves, at 4 bytes each
BLOCK_ROWS = 256


class TooLarge(Exception):
    """The run's integers are too long, or too many, for the compiled loop."""


class ScaledRun:
    def __init__(self, rule: Rule, start_denominator: int) -> None:
        self.rule, self.sides, self.matrix = rule, rule.system.sides, rule.system.matrix
        step = rule.model.step_bound
        self.scale = start_denominator
        denominators = {side.denominator for side in self.sides}
        for denominator in denominators:
            self.scale = lcm(self.scale, int((step / denominator).denominator))
            _check_length(self.scale)
        factors = {each: int(step * self.scale / each) for each in denominators}
        self.factors = [side.sign * factors[side.denominator] for side in self.sides]
        self.rows = [side.row for side in self.sides]
        sizes = self.matrix.sizes
        self.size = max(abs(factor) * sizes[row] for factor, row in zip(self.factors, self.rows))
        _check_length(self.size)
        unit = step * self.scale**2
        known = {key: _threshold(key[0] * unit, key[1]) for key in self._boundaries()}
        self.thresholds, self.remainders = zip(*map(known.__getitem__, self._boundaries()))
        random = Random(0)
        self.weights = [random.randrange(kernel.PRIME) for _ in range(self.matrix.width)]

    def _boundaries(self) -> Iterator[tuple[mpq, bool]]:
        return ((side.b, side.strict) for side in self.sides)

    @cached_property
    def boundaries(self) -> Doubles:
        """U·S²·b for each side, within a relative 2⁻⁵¹, or an absolute 2⁻⁵² where it is below 1."""
        return np.array(self.thresholds, np.float64) - 1 + np.array(self.remainders, np.float64)

    def digits_for(self, size: int) -> tuple[int, int]:
        """How many digits, of how many bits, hold integers up to that size."""
        for digits in range(1, MAX_DIGITS + 1):
            bits = min(MAX_BITS, (58 - (self.matrix.width * digits).bit_length()) // 2)
            if size.bit_length() <= digits * bits:
                return digits, bits
        raise TooLarge

    def tables(self, digits: int, bits: int) -> kernel.Tables:
        moves, count = self._moves(bits), len(self.sides)
        lengths, fingerprints = np.empty(count), np.empty(count, np.int64)
        powers = [pow(2, digit * bits, kernel.PRIME) for digit in range(digits)]
        kernel.measure(moves, np.outer(self.weights, powers) % kernel.PRIME, lengths, fingerprints)
        # No product of a move and x reaches this, so a threshold beyond it can be cut down.
        most = self.matrix.width << 2 * digits * bits
        thresholds = np.array(self.thresholds, object).clip(-most, most)
        units = np.array(self.rows) // self.rule.unit_rows
        return kernel.Tables(
            moves=moves,
            thresholds=split(thresholds, 2 * digits - 1, bits),
            remainders=np.array(self.remainders, np.float64),
            lengths=lengths,
            kinds=self._kinds(),
            units=units,
            unit_starts=np.searchsorted(units, np.arange(self.rule.units + 1)),
            fingerprints=fingerprints,
        )

    def _kinds(self) -> Int64s:
        if self.rule.order != "most-violated" and self.rule.unit_rows == 1:
            return np.zeros(0, np.int64)  # no distances are compared
        norms = self.matrix.norms_squared
        squares = (norms[row] * factor**2 for row, factor in zip(self.rows, self.factors))
        kinds: dict[tuple[int, mpq], int] = {}
        return np.array(
            [kinds.setdefault(key, len(kinds)) for key in zip(squares, self.remainders)]
        )

    def _moves(self, bits: int) -> Moves:
        matrix, count = self.matrix, -(-self.size.bit_length() // bits)
        lengths, columns = [matrix.width] * len(self.rows), np.zeros(0, np.uint32)
        if matrix.is_sparse and not isinstance(matrix, ArrayMatrix):
            supports = [matrix.sparse(row).columns for row in self.rows]
            lengths, columns = list(map(len, supports)), np.fromiter(chain(*supports), np.uint32)
        starts = np.cumsum([0, *lengths], dtype=np.uint64)
        if int(starts[-1]) * count > MAX_CELLS:
            raise TooLarge
        digits, done = np.empty((count, starts[-1]), np.int32), 0
        for block in self._blocks(sparse=len(columns) > 0):
            _write_signed_digits(block, bits, digits[:, done : done + len(block)])
            done += len(block)
        return Moves(starts, columns, digits, bits)

    def _blocks(self, sparse: bool) -> Iterator[NDArray[Any]]:
        """The entries of the moves, exactly, some rows at a time."""
        matrix, task = self.matrix, "preparing the run"
        if isinstance(matrix, ArrayMatrix) and (kind := self._exact_type(matrix)):
            rows, factors = np.array(self.rows), np.array(self.factors, kind)[:, None]
            shape = np.broadcast_to(0, (len(rows), matrix.width))
            for part in slices(shape, task):
                yield (matrix.values[rows[part]] * factors[part]).ravel()
            return
        for first in watched(range(0, len(self.rows), BLOCK_ROWS), task):
            part = slice(first, first + BLOCK_ROWS)
            yield _scaled_entries(matrix, self.rows[part], self.factors[part], sparse)

    def _exact_type(self, matrix: ArrayMatrix) -> type[np.number[Any]] | None:
        """A machine type in which the rows times their factors are exact, if there is one."""
        if matrix.integral and self.size < 2**63:
            return np.int32 if self.size < 2**31 else np.int64
        if not matrix.integral and all(factor.bit_count() == 1 for factor in set(self.factors)):
            return np.float64
        return None


def _check_length(integer: int) -> None:
    if integer.bit_length() > MAX_LENGTH:
        raise TooLarge


def _threshold(boundary: mpq, strict: bool) -> tuple[int, mpq]:
    """The least integer that satisfies the side, and the boundary less the integer before it."""
    if max(boundary.numerator.bit_length() // 2, boundary.denominator.bit_length()) > MAX_LENGTH:
        raise TooLarge
    floor = int(boundary.numerator // boundary.denominator)
    threshold = floor + is_violated(floor - boundary, strict)
    return threshold, boundary - (threshold - 1)


def _scaled_entries(
    matrix: IntegerMatrix, rows: Sequence[int], factors: Sequence[int], sparse: bool
) -> NDArray[np.object_]:
    entries = (matrix.sparse(row).entries if sparse else matrix[row] for row in rows)
    return np.array(
        [factor * entry for factor, row in zip(factors, entries) for entry in row], object
    )


def _write_signed_digits(integers: NDArray[Any], bits: int, out: NDArray[np.int32]) -> None:
    if len(out) == 1:
        out[0] = integers
        return
    rest: NDArray[Any] = abs(integers)
    base = 1 << bits
    for digit in range(len(out)):
        higher = np.floor(rest / base) if integers.dtype.kind == "f" else rest // base
        out[digit], rest = rest - higher * base, higher
    out *= np.where(integers < 0, -1, 1)


def split(integers: NDArray[np.object_], digits: int, bits: int) -> Int64s:
    """Python integers as digits, of which only the top one is signed."""
    out = np.empty((len(integers), digits), np.int64)
    for digit in range(digits - 1):
        out[:, digit], integers = integers & ((1 << bits) - 1), integers >> bits
    out[:, -1] = integers
    return out


def joined(digits: Int64s, bits: int) -> list[int]:
    total = digits[:, -1].astype(object)
    for digit in range(digits.shape[1] - 2, -1, -1):
        total = (total << bits) + digits[:, digit]
    return list(total)
