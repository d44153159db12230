"""Clearing whole subtrees at once, in long loops that the processor runs four lanes wide.

Four lines from the end, a path leaves each line four coordinates. Going backwards through the
lines, the minors of all later pairs and triples form two growing tables. A determinant is then
one dot product with an entry of the second table.
"""

import numpy as np

from exactbound.support.compiled import inlined, part
from exactbound.volumes.filter.logs import rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.state import (
    FULL_TABLE,
    PART_GOAL,
    PART_LIMIT,
    PART_SIZE,
    Channel,
    Path,
    Screen,
)
from exactbound.volumes.filter.window import window

Row = tuple[float, float, float, float]


@part
def _row(rows: np.ndarray, line: int | np.uint64) -> Row:
    return rows[0, line], rows[1, line], rows[2, line], rows[3, line]


@part
def _part_threshold(
    geometry: Geometry, channel: Channel, path: Path, start: int, added: int
) -> float:
    """A minor of so many more lines that is above this shows their volume to be too large."""
    depth, goal = path.lines.size - 4, channel.board[PART_GOAL]
    if depth + added > channel.board[PART_SIZE]:
        return -np.inf
    limit = channel.board[PART_LIMIT] + path.reaches[depth, goal] - path.pivot_scales[depth]
    limit += geometry.farthest[goal, added, start]
    for column in range(4 - added, 4):  # the thinnest columns are the last
        limit -= path.scales[depth, column]
    return float((rough_power(limit) + geometry.error) / path.products[depth])


@inlined
def _rounding_error(rows: np.ndarray, start: int) -> float:
    """A minor here has at most 24 terms, and each passes through at most 9 roundings."""
    largest = 1.0
    for line in range(start, rows.shape[1]):
        for column in range(4):
            largest = max(largest, abs(rows[column, line]))
    return 2.0**-45 * (largest * largest) * (largest * largest)


@inlined
def _completes(row: Row, triples: np.ndarray, count: int, low: float, high: float) -> bool:
    """Whether the line makes a determinant in (low, high] with any triple."""
    a, b, c, d = row
    found = False
    for i in range(count):
        size = abs(
            (a * triples[0, i] - b * triples[1, i]) + (c * triples[2, i] - d * triples[3, i])
        )
        found |= (low < size) & (size <= high)
    return found


@inlined
def _add_triples(row: Row, screen: Screen, pair_count: int, place: int, threshold: float) -> bool:
    """Join the line to each pair. True if a triple's minors are all within the threshold."""
    a, b, c, d = row
    pairs, triples, found = screen.pairs, screen.triples, False
    for i in range(pair_count):
        p01, p02, p03 = pairs[0, i], pairs[1, i], pairs[2, i]
        p12, p13, p23 = pairs[3, i], pairs[4, i], pairs[5, i]
        new = np.uint64(place + i)  # unsigned, or Numba tests each index for being negative
        t0 = triples[0, new] = b * p23 - c * p13 + d * p12
        t1 = triples[1, new] = a * p23 - c * p03 + d * p02
        t2 = triples[2, new] = a * p13 - b * p03 + d * p01
        t3 = triples[3, new] = a * p12 - b * p02 + c * p01
        found |= (abs(t0) + abs(t1)) + (abs(t2) + abs(t3)) <= 4 * threshold
    return found


@inlined
def _add_pairs(
    rows: np.ndarray, line: int, pairs: np.ndarray, place: int, threshold: float
) -> bool:
    """Join the line to each later one, and answer as `_add_triples` does."""
    a, b, c, d = _row(rows, line)
    found = False
    for i in range(rows.shape[1] - 1 - line):
        e, f, g, h = _row(rows, np.uint64(line + 1 + i))
        new = np.uint64(place + i)
        p01 = pairs[0, new] = a * f - b * e
        p02 = pairs[1, new] = a * g - c * e
        p03 = pairs[2, new] = a * h - d * e
        pairs[3, new], pairs[4, new], pairs[5, new] = b * g - c * f, b * h - d * f, c * h - d * g
        found |= abs(p01) + abs(p02) + abs(p03) <= 3 * threshold
    return found


@inlined
def flag_lines(geometry: Geometry, channel: Channel, path: Path, screen: Screen, start: int) -> int:
    """Flag each line from `start` on below which a subset may matter. Returns the work done."""
    depth, count = path.lines.size - 4, geometry.lengths.size
    rows, flags = path.rows[depth], screen.flags
    error = _rounding_error(rows, start)
    low, high = window(geometry, channel, path, depth, start)
    two = _part_threshold(geometry, channel, path, start, 2) + error
    three = _part_threshold(geometry, channel, path, start, 3) + error
    for line in range(start, count):
        flags[line] = False
    pair_count = triple_count = work = 0
    for line in range(count - 1, start - 1, -1):
        # A full table meets all earlier lines now, while it is in the cache, and is emptied.
        full = triple_count >= FULL_TABLE
        for first in range(start if full else line, line + 1):
            if not flags[first]:
                row = _row(rows, first)
                flags[first] = _completes(
                    row, screen.triples, triple_count, low - error, high + error
                )
                work += triple_count // 3
        triple_count = 0 if full else triple_count
        flags[line] |= _add_triples(_row(rows, line), screen, pair_count, triple_count, three)
        flags[line] |= _add_pairs(rows, line, screen.pairs, pair_count, two)
        work += 50 + 2 * pair_count
        triple_count += pair_count
        pair_count += count - 1 - line
    return work
