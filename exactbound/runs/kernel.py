"""The compiled loop for constant steps: a floating-point filter in front of exact integers.

x is scaled to integers, and a step on side j adds the integer vector mⱼ. The side is violated
when mⱼ·x is below an integer threshold. The loop follows in doubles each side's signed distance
from x, and |x|². A distance beyond `Limits.error` settles whether its side is violated. For any
other, the exact x is brought up to date and decides. `compiled.py` proves the error bound.

When all distances are tracked, a step adds a row of the Gram matrix to them, so counting the
violated sides costs one addition and one comparison a side.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix.doubles import Doubles
from exactbound.runs.digits import (
    Int64s,
    Moves,
    add_moves,
    column_of,
    compare,
    exact_slack,
    value_of,
)
from exactbound.runs.sequences import draw
from exactbound.support.compiled import bare_kernel, inlined, kernel, merged, part

CYCLIC, FIRST, FARTHEST, RANDOM, LISTED = range(5)
PRIME = 2**31 - 1
PLACE_WEIGHT = 0x5BD1E995
SLICE_WORK = 2 * 10**8  # operations between two returns to Python, where Ctrl-C is heard
STEPS, CAUGHT_UP, WORK, GRAM_ROWS = range(4)  # the places in `Workspace.counts`


class Tables(NamedTuple):
    """What stays fixed. A unit is what one visit looks at: a row, or a point with its rivals."""

    moves: Moves
    thresholds: Int64s  # (sides, 2E − 1)
    remainders: Doubles  # in [0, 1]: the exact boundary is at threshold − 1 + remainder
    lengths: Doubles  # |m|
    kinds: Int64s  # equal for sides of equal length and remainder
    units: Int64s  # each side's unit
    unit_starts: Int64s  # each unit's first side, and then the number of sides
    fingerprints: Int64s  # of each move, modulo PRIME


class Settings(NamedTuple):
    order: int
    seed: int
    tracking: bool  # whether all distances are kept up to date, or each is found when needed
    rivals: bool  # whether a unit is a point with several rivals


class Limits(NamedTuple):
    error: float  # of any distance
    tie: float  # the relative error of a distance that is worked out from an exact slack
    square: float  # the loop returns when |x|² passes this
    fewest: int  # count exactly only where fewer sides than this may be violated


class Workspace(NamedTuple):
    x: Int64s  # (n, E): exact after the first `counts[CAUGHT_UP]` steps
    shadow: Doubles  # x in doubles; once distances are tracked, zeros for scratch
    offsets: Doubles  # a side's distance is m·x/|m| less this
    distances: Doubles  # padded with infinities to a whole number of vector registers
    gram: Doubles  # rows of changes in the distances; the last is scratch, for when all are full
    slots: Int64s  # each side's row of `gram`, or −1
    chosen: Int64s  # the sides stepped on
    squares: Doubles  # |x|² after each step
    tally: Int64s
    slacks: Int64s  # scratch for two exact slacks
    counts: Int64s


def _digit_product(moves: Moves, side: int, digit: int, vector: Doubles) -> float:
    first, end = moves.starts[side], moves.starts[side + 1]
    digits, total = moves.digits[digit, first:end], 0.0
    if len(moves.columns):
        columns = moves.columns[first:end]
        for place in range(len(digits)):
            total += digits[place] * vector[columns[place]]
    else:
        for place in range(len(digits)):
            total += digits[place] * vector[place]
    return total


# The error bound of a dot product holds for any order of summation, so that may be chosen freely.
_digit_dot = kernel(_digit_product, _nrt=False, forceinline=True, fastmath={"reassoc"})


@part
def _dot(moves: Moves, side: int, vector: Doubles) -> float:
    total = 0.0
    for digit in range(len(moves.digits) - 1, -1, -1):
        total = total * (1 << moves.bits) + _digit_dot(moves, side, digit, vector)
    return total


@merged
def _add_move(moves: Moves, side: int, vector: Doubles, sign: float) -> None:
    for entry in range(moves.starts[side], moves.starts[side + 1]):
        vector[column_of(moves, side, entry)] += sign * value_of(moves, entry)


@bare_kernel
def measure(moves: Moves, weights: Int64s, lengths: Doubles, fingerprints: Int64s) -> None:
    """Fill in each move's length, and the product of its digits and `weights` modulo PRIME."""
    for side in range(len(lengths)):
        square, fingerprint = 0.0, 0
        for entry in range(moves.starts[side], moves.starts[side + 1]):
            square += value_of(moves, entry) ** 2
            for digit in range(len(moves.digits)):
                term = moves.digits[digit, entry] * weights[column_of(moves, side, entry), digit]
                fingerprint += term % PRIME
        lengths[side], fingerprints[side] = np.sqrt(square), fingerprint % PRIME


@part
def _catch_up(moves: Moves, space: Workspace) -> None:
    counts = space.counts
    pending = space.chosen[counts[CAUGHT_UP] : counts[STEPS]]
    counts[WORK] += add_moves(moves, space.x, pending, space.tally)
    counts[CAUGHT_UP] = counts[STEPS]


@part
def _violates_exactly(tables: Tables, space: Workspace, side: int) -> bool:
    """This leaves the exact slack in `space.slacks[0]`."""
    _catch_up(tables.moves, space)
    slack = space.slacks[0]
    space.counts[WORK] += exact_slack(tables.moves, side, space.x, tables.thresholds[side], slack)
    return bool(slack[-1] < 0)


@merged
def _find_distance(tables: Tables, space: Workspace, side: int) -> None:
    along = _dot(tables.moves, side, space.shadow) / tables.lengths[side]
    space.distances[side] = along - space.offsets[side]
    entries = np.int64(tables.moves.starts[side + 1] - tables.moves.starts[side])
    space.counts[WORK] += (8 + entries) * len(tables.moves.digits)


@merged
def _first_violated(
    tables: Tables, space: Workspace, tracking: bool, error: float, first: int, end: int
) -> int:
    for side in range(first, end):
        if not tracking:
            _find_distance(tables, space, side)
        distance = space.distances[np.uint64(side)]
        if distance <= error and (distance < -error or _violates_exactly(tables, space, side)):
            return side
    return -1


@bare_kernel
def _clear_farthest(distances: Doubles, error: float) -> tuple[int, float]:
    """The side that is surely the farthest violated one, or −1; and a limit on its distance."""
    # Read as unsigned integers, negative doubles are the largest, and grow with their size.
    patterns, largest = distances.view(np.uint64), np.uint64(0)
    for j in range(len(patterns)):
        largest = max(largest, patterns[j])
    lowest = min(np.uint64(largest).view(np.float64), 0.0)
    cutoff, contenders, total = lowest + 2 * error, 0, 0
    for j in range(len(distances)):
        contenders += distances[j] <= cutoff
        total += j if distances[j] <= cutoff else 0
    return total if contenders == 1 and lowest < -error else -1, cutoff


@merged
def _farthest(tables: Tables, space: Workspace, limits: Limits, first: int, end: int) -> int:
    """The first of the farthest violated sides; −1 if there is none, or it is too close to call."""
    clear, cutoff = _clear_farthest(space.distances[first:end], limits.error)
    if clear >= 0:
        return first + clear
    return _farthest_exactly(tables, space, limits.tie, cutoff, first, end)


@part
def _farthest_exactly(
    tables: Tables, space: Workspace, tie: float, cutoff: float, first: int, end: int
) -> int:
    """Compare sides of one kind by their exact slacks, and others by doubles made from those."""
    slack, best_slack = space.slacks[0], space.slacks[1]
    best, best_distance = -1, 0.0
    for side in range(first, end):
        if space.distances[side] > cutoff or not _violates_exactly(tables, space, side):
            continue
        # Horner's rule is exact below 2⁵³, and cancels nothing above.
        value = 0.0
        for digit in range(len(slack) - 1, -1, -1):
            value = value * (1 << tables.moves.bits) + slack[digit]
        distance = (tables.remainders[side] - (value + 1)) / tables.lengths[side]
        if best < 0:
            farther = True
        elif tables.kinds[side] == tables.kinds[best]:
            farther = compare(slack, best_slack) < 0
        elif abs(distance - best_distance) < tie * (distance + best_distance):
            return -1
        else:
            farther = distance > best_distance
        if farther:
            best, best_distance = side, distance
            for digit in range(len(slack)):
                best_slack[digit] = slack[digit]
    return best


@part
def _top_rival(tables: Tables, space: Workspace, tracking: bool, limits: Limits, unit: int) -> int:
    first, end = tables.unit_starts[unit], tables.unit_starts[unit + 1]
    if not tracking:
        for side in range(first, end):
            _find_distance(tables, space, side)
    return _farthest(tables, space, limits, first, end)


@inlined
def _pick(
    tables: Tables,
    space: Workspace,
    settings: Settings,
    limits: Limits,
    visits: Int64s,
    place: int,
) -> tuple[int, int]:
    """The side to step on, or −1 if none can be picked here; and the place after it."""
    order, seed, tracking, rivals = settings
    sides, side, misses = len(tables.lengths), -1, 0
    if order == FARTHEST:
        return _farthest(tables, space, limits, 0, len(space.distances)), place
    while side < 0:
        if order == LISTED:
            if place == len(visits) or space.counts[WORK] > 2 * SLICE_WORK:
                return -1, place
            first, end = tables.unit_starts[visits[place]], tables.unit_starts[visits[place] + 1]
            place += 1
        elif order == RANDOM:
            if misses > 8 * sides + 64:  # perhaps no side is violated
                return -1, place
            first, place = draw(seed, place, sides), place + 1
            end = first + 1
            if rivals:
                unit = tables.units[first]
                first, end = tables.unit_starts[unit], tables.unit_starts[unit + 1]
        elif misses < 2:
            first, end = (place, sides) if misses == 0 else (0, place)
        else:
            return -1, place
        side = _first_violated(tables, space, tracking, limits.error, first, end)
        misses += 1
    if order == CYCLIC:
        place = tables.unit_starts[tables.units[side] + 1]
        place = 0 if place == sides else place
    if rivals:
        side = _top_rival(tables, space, tracking, limits, tables.units[side])
    return side, place


@part
def _fill_gram(tables: Tables, space: Workspace, side: int) -> int:
    """Work out what a step on the side adds to each distance, and return its row of `gram`."""
    slot: int = space.counts[GRAM_ROWS]
    if slot < len(space.gram) - 1:
        space.slots[side] = slot
        space.counts[GRAM_ROWS] += 1
    _add_move(tables.moves, side, space.shadow, 1.0)
    for other in range(len(tables.lengths)):
        space.gram[slot, other] = _dot(tables.moves, other, space.shadow) / tables.lengths[other]
    _add_move(tables.moves, side, space.shadow, -1.0)
    space.counts[WORK] += tables.moves.digits.size + 8 * len(tables.lengths)
    return slot


@merged
def _shift(distances: Doubles, gram: Doubles, slot: int, error: float) -> int:
    """Add a row of changes to the distances, and count the sides that are surely violated."""
    violated = 0
    for j in range(len(distances)):
        distance = distances[j] + gram[np.uint64(slot), j]
        distances[j] = distance
        violated += distance < -error
    return violated


@part
def _count_doubtful(tables: Tables, space: Workspace, error: float, enough: int) -> int:
    """How many of the sides in doubt are violated, up to `enough`."""
    count = 0
    for side in range(len(tables.lengths)):
        if count < enough and abs(space.distances[side]) <= error:
            count += _violates_exactly(tables, space, side)
    return count


@merged
def _holds(table: Int64s, key: int) -> bool:
    """Look in a hash table with linear probing, whose empty cells hold −1."""
    mask = len(table) - 1
    cell = key & mask
    while table[cell] >= 0 and table[cell] != key:
        cell = (cell + 1) & mask
    return bool(table[cell] == key)


@bare_kernel
def advance(
    tables: Tables,
    space: Workspace,
    settings: Settings,
    limits: Limits,
    position: tuple[int, int, float],
    visits: Int64s,
    watched: NDArray[np.int64],
    most: int,
) -> tuple[int, int, int, int]:
    """Make up to `most` steps from `space.x`, given its place, its fingerprint and |x|².

    Stops early when no side can be picked, x passes its limit, or the state's fingerprint is in
    the hash table `watched`. Returns the number of steps, the new place, and the first step with
    the fewest violated sides and their number, if that is below the limit; else 0 and the limit.
    """
    place, fingerprint, square = position
    counts, error = space.counts, limits.error
    counts[STEPS] = counts[CAUGHT_UP] = counts[WORK] = 0
    if settings.tracking:
        for side in range(len(tables.lengths)):
            _find_distance(tables, space, side)
        space.shadow[:] = 0
    steps, best, fewest = 0, 0, limits.fewest
    while steps < most and (steps == 0 or counts[WORK] < SLICE_WORK):
        side, next_place = _pick(tables, space, settings, limits, visits, place)
        if side < 0:
            break
        length = tables.lengths[side]
        square += length * (2 * (space.distances[side] + space.offsets[side]) + length)
        space.chosen[steps], space.squares[steps] = side, square
        place, steps = next_place, steps + 1
        counts[STEPS] = steps

        if settings.tracking:
            slot = space.slots[side] if space.slots[side] >= 0 else _fill_gram(tables, space, side)
            violated = _shift(space.distances, space.gram, slot, error)
            counts[WORK] += len(space.distances)
            if violated < fewest:
                violated += _count_doubtful(tables, space, error, fewest - violated)
            if violated < fewest:
                best, fewest = steps, violated
        else:
            _add_move(tables.moves, side, space.shadow, 1.0)

        fingerprint += tables.fingerprints[side]
        fingerprint -= PRIME if fingerprint >= PRIME else 0
        repeats = settings.order <= FARTHEST and _holds(watched, fingerprint + place * PLACE_WEIGHT)
        if repeats or square > limits.square:
            break
    _catch_up(tables.moves, space)
    return steps, place, best, fewest
