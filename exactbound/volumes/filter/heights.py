"""An upper bound on R·vol(B̂) over every order of a basis, and the order that seems best.

With v the volume of a flat's unit vectors and Y = Rv, the ladder's step reads

    Y'² = Y² + 2zcY + z²,  where z = u₀v + qY and c² = 1 − v'²/v².

No small volume divides here, so absolute errors in the Gram minors are all that matter. Where
many bases tie, this is most of the work; so bases wait in a queue, and are bounded one to a lane.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.exact.rounding import log2
from exactbound.support.budget import watched
from exactbound.support.compiled import bare_kernel, inlined, merged, part
from exactbound.volumes.chains import Chain
from exactbound.volumes.filter.frames import PREPARING, CoordinateFrame, unit_vectors
from exactbound.volumes.filter.lanes import (
    WIDE,
    Lanes,
    lane,
    load_row,
    maximum,
    minimum,
    root,
    store,
)
from exactbound.volumes.filter.logs import ONE, power
from exactbound.volumes.filter.pointers import by_reference
from exactbound.volumes.filter.state import Callback, Channel, charge, integers, report
from exactbound.volumes.goals import SmallestBasis

MAX_QUEUE = 4096
# The tables have 2^rank rows, so past this rank they get few lanes.
MAX_WIDE_RANK, FEW_LANES = 10, 4
# Overshoots are raised to 2^−this times a basis's largest, so that their squares do not underflow.
MAX_DROP = 200
# Places in `Heights.counts`.
WAITING, ROOM = range(2)


class FloatChain(NamedTuple):
    """A Chain in floats. With no Chain, the arrays are empty."""

    units: np.ndarray  # [line, column], in an orthonormal frame
    mantissas: np.ndarray  # each u₀/√K is mantissa·2^exponent, with a mantissa of at most 1
    exponents: np.ndarray
    growth: float  # q; infinite if Y could overflow


class Heights(NamedTuple):
    """The queue, and tables whose last index is the lane."""

    units: np.ndarray
    mantissas: np.ndarray
    exponents: np.ndarray
    growth: float
    below_top: float  # Y² ≤ this·Σu₀² on any m − 1 lines; infinite if that is not known
    ridge: float  # added to the Gram matrix's diagonal, so that every pivot is positive
    error: float  # of any Gram minor
    slots: tuple[int, ...]  # one for each lane, so that the type says how many there are
    halves: np.ndarray  # [k]: 2^−k
    bases: np.ndarray  # [place in the queue, member]
    lowers: np.ndarray  # [place]: a basis matters if this is at most 2^(limit + shift)·Y
    shifts: np.ndarray
    counts: np.ndarray
    vectors: np.ndarray  # [member·m + column]
    overshoots: np.ndarray  # [member]
    blocks: np.ndarray  # [(depth·m + i)·m + j]: Schur complements
    stack: np.ndarray  # [depth]: the last member of the set
    grams: np.ndarray  # [set]: v²
    heights: np.ndarray  # [set]: Y


def float_chain(goal: SmallestBasis, frame: CoordinateFrame) -> FloatChain:
    if not isinstance(goal, Chain):
        return FloatChain(np.empty((0, 0)), np.empty(0), integers(0), 0.0)
    # The last factor of each bound allows for the rounding here.
    floor = min(filter(None, goal.overshoots)) / 4**MAX_DROP
    squares = [(u or floor) / goal.factor for u in watched(goal.overshoots, PREPARING)]
    exponents = [-(-log2(square, "up") // 2) for square in watched(squares, PREPARING)]
    mantissas = np.sqrt([float(square / mpq(4) ** e) for square, e in zip(squares, exponents)])
    if goal.growth > 2 ** (800 // goal.lines.rank):
        growth = np.inf
    else:
        growth = sqrt(max(goal.growth, mpq(1, 4**MAX_DROP))) if goal.growth else 0.0
    return FloatChain(unit_vectors(goal.lines, frame), mantissas, np.array(exponents), growth)


def fresh_heights(chain: FloatChain, rank: int) -> Heights:
    rank = rank if chain.units.size else 0
    ridge = 2 * rank * (rank + 7) * 2.0**-53
    lanes = WIDE if rank <= MAX_WIDE_RANK else FEW_LANES
    grams, heights = np.zeros((2, 1 << rank, lanes))
    grams[0] = 1
    return Heights(
        *chain,
        (1 + 1 / (rank - 2)) ** (rank - 2) if rank > 2 and not chain.growth else np.inf,
        ridge,
        2 * rank * ridge,
        (0,) * lanes,
        np.ldexp(1.0, -np.arange(MAX_DROP + 1)),
        integers(MAX_QUEUE, rank),
        np.empty(MAX_QUEUE),
        integers(MAX_QUEUE),
        np.array([0, FEW_LANES]),
        np.empty((rank * rank, lanes)),
        np.empty((rank, lanes)),
        np.empty(((rank + 1) * rank * rank, lanes)),
        integers(rank + 1),
        grams,
        heights,
    )


@part
def _top_exponent(space: Heights, place: int) -> int:
    top = space.exponents[space.bases[place, 0]]
    for member in range(1, space.bases.shape[1]):
        top = max(top, space.exponents[space.bases[place, member]])
    return int(top)


@inlined
def _fill_lanes(space: Heights, first: int, count: int) -> None:
    """Set out the overshoots and Gram matrices of some bases. Spare lanes repeat the last."""
    units, vectors, blocks = space.units, space.vectors, space.blocks
    rank, slots = space.bases.shape[1], space.slots
    for slot in range(len(slots)):
        place = first + min(slot, count - 1)
        top = _top_exponent(space, place)
        for member in range(rank):
            line = np.uint64(space.bases[place, member])
            drop = min(top - space.exponents[line], MAX_DROP)
            space.overshoots[member, slot] = space.mantissas[line] * space.halves[drop]
            for column in range(rank):
                vectors[np.uint64(member * rank + column), slot] = units[line, column]
    for i in range(rank):
        for j in range(i, rank):
            total = load_row(vectors, i * rank, slots) * load_row(vectors, j * rank, slots)
            for column in range(1, rank):
                left = load_row(vectors, i * rank + column, slots)
                total = total + left * load_row(vectors, j * rank + column, slots)
            store(blocks, i * rank + j, 0, total + (space.ridge if i == j else 0.0))


@inlined
def _find_grams(space: Heights, omitted: int) -> int:
    """The principal minors that omit at most so many lines, by shared Cholesky steps.

    Returns the lanes in which every pivot was positive.
    """
    blocks, stack, grams, rank = space.blocks, space.stack, space.grams, space.bases.shape[1]
    stack[0], slots = -1, space.slots
    depth, members, positive = 0, 0, -1
    while depth >= 0:
        stack[depth] += 1
        new = stack[depth]
        if new == rank or new - depth > omitted:
            depth -= 1
            members -= 1 << stack[max(depth, 0)]
            continue
        lead = (depth * rank + new) * rank
        pivot = load_row(blocks, lead + new, slots)
        positive &= pivot > 0.0
        store(grams, members + (1 << new), 0, load_row(grams, members, slots) * pivot)
        for i in range(new + 1, rank):
            ratio, row = load_row(blocks, lead + i, slots) / pivot, (depth * rank + i) * rank
            for j in range(i, rank):
                entry = load_row(blocks, row + j, slots) - ratio * load_row(blocks, lead + j, slots)
                store(blocks, row + rank * rank + j, 0, entry)
        members += 1 << new
        depth += 1
        stack[depth] = new
    return positive


@inlined
def _by_last_step(space: Heights) -> Lanes:
    """Y' ≤ Y + u₀v, with the closed form for Y. Where many bases tie, this discards most."""
    rank, slots = space.bases.shape[1], space.slots
    highest = zero = load_row(space.heights, 0, slots)
    for last in range(rank):
        squares = zero
        for other in range(rank):
            if other != last:
                overshoot = load_row(space.overshoots, other, slots)
                squares = squares + overshoot * overshoot
        gram = load_row(space.grams, (1 << rank) - 1 - (1 << last), slots)
        step = load_row(space.overshoots, last, slots) * root(gram + space.error)
        highest = maximum(highest, root(space.below_top * squares) + step)
    return highest


@merged
def _step(space: Heights, members: int, last: int) -> Lanes:
    """Y² for a set, in the best order that ends with one member."""
    before, slots = members - (1 << last), space.slots
    height = load_row(space.heights, before, slots)
    square = minimum(load_row(space.grams, before, slots) + space.error, 1.0)
    sine = maximum(load_row(space.grams, members, slots) - space.error, 0.0) / square
    z = load_row(space.overshoots, last, slots) * root(square) + space.growth * height
    return height * (height + 2.0 * z * root(maximum(1 + 2.0**-50 - sine, 0.0))) + z * z


@inlined
def _by_every_order(space: Heights) -> Lanes:
    rank, slots = space.bases.shape[1], space.slots
    for members in range(1, 1 << rank):
        highest = load_row(space.heights, 0, slots)
        for last in range(rank):
            if members >> last & 1:
                highest = maximum(highest, _step(space, members, last))
        store(space.heights, members, 0, root(highest))
    return load_row(space.heights, (1 << rank) - 1, slots)


@inlined
def _best_order(space: Heights, place: int, slot: int) -> np.ndarray:
    rank = space.bases.shape[1]
    members = (1 << rank) - 1
    for position in range(rank - 1, -1, -1):
        best, highest = -1, 0.0
        for last in range(rank):
            if members >> last & 1:
                height = lane(_step(space, members, last), slot)
                if best < 0 or height > highest:
                    best, highest = last, height
        space.stack[position] = space.bases[place, best]
        members -= 1 << best
    return space.stack


@bare_kernel
def drain(tables: Heights, channel: Channel, callback: Callback) -> None:
    """Empty the queue. A quick pass thins it, and a thorough one reports what may be a record."""
    space = by_reference(tables)
    rank, lanes, count = space.bases.shape[1], len(space.slots), space.counts[WAITING]
    for passed in range(space.below_top == np.inf, 2):
        thorough, kept = passed == 1, 0
        for first in range(0, count, lanes):
            taken = min(lanes, count - first)
            charge(
                channel.board,
                callback,
                lanes * (rank << rank if thorough else rank * rank * rank) // 4,
            )
            _fill_lanes(space, first, taken)
            sound = _find_grams(space, rank if thorough else 1) if space.growth < np.inf else 0
            heights = _by_every_order(space) if thorough else _by_last_step(space)
            for slot in range(taken):
                place = first + slot
                height = lane(heights, slot) * (1 + 2.0**-40) if sound >> slot & 1 else np.inf
                if space.lowers[place] > power(channel.limits[0] + space.shifts[place]) * height:
                    continue
                if thorough:
                    channel.height[0] = height
                    report(
                        by_reference(channel), callback, 0, _best_order(space, place, slot), rank
                    )
                else:
                    space.lowers[kept] = space.lowers[place]
                    space.shifts[kept] = space.shifts[place]
                    for member in range(rank):
                        space.bases[kept, member] = space.bases[place, member]
                    kept += 1
        count = kept
    # The queue is short at first, while records come often.
    space.counts[WAITING], space.counts[ROOM] = 0, min(4 * space.counts[ROOM], MAX_QUEUE)


@inlined
def enqueue(space: Heights, basis: np.ndarray, lower: float, shift: int) -> bool:
    """Add a basis that matters if `lower` ≤ 2^(limit + shift)·Y/√K. True if the queue is full."""
    place = space.counts[WAITING]
    for member in range(basis.size):
        space.bases[place, member] = basis[member]
    space.lowers[place], space.shifts[place] = lower, shift + _top_exponent(space, place) * ONE
    space.counts[WAITING] += 1
    return bool(space.counts[WAITING] == space.counts[ROOM])
