"""The last two lines of a basis, found by direction instead of pair by pair.

With m − 2 lines eliminated the others are points of a plane, and a basis has determinant
(product of pivots) × (cross product of two points). Give the point (x, y), x ≥ 0, the key y/n,
where n = |x| + |y|; keys lie on a circle of length 2. Two keys differ by at most
2·|cross|/nn' ≤ |cross|·(1/n² + 1/n'²). Likewise, if each point enters every bucket within θ/n²
of its key, for a θ of its own, any two with |cross| ≤ √(θθ') meet.
"""

from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import inlined, merged, part
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.examine import Context, examine_basis
from exactbound.volumes.filter.logs import rough_power
from exactbound.volumes.filter.state import Callback, charge
from exactbound.volumes.filter.window import window
from exactbound.volumes.shards import PAIR_WORK

MAX_SPAN = 32
# Marks in place of a span.
WIDE, DONE = MAX_SPAN + 1, MAX_SPAN + 2


class Buckets(NamedTuple):
    """Lines of the last plane, listed by direction. Entries are numbered on from plane to plane."""

    heads: np.ndarray  # [bucket]: its latest entry
    links: np.ndarray  # [entry]: the one before it in its bucket
    lines: np.ndarray  # [entry]
    starts: np.ndarray  # [line]: the first bucket that it reaches
    spans: np.ndarray  # [line]: how many more it reaches, or a mark
    twins: np.ndarray  # [line]: a line known to have the same direction
    entries: np.ndarray  # [0]: entries so far


def fresh_buckets(count: int) -> Buckets:
    entries = count * (MAX_SPAN + 1)
    return Buckets(
        np.zeros(1 << (16 * count).bit_length(), np.int32),
        np.empty(entries, np.int32),
        np.empty(entries, np.int64),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.ones(1, np.int64),
    )


@part
def _cross_window(context: Context, start: int) -> tuple[float, float]:
    """(low, high]: where a computed cross product must lie to matter."""
    geometry, channel, path, _, _, _ = context
    depth = path.lines.size - 2
    low, high = window(geometry, channel, path, depth, start)
    inverse = 1 / path.products[depth]
    if inverse == np.inf:
        return -1.0, np.inf
    return (low - geometry.error) * inverse, (high + geometry.error) * inverse


@inlined
def _examine(context: Context, callback: Callback, i: int, j: int, cross: float) -> bool:
    geometry, _, path, _, _, _ = context
    depth = path.lines.size - 2
    path.lines[depth], path.lines[depth + 1] = i, j
    value = path.products[depth] * cross
    return examine_basis(context, callback, depth, value, geometry.error, np.int64(0))  # type: ignore[arg-type]


@merged
def _widest(context: Context, goal: int) -> float:
    """The cross product that matters to a goal, if both lines had its largest reach."""
    geometry, channel, path, _, _, _ = context
    depth = path.lines.size - 2
    reach = path.reaches[depth, goal] + 2 * geometry.farthest[goal, 1, 0]
    return float(rough_power(channel.limits[goal] + reach) / path.products[depth])


@merged
def _place(context: Context, buckets: Buckets, start: int) -> None:
    """Find the run of buckets that each point from `start` on reaches."""
    geometry, channel, path, _, _, _ = context
    depth, last_goal, size = path.lines.size - 2, channel.limits.size - 1, buckets.heads.size
    xs, ys = path.rows[depth, 0, start:], path.rows[depth, 1, start:]
    starts, spans = buckets.starts[start:], buckets.spans[start:]
    first_widest, first_shares = _widest(context, 0), geometry.shares[0, start:]
    last_widest, last_shares = _widest(context, last_goal), geometry.shares[last_goal, start:]
    half, error = size / 2, geometry.error / path.products[depth]
    for i in range(xs.size):
        limit = max(first_widest * first_shares[i], last_widest * last_shares[i]) + error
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
def sweep(context: Context, buckets: Buckets, callback: Callback, start: int) -> None:
    """Examine each pair of lines, from `start` on, that may complete the path to a record."""
    geometry, channel, path, known, _, _ = context
    depth, count = path.lines.size - 2, geometry.lengths.size
    xs, ys = path.rows[depth, 0], path.rows[depth, 1]
    heads, links, members, entries = buckets.heads, buckets.links, buckets.lines, buckets.entries
    starts, spans, twins = buckets.starts, buckets.spans, buckets.twins
    low, high = _cross_window(context, start)
    placed_at = -1.0  # what `high` was when the points were last placed
    if entries[0] + links.size >= 1 << 31:
        for bucket in range(heads.size):
            heads[bucket] = 0
        entries[0] = 1
    base = entry = entries[0]
    for i in range(start, count):
        if i == start or (spans[i] == WIDE and high < placed_at):
            _place(context, buckets, i)
            placed_at = high
        span, twins[i] = spans[i], i
        if span == WIDE:
            spans[i] = DONE
            tiny = path.products[depth] * max(abs(xs[i]), abs(ys[i])) <= geometry.error
            path.lines[depth] = i
            if tiny and residues.dependent(known, path.lines, depth + 1):
                continue
            charge(channel.board, callback, PAIR_WORK * (count - start))
            for j in range(start, count):
                cross = abs(xs[i] * ys[j] - xs[j] * ys[i])
                if (low < cross) & (cross <= high) and spans[j] != DONE:
                    _examine(context, callback, i, j, cross)
                    low, high = _cross_window(context, start)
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
                    if _examine(context, callback, i, j, cross):
                        twins[i] = twins[j]
                    else:
                        low, high = _cross_window(context, start)
            charge(channel.board, callback, 10 + PAIR_WORK * met)
    entries[0] = entry
