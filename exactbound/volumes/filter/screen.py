"""Testing every subset below one path, many to an operation, on tables of their minors.

A block of subsets is joined to each later line in turn. What comes of that fills the next level's
block, which is used up before it is filled again. So the tables stay in the cache.
"""

import numpy as np

from exactbound.support.compiled import inlined, merged, part
from exactbound.volumes.filter.dependence import DEPENDENT, HYPERPLANES, shared_mask
from exactbound.volumes.filter.examine import Context, examine_basis, examine_part
from exactbound.volumes.filter.lanes import WIDE, absolute, first_lane, lane, load, maximum, store
from exactbound.volumes.filter.logs import rough_power, rough_powers
from exactbound.volumes.filter.minors import (
    BLOCK,
    EXPONENT,
    LINE,
    MASK,
    PARENT,
    PEAK,
    REACHES,
    Minors,
    column_of,
    ending_before,
    expand,
    relative_error,
    rescale,
)
from exactbound.volumes.filter.state import PART_GOAL, PART_LIMIT, PART_SIZE, WORK, Callback, charge
from exactbound.volumes.filter.window import bases_matter, window
from exactbound.volumes.shards import NODE_WORK


@inlined
def _absolute_error(context: Context, depth: int, start: int) -> float:
    """The error of any minor in the graded frame: the walk's, and then the expansion's."""
    geometry, _, path, _, _, _ = context
    if geometry.bounds.size:
        return 0.0
    width, longest = path.lines.size - depth, 1.0
    for line in range(start, geometry.lengths.size):
        length = 0.0
        for column in range(width):
            length += abs(path.rows[depth, column, line])
        longest = max(longest, length)
    terms = path.products[depth]
    for _ in range(width):
        terms *= longest
    return float(geometry.error + relative_error(width) * terms)


@merged
def _take_line(context: Context, minors: Minors, depth: int, line: int) -> None:
    geometry, _, path, _, _, _ = context
    for column in range(path.lines.size - depth):
        minors.entries[0, column] = path.rows[depth, column, line]
        if geometry.bounds.size:
            minors.entries[1, column] = geometry.bounds[column, line]


@inlined
def _join(minors: Minors, width: int, level: int, count: int, filled: int) -> int:
    """Add the level's first so many subsets, with a line, to the next level. Returns the work."""
    terms, values, bounds, tags = minors.terms, minors.values, minors.bounds, minors.tags
    size, entries, magnitudes = level + 1, minors.entries[0], minors.entries[1]
    first_row = minors.offsets[size]
    last_row = first_row + minors.binomials[width, size]
    for at in range(0, count, WIDE):
        to = filled + at
        for row in range(first_row, last_row):
            store(values, row, to, expand(terms, values, entries, row, size, at, -1))
        if bounds.size:
            for row in range(first_row, last_row):
                store(bounds, row, to, expand(terms, bounds, magnitudes, row, size, at, 1))
            exponents = load(tags, level * minors.tag_count + EXPONENT, at)
            exponents = exponents + rescale(minors, first_row, last_row, to)
            store(tags, size * minors.tag_count + EXPONENT, to, exponents)
    row_work = 2 * size + 6 if bounds.size else size + 1
    return int((count + WIDE - 1) // WIDE * (last_row - first_row) * row_work)


@part
def _tag(context: Context, minors: Minors, depth: int, deepest: int) -> None:
    """Bring the tags up to date, down to a level. Level 0 holds one subset, the path."""
    geometry, channel, path, _, learnt, _ = context
    tags, goals = minors.tags, channel.limits.size
    if not minors.tagged[0]:
        tags[MASK, 0] = shared_mask(learnt, path.lines, depth)
        tags[PEAK, 0] = path.peaks[depth]
        for goal in range(goals):
            tags[REACHES + goal, 0] = path.reaches[depth, goal]
    for level in range(max(minors.tagged[0], 1), deepest + 1):
        old, new = (level - 1) * minors.tag_count, level * minors.tag_count
        for line in range(minors.spans[level, 0], minors.spans[level, 1]):
            first = minors.ends[level, line]
            for at in range(0, minors.ends[level, line + 1] - first, WIDE):
                to, places = first + at, load(minors.places, 0, at)
                store(tags, new + PARENT, to, places)
                store(tags, new + LINE, to, (places & 0) + line)
                store(tags, new + MASK, to, load(tags, old + MASK, at) & learnt.masks[line])
                peaks = maximum(load(tags, old + PEAK, at), geometry.peaks[line])
                store(tags, new + PEAK, to, peaks)
                for goal in range(goals):
                    reaches = load(tags, old + REACHES + goal, at) + geometry.reaches[goal, line]
                    store(tags, new + REACHES + goal, to, reaches)
                channel.board[WORK] += 10
    minors.tagged[0] = deepest + 1


@merged
def _spell(minors: Minors, level: int, subset: int, lines: np.ndarray, place: int) -> None:
    """Write a subset's lines from `place` on. The last comes first, as residues reuse most so."""
    for step in range(level):
        tags = (level - step) * minors.tag_count
        lines[place + step] = minors.tags[tags + LINE, subset]
        subset = minors.tags[tags + PARENT, subset]


@merged
def _part_limit(context: Context, minors: Minors, depth: int, level: int, row: int) -> int:
    """The limit on one minor of a part, but for its lines' reaches."""
    _, channel, path, _, _, _ = context
    limit = channel.board[PART_LIMIT] - path.pivot_scales[depth]
    for term in range(level):
        limit -= path.scales[depth, column_of(minors, row, term)]
    return int(limit)


@inlined
def _test_parts(
    context: Context, minors: Minors, callback: Callback, depth: int, level: int, error: float
) -> None:
    """Examine each subset of a level, unless some minor shows its volume to be too large."""
    geometry, channel, path, _, _, _ = context
    board, tags, base = channel.board, minors.tags, level * minors.tag_count
    goal, count = board[PART_GOAL], ending_before(minors, level, geometry.lengths.size)
    first_row = minors.offsets[level]
    last_row = first_row + minors.binomials[path.lines.size - depth, level]
    widest = path.reaches[depth, goal] + geometry.farthest[goal, level, minors.spans[1, 0]]
    high = rough_power(_part_limit(context, minors, depth, level, first_row) + widest) + error
    for at in range(0, count, WIDE):
        pending = (1 << min(count - at, WIDE)) - 1
        if not minors.bounds.size:
            pending &= absolute(load(minors.values, first_row, at)) <= high
        if not pending:
            continue
        if minors.tagged[0] <= level:
            _tag(context, minors, depth, level)
        pending &= (load(tags, base + MASK, at) & DEPENDENT) == 0
        reaches = load(tags, base + REACHES + goal, at) - load(tags, base + EXPONENT, at)
        nonzero, row = 0 if minors.bounds.size else -1, first_row
        while pending and row < last_row:
            lower = absolute(load(minors.values, row, at)) - error
            if minors.bounds.size:
                bounds = load(minors.bounds, row, at)
                lower = lower - relative_error(level) * bounds
                nonzero |= bounds > 0.0
            limits = reaches + _part_limit(context, minors, depth, level, row)
            pending &= ~(lower > rough_powers(limits))
            row += 1
        charge(board, callback, 8 * (row - first_row))
        pending &= nonzero
        while pending:
            subset = at + first_lane(pending)
            pending &= pending - 1
            _spell(minors, level, subset, path.lines, depth)
            if examine_part(context, callback, depth + level):
                tags[base + MASK, subset] |= DEPENDENT


@merged
def _next_small(minors: Minors, width: int, at: int, count: int, high: float) -> int:
    """The first place from `at` on whose lanes may hold a determinant of `high` or less."""
    terms, values, entries, row = (
        minors.terms,
        minors.values,
        minors.entries[0],
        minors.offsets[width],
    )
    while at < count:
        small = absolute(expand(terms, values, entries, row, width, at, -1)) <= high
        if small and first_lane(small) < count - at:
            break
        at += WIDE
    return at


@inlined
def _test_lanes(
    context: Context,
    minors: Minors,
    callback: Callback,
    depth: int,
    line: int,
    at: int,
    low: float,
    error: float,
) -> None:
    """Complete the last level's subsets from `at` on with the line, each under its own limit."""
    geometry, channel, path, _, learnt, _ = context
    tags, width = minors.tags, path.lines.size - depth
    level, row, base = width - 1, minors.offsets[width], (width - 1) * minors.tag_count
    if minors.tagged[0] <= level:
        _tag(context, minors, depth, level)
    sizes = absolute(expand(minors.terms, minors.values, minors.entries[0], row, width, at, -1))
    if minors.bounds.size:
        bounds = expand(minors.terms, minors.bounds, minors.entries[1], row, width, at, 1)
        errors = relative_error(width) * bounds
    else:
        errors = sizes * 0.0 + error
    limits = load(tags, base + REACHES, at) + (channel.limits[0] + geometry.reaches[0, line])
    limits = limits + maximum(load(tags, base + PEAK, at), geometry.peaks[line])
    for goal in range(1, channel.limits.size):
        added = channel.limits[goal] + geometry.reaches[goal, line]
        limits = maximum(limits, load(tags, base + REACHES + goal, at) + added)
    pending = (1 << min(ending_before(minors, level, line) - at, WIDE)) - 1
    pending &= ~(sizes - errors > rough_powers(limits - load(tags, base + EXPONENT, at)))
    pending &= sizes + errors > low
    pending &= (load(tags, base + MASK, at) & learnt.masks[line]) == 0
    channel.board[WORK] += 2 * width + 10
    hyperplanes_before = learnt.counts[HYPERPLANES]
    while pending:
        slot = first_lane(pending)
        pending &= pending - 1
        path.lines[depth] = line
        _spell(minors, level, at + slot, path.lines, depth + 1)
        exponent = tags[base + EXPONENT, at + slot]
        examine_basis(context, callback, depth, lane(sizes, slot), lane(errors, slot), exponent)
    if learnt.counts[HYPERPLANES] != hyperplanes_before:
        minors.tagged[0] = 0


@inlined
def _test_bases(
    context: Context, minors: Minors, callback: Callback, depth: int, start: int, error: float
) -> None:
    """Complete each subset of the last level with each later line."""
    geometry, channel, path, _, _, _ = context
    width, graded = path.lines.size - depth, not minors.bounds.size
    low, high = window(geometry, channel, path, depth, start) if graded else (0.0, np.inf)
    for line in range(minors.next_lines[width - 1], geometry.lengths.size):
        _take_line(context, minors, depth, line)
        at, count = 0, ending_before(minors, width - 1, line)
        while True:
            at = _next_small(minors, width, at, count, high + error) if graded else at
            if at >= count:
                break
            _test_lanes(context, minors, callback, depth, line, at, low, error)
            at += WIDE
        charge(channel.board, callback, (count + WIDE - 1) // WIDE * (width + 1) + 5)


@inlined
def _fill(context: Context, minors: Minors, depth: int, level: int, line: int, stop: int) -> None:
    """Fill the next level's block from this one, with as many lines before `stop` as fit."""
    _, channel, path, _, _, _ = context
    filled = minors.ends[level + 1, line] = 0
    minors.spans[level + 1, 0], minors.next_lines[level + 1] = line, line + 1
    while line < stop:
        count = ending_before(minors, level, line)
        if filled + count > BLOCK:
            break
        _take_line(context, minors, depth, line)
        channel.board[WORK] += _join(minors, path.lines.size - depth, level, count, filled)
        line, filled = line + 1, filled + count
        minors.ends[level + 1, line] = filled
    minors.spans[level + 1, 1] = minors.next_lines[level] = line
    minors.tagged[0] = min(minors.tagged[0], level + 1)


@inlined
def screen(
    context: Context, minors: Minors, callback: Callback, box: np.ndarray, depth: int, start: int
) -> None:
    """Examine each subset in the box that may matter, and extends the path from `start` on."""
    geometry, channel, path, _, _, _ = context
    board, rank, count = channel.board, path.lines.size, geometry.lengths.size
    error = _absolute_error(context, depth, start)
    minors.values[0, 0] = path.products[depth]
    if minors.bounds.size:
        minors.bounds[0, 0] = 1.0
    minors.ends[0, 0], minors.next_lines[0], minors.tagged[0] = 1, start, 0
    level = 0
    while level >= 0:
        size = depth + level + 1  # of what this level's subsets become
        line = max(minors.next_lines[level], box[size - 1, 0])
        if size <= board[PART_SIZE]:
            stop = box[size - 1, 1]
        elif bases_matter(geometry, channel, path, depth, minors.spans[1, 0] if level else line):
            stop = min(box[size - 1, 1], count - (rank - size))
        else:
            stop = line
        if line >= stop:
            level -= 1
        elif size == rank:
            _test_bases(context, minors, callback, depth, minors.spans[1, 0], error)
            level -= 1
        else:
            _fill(context, minors, depth, level, line, stop)
            charge(board, callback, NODE_WORK)
            level += 1
            if 1 < size <= board[PART_SIZE]:
                _test_parts(context, minors, callback, depth, level, error)
