"""The last two lines of a basis, found by direction instead of pair by pair.

With m − 2 lines eliminated the others are points of a plane, and a basis has determinant
(product of pivots) × (cross product of two points). Give the point (x, y), x ≥ 0, the key y/n,
where n = |x| + |y|; keys lie on a circle of length 2. Two keys differ by at most
2·|cross|/nn' ≤ |cross|·(1/n² + 1/n'²). So if each point enters every bucket within θ/n² of its
key, any two with |cross| ≤ θ meet.
"""

from collections.abc import Callable

import numpy as np

from exactbound.support.compiled import inlined, part
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.heights import Heights, bound_height
from exactbound.volumes.filter.logs import power, rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.residues import Moduli, Residues
from exactbound.volumes.filter.state import (
    MAX_SPAN,
    WORK,
    Buckets,
    Channel,
    Path,
    charge,
    tell,
)
from exactbound.volumes.filter.window import window
from exactbound.volumes.shards import PAIR_WORK

# Marks in place of a span.
WIDE, DONE = MAX_SPAN + 1, MAX_SPAN + 2
Context = tuple[Geometry, Moduli, Channel, Path, Residues, Heights]


@part
def _examine(context: Context, listener: Callable[[], None], i: int, j: int, cross: float) -> bool:
    """Test one basis against each goal, and report it if it may matter. True if it is singular."""
    geometry, moduli, channel, path, known, heights = context
    depth = path.lines.size - 2
    value = path.products[depth] * cross
    lengths = path.lengths[depth] + geometry.lengths[i] + geometry.lengths[j]
    if (value + geometry.error) * rough_power(lengths - geometry.gap) < 1:
        return True
    channel.board[WORK] += 30
    lower, shift = value - geometry.error, 0  # |det F| ≥ lower·2^shift
    if value < 1024 * geometry.error and residues.follow(known, path.lines, depth):
        channel.board[WORK] += 5 * known.primes.size
        if residues.singular(known, path.lines, i, j):
            return True
        channel.board[WORK] += 20 * known.primes.size
        lower, last = residues.magnitude(known, path.lines, moduli.cofactors)
        shift = moduli.log_products[last] + geometry.unit - lengths
    for goal in range(channel.limits.size):
        reach = path.reaches[depth, goal] + geometry.reaches[goal, i] + geometry.reaches[goal, j]
        limit = channel.limits[goal] + reach
        allowed = power(limit - shift)
        if lower > allowed or limit + lengths < geometry.gap:
            continue
        for place in range(depth):
            channel.subset[place] = path.lines[place]
        channel.subset[depth], channel.subset[depth + 1] = i, j
        if goal == 0 and heights.overshoots.size:
            for thorough in (False, True):
                sets = 1 << (depth + 2) if thorough else 2 * (depth + 2)
                charge(channel.board, listener, 4 * (depth + 4) * sets)
                channel.height[0] = bound_height(heights, channel.subset, thorough)
                if lower > allowed * channel.height[0]:
                    break
            if lower > allowed * channel.height[0]:
                continue
        tell(channel.board, listener, goal, depth + 2)
    return False


@inlined
def _place(
    xs: np.ndarray, ys: np.ndarray, limit: float, size: int, starts: np.ndarray, spans: np.ndarray
) -> None:
    """Find the run of buckets that each point reaches."""
    half = size / 2
    for i in range(xs.size):
        inverse = 1 / (abs(xs[i]) + abs(ys[i]))
        # The shift keeps simple fractions off the edges of buckets; 2⁻²⁰ covers all rounding.
        centre = (ys[i] if xs[i] >= 0 else -ys[i]) * inverse * half + (size + 0.382)
        radius = limit * inverse * inverse * half + 2.0**-20
        # False for NaN, and for any point that might be 0 and so have no direction.
        narrow = (radius < (MAX_SPAN - 1) / 2) & (limit * inverse < 0.25)
        first = np.int32(centre - radius if narrow else 0.0)
        starts[i] = first
        spans[i] = np.int32(centre + radius if narrow else WIDE) - first


@inlined
def sweep(context: Context, buckets: Buckets, listener: Callable[[], None], start: int) -> None:
    """Examine each pair of lines, from `start` on, that may complete the path to a record."""
    geometry, _, channel, path, known, _ = context
    depth, count = path.lines.size - 2, geometry.lengths.size
    xs, ys = path.rows[depth, 0], path.rows[depth, 1]
    heads, links, members, entries = buckets.heads, buckets.links, buckets.lines, buckets.entries
    starts, spans, twins = buckets.starts, buckets.spans, buckets.twins
    low, high = window(geometry, channel, path, depth, start)
    _place(xs[start:], ys[start:], high, heads.size, starts[start:], spans[start:])
    if entries[0] + links.size >= 1 << 31:
        for bucket in range(heads.size):
            heads[bucket] = 0
        entries[0] = 1
    base = entry = entries[0]
    for i in range(start, count):
        span, twins[i] = spans[i], i
        if span == WIDE:
            spans[i] = DONE
            tiny = path.products[depth] * max(abs(xs[i]), abs(ys[i])) <= geometry.error
            if tiny and residues.in_span(known, path.lines, depth, i):
                continue
            charge(channel.board, listener, PAIR_WORK * (count - start))
            for j in range(start, count):
                cross = abs(xs[i] * ys[j] - xs[j] * ys[i])
                if (low < cross) & (cross <= high) and spans[j] != DONE:
                    _examine(context, listener, i, j, cross)
                    low, high = window(geometry, channel, path, depth, start)
            continue
        for reached in range(starts[i], starts[i] + span + 1):
            bucket = reached & (heads.size - 1)
            other = heads[bucket]
            heads[bucket], links[entry - base], members[entry - base] = entry, other, i
            entry += 1
            if other < base:
                continue
            met = 0
            while other >= base:
                j, other = members[other - base], links[other - base]
                met += 1
                cross = abs(xs[i] * ys[j] - xs[j] * ys[i])
                # A pair may share several buckets; the first of them is where one starts.
                first_meeting = reached == starts[i] or bucket == starts[j] & (heads.size - 1)
                if low < cross <= high and first_meeting and twins[i] != twins[j]:
                    if _examine(context, listener, i, j, cross):
                        twins[i] = twins[j]
                    else:
                        low, high = window(geometry, channel, path, depth, start)
            charge(channel.board, listener, 10 + PAIR_WORK * met)
    entries[0] = entry
