"""The compiled loop for a constant step, in integers of several digits.

An array of shape (digits, count) holds `count` integers in base 2^bits, least digit first. Only
the top digit is signed. Every slack is kept up to date by adding a row of the Gram matrix, so
counting the violated sides costs one addition and one comparison a side.

No int64 overflows. Let x, the moves and the rows have at most E digits, each of size at most
2^bits, where n·E·4^bits ≤ 2⁵⁸. After a step, x's top digit is at most 2^(bits+1) + 1 in size, and
the loop returns if |x| has reached 2^(E·bits). So a digit of a product is a sum of at most n·E
terms below 8·4^bits; adding an offset or a Gram entry, and a carry, leaves it below 2⁶².
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.runs import orders
from exactbound.support.compiled import kernel, merged

Digits = NDArray[np.int64]
CYCLIC, FIRST, FARTHEST, RANDOM = range(4)
PRIME = 2**61 - 1
PLACE_WEIGHT = 0x5BD1E995
SLICE_WORK = 3 * 10**8  # operations between two returns to Python, where Ctrl-C is heard

draw = kernel(orders.draw)


class Tables(NamedTuple):
    """What stays fixed. Side j is violated when rows[j]·x + offsets[j] < 0."""

    rows: NDArray[np.int32]  # (digits, n, sides)
    offsets: Digits  # (2E − 1, sides)
    moves: NDArray[np.int32]  # (sides, E, n)
    resume: Digits  # where the cyclic order goes on after each side
    prints: Digits  # each move's fingerprint, modulo PRIME
    limits: Digits  # 1 for a strict side, which its offset has had taken off
    weights: NDArray[np.float64]  # 1/|row|
    kinds: Digits  # equal for sides of equal norm and strictness
    bits: int


class Gram(NamedTuple):
    """The change in every slack under a move. The last row is scratch, for when the rest fill."""

    rows: Digits  # (capacity + 1, 2E − 1, sides)
    slots: Digits  # each side's row, or −1; then the number of rows in use


@kernel
def _carry(values: Digits, bits: int) -> None:
    mask = (1 << bits) - 1
    for digit in range(len(values) - 1):
        for i in range(values.shape[1]):
            values[digit + 1, i] += values[digit, i] >> bits
            values[digit, i] &= mask


@kernel
def _add_product(out: Digits, rows: NDArray[np.int32], vector: NDArray[np.int32]) -> None:
    for p in range(len(rows)):
        for q in range(len(vector)):
            for c in range(vector.shape[1]):
                factor, column, total = vector[q, c], rows[p, c], out[p + q]
                if factor:
                    for i in range(len(total)):
                        total[i] += column[i] * factor


@merged
def _violates(rows: NDArray[np.int32], offsets: Digits, bits: int, x: Digits, side: int) -> bool:
    total = 0
    for digit in range(len(offsets)):
        total = (total >> bits) + offsets[digit, side]
        for p in range(max(0, digit + 1 - len(x)), min(len(rows), digit + 1)):
            for c in range(x.shape[1]):
                total += rows[p, c, side] * x[digit - p, c]
    return total < 0


@kernel
def _farthest(tables: Tables, slacks: Digits, distances: NDArray[np.float64]) -> int:
    """The violated side farthest away, or −1 if there is none or it is too close to call.

    Horner's rule is exact below 2⁵³ and cancels nothing above, so a distance is good to a
    relative 2⁻⁴⁶. A side that falls short of the largest by a relative 2⁻⁴⁰ is not the farthest.
    """
    top, base, largest, found = len(slacks) - 1, float(1 << tables.bits), 0.0, -1
    for j in range(len(distances)):
        value = float(slacks[top, j])
        for digit in range(top - 1, -1, -1):
            value = value * base + slacks[digit, j]
        distances[j] = -(value + tables.limits[j]) * tables.weights[j] if value < 0 else -1.0
        largest = max(largest, distances[j])
    for j in range(len(distances)):
        if distances[j] < largest * (1 - 2.0**-40):
            continue
        found = j if found < 0 else found
        for digit in range(top + 1):
            unlike = tables.kinds[j] != tables.kinds[found]
            if largest > 0 and (unlike or slacks[digit, j] != slacks[digit, found]):
                return -1
    return found


@merged
def _beats(x: Digits, record: Digits, square: Digits, bits: int) -> bool:
    """Put |x|² in `square`, and say whether it is above `record`."""
    total, above, top = 0, False, len(square) - 1
    for digit in range(top + 1):
        total >>= bits
        for p in range(max(0, digit + 1 - len(x)), min(len(x), digit + 1)):
            for c in range(x.shape[1]):
                total += x[p, c] * x[digit - p, c]
        square[digit] = total if digit == top else total & ((1 << bits) - 1)
        if square[digit] != record[digit]:
            above = square[digit] > record[digit]
    return above


@kernel
def advance(
    tables: Tables,
    gram: Gram,
    rule: tuple[int, int, bool],
    position: tuple[Digits, int, int],
    watched: Digits,
    chosen: Digits,
) -> tuple[int, int, int, int, int]:
    """Fill `chosen` with the sides stepped on from `position`: x, the place and x's fingerprint.

    Stops early when no side can be picked, x outgrows its digits, or the state's fingerprint is
    in the hash table `watched`. Returns the number of steps, the new place, the step of largest
    norm and, if the rule keeps all slacks, the step with the fewest violated sides and their count.
    """
    (order, seed, all_slacks), (x, place, fingerprint) = rule, position
    rows, offsets, moves, resume, prints, _, _, _, bits = tables
    changes, slots = gram
    slacks, top, sides = offsets.copy(), len(offsets) - 1, len(moves)
    if all_slacks:
        _add_product(slacks, rows, x.astype(np.int32))
        _carry(slacks, bits)
    distances = np.empty(sides)
    record, square = np.zeros(top + 1, np.int64), np.zeros(top + 1, np.int64)
    steps, peak, best, fewest = 0, 0, 0, sides + 1
    work, row_work = 0, len(rows) * x.size
    while steps < len(chosen) and work < SLICE_WORK:
        side = _farthest(tables, slacks, distances) if order == FARTHEST else -1
        j = place if order == CYCLIC else 0
        for _ in range(0 if order == FARTHEST else sides):
            if slacks[top, j] < 0 if all_slacks else _violates(rows, offsets, bits, x, j):
                side = j
                break
            j = j + 1 if j + 1 < sides else 0
            work += 1 if all_slacks else 4 * row_work
        if side < 0:
            break
        while order == RANDOM:
            side, place = draw(seed, place, sides), place + 1
            if slacks[top, side] < 0 if all_slacks else _violates(rows, offsets, bits, x, side):
                break
        place = resume[side] if order == CYCLIC else place
        chosen[steps] = side
        steps += 1

        _shift(x, moves, side, bits)
        work += len(x) * x.size
        if _beats(x, record, square, bits):
            peak = steps
            for digit in range(top + 1):
                record[digit] = square[digit]
        if all_slacks:
            work += 2 * slacks.size + (sides * row_work if slots[side] < 0 else 0)
            slot = slots[side] if slots[side] >= 0 else _fill(tables, gram, side)
            violated = _shift(slacks, changes, slot, bits)
            if violated < fewest:
                fewest, best = violated, steps
        fingerprint += prints[side]
        fingerprint -= PRIME if fingerprint >= PRIME else 0
        outgrown = square[top] >> 2 * bits > 0
        if outgrown or (order != RANDOM and _holds(watched, fingerprint + place * PLACE_WEIGHT)):
            break
    return steps, place, peak, best, fewest


@kernel
def _fill(tables: Tables, gram: Gram, side: int) -> int:
    slot: int = gram.slots[-1]
    if slot < len(gram.rows) - 1:
        gram.slots[side], gram.slots[-1] = slot, slot + 1
    gram.rows[slot].fill(0)
    _add_product(gram.rows[slot], tables.rows, tables.moves[side])
    return slot


@merged
def _shift(values: Digits, changes: NDArray[Any], slot: int, bits: int) -> int:
    """Add one row of changes to the values, and count those below 0."""
    top, negative = len(values) - 1, 0
    for digit in range(top):
        for j in range(values.shape[1]):
            total = values[digit, j] + changes[slot, digit, j]
            values[digit, j] = total & ((1 << bits) - 1)
            values[digit + 1, j] += total >> bits
    for j in range(values.shape[1]):
        total = values[top, j] + changes[slot, top, j]
        values[top, j] = total
        negative += total < 0
    return negative


@merged
def _holds(table: Digits, key: int) -> bool:
    """Look in a hash table with linear probing, whose empty cells hold −1."""
    mask = len(table) - 1
    cell = key & mask
    while table[cell] >= 0 and table[cell] != key:
        cell = (cell + 1) & mask
    return bool(table[cell] == key)
