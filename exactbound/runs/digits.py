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

from exactbound.support.compiled import bare_kernel, merged, part

Integers = NDArray[np.int64]
Doubles = NDArray[np.float64]


class Moves(NamedTuple):
    """A row of integers for each side, which a step on it adds to x.

    Side j has the entries from `starts[j]` up to `starts[j + 1]`. `columns` is empty if every
    side has them all. `values` are the entries as doubles, or as they are if they have one digit.
    """

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    digits: NDArray[np.int32]  # (entries, digits)
    values: Doubles | NDArray[np.int32]
    bits: int


@merged
def column_of(moves: Moves, side: int, entry: int) -> np.uint64:
    if len(moves.columns):
        return np.uint64(moves.columns[entry])
    return np.uint64(entry - moves.starts[side])


@merged
def _carry(number: Integers, bits: int) -> None:
    for digit in range(len(number) - 1):
        number[digit + 1] += number[digit] >> bits
        number[digit] &= (1 << bits) - 1


@bare_kernel
def add_moves(moves: Moves, x: Integers, sides: Integers, tally: Integers) -> int:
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
                for digit in range(moves.digits.shape[1]):
                    number[digit] += times * moves.digits[entry, digit]
                _carry(number, moves.bits)
                work += 2 * len(number)
    return work


@part
def exact_slack(moves: Moves, side: int, x: Integers, threshold: Integers, out: Integers) -> int:
    """Put move·x − threshold in `out`, and return the work done."""
    for digit in range(len(out)):
        out[digit] = -threshold[digit]
    work = 0
    for entry in range(moves.starts[side], moves.starts[side + 1]):
        number = x[column_of(moves, side, entry)]
        for p in range(moves.digits.shape[1]):
            for q in range(len(number)):
                out[p + q] += moves.digits[entry, p] * number[q]
            work += len(number)
    _carry(out, moves.bits)
    return work


@bare_kernel
def first_longest(
    moves: Moves, x: Integers, sides: Integers, times: Integers, tally: Integers, squares: Integers
) -> int:
    """Of these times in the run from x along `sides`, the first with the largest |x|².

    `squares` is scratch for two products, and x is moved on to the last time.
    """
    square, record = squares[0], squares[1]
    now, longest = 0, -1
    for time in times:
        add_moves(moves, x, sides[now:time], tally)
        now = time
        square[:] = 0
        for column in range(len(x)):
            for p in range(x.shape[1]):
                for q in range(x.shape[1]):
                    square[p + q] += x[column, p] * x[column, q]
        _carry(square, moves.bits)
        if longest < 0 or compare(square, record) > 0:
            square, record, longest = record, square, time
    return longest


@merged
def compare(first: Integers, second: Integers) -> int:
    """A number with the sign of first − second."""
    for digit in range(len(first) - 1, -1, -1):
        if first[digit] != second[digit]:
            return 1 if first[digit] > second[digit] else -1
    return 0
