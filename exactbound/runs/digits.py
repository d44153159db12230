"""Exact integers of several digits, for the decisions that the compiled filter cannot make.

Digits are in base 2^bits, least first. All digits of a move's entry have its sign. In x and in
a product only the top digit is signed, and the others are at least 0.

No int64 overflows. Let x and the moves have at most E digits, each of size at most 2^bits, where
n·E·4^bits ≤ 2⁵⁸. A digit of a product is then a sum of at most n·E terms below 4^bits, and
adding a threshold's digit and a carry leaves it below 2⁶⁰. A sum of at most 2¹⁶ moves is far less.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.support.compiled import bare_kernel, kernel, merged, part

Int64s = NDArray[np.int64]


class Moves(NamedTuple):
    """A row of integers for each side, which a step on it adds to x.

    Side j has the entries from `starts[j]` up to `starts[j + 1]`. `columns` is empty if every
    side has them all.
    """

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    digits: NDArray[np.int32]  # (digits, entries)
    bits: int


@merged
def column_of(moves: Moves, side: int, entry: int) -> np.uint64:
    if len(moves.columns):
        return np.uint64(moves.columns[entry])
    return np.uint64(entry - moves.starts[side])


@merged
def value_of(moves: Moves, entry: int) -> float:
    """An entry as a double, rounded at most once for each digit."""
    value = 0.0
    for digit in range(len(moves.digits) - 1, -1, -1):
        value = value * (1 << moves.bits) + moves.digits[digit, entry]
    return value


@merged
def _carry(number: Int64s, bits: int) -> None:
    for digit in range(len(number) - 1):
        number[digit + 1] += number[digit] >> bits
        number[digit] &= (1 << bits) - 1


@bare_kernel
def add_moves(moves: Moves, x: Int64s, sides: Int64s, tally: Int64s) -> int:
    """Add these sides' moves to x, and return the work done. `tally` begins and ends as zeros."""
    work = 0
    for side in sides:
        tally[side] += 1
    for side in sides:
        times = tally[side]
        if times:
            tally[side] = 0
            for entry in range(moves.starts[side], moves.starts[side + 1]):
                number = x[column_of(moves, side, entry)]
                for digit in range(len(moves.digits)):
                    number[digit] += times * moves.digits[digit, entry]
                _carry(number, moves.bits)
                work += 2 * len(number)
    return work


@part
def exact_slack(moves: Moves, side: int, x: Int64s, threshold: Int64s, out: Int64s) -> int:
    """Put move·x − threshold in `out`, and return the work done."""
    for digit in range(len(out)):
        out[digit] = -threshold[digit]
    work = 0
    for entry in range(moves.starts[side], moves.starts[side + 1]):
        number = x[column_of(moves, side, entry)]
        for p in range(len(moves.digits)):
            for q in range(len(number)):
                out[p + q] += moves.digits[p, entry] * number[q]
            work += len(number)
    _carry(out, moves.bits)
    return work


@kernel
def first_longest(moves: Moves, x: Int64s, sides: Int64s, times: Int64s) -> int:
    """Of these times in the run from x along `sides`, the first with the largest |x|².

    Only the growth of |x|² is kept, so the columns that do not move cost nothing.
    """
    growth = np.zeros(2 * x.shape[1] - 1, np.int64)
    record = growth.copy()
    tally, seen = np.zeros(len(moves.starts), np.int64), np.zeros(len(x), np.bool_)
    x, now, longest = x.copy(), 0, -1
    for time in times:
        columns = _moved_columns(moves, sides[now:time], seen)
        _add_squares(x, columns, -1, growth)
        add_moves(moves, x, sides[now:time], tally)
        _add_squares(x, columns, 1, growth)
        _carry(growth, moves.bits)
        now = time
        if longest < 0 or compare(growth, record) > 0:
            longest = time
            for digit in range(len(growth)):
                record[digit] = growth[digit]
    return longest


@kernel
def _moved_columns(moves: Moves, sides: Int64s, seen: NDArray[np.bool_]) -> list[int]:
    """`seen` is scratch, and all false before and after."""
    if not len(moves.columns):
        return list(range(len(seen)))
    columns = [0][:0]  # empty, and of a type that Numba can tell
    for side in sides:
        for column in moves.columns[moves.starts[side] : moves.starts[side + 1]]:
            if not seen[column]:
                seen[column] = True
                columns.append(column)
    for column in columns:
        seen[column] = False
    return columns


@kernel
def _add_squares(x: Int64s, columns: list[int], sign: int, total: Int64s) -> None:
    for column in columns:
        for p in range(x.shape[1]):
            for q in range(x.shape[1]):
                total[p + q] += sign * x[column, p] * x[column, q]


@merged
def compare(first: Int64s, second: Int64s) -> int:
    """A number with the sign of first − second."""
    for digit in range(len(first) - 1, -1, -1):
        if first[digit] != second[digit]:
            return 1 if first[digit] > second[digit] else -1
    return 0
