"""Tables of the minors of many subsets, each grown by a line at a time with Laplace's expansion.

Level k holds a block of subsets of k lines, one to a lane, in the order of their last lines. It
has a row for each set of k columns. Nothing is divided, so in the scaled frame the same expansion
with no signs bounds each minor's error, in proportion to its own terms.
"""

from functools import cache
from itertools import accumulate, combinations
from math import comb
from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import inlined, merged
from exactbound.volumes.filter.frames import RANGE
from exactbound.volumes.filter.lanes import (
    WIDE,
    Lanes,
    load,
    maximum,
    minimum,
    reinterpreted,
    store,
)
from exactbound.volumes.filter.logs import BITS
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.state import integers

BLOCK = 512
# Lanes past the end of a block are written and ignored. The 8 keeps rows apart in the cache.
_STRIDE = BLOCK + WIDE + 8
_MAX_TERMS = 16
# The rows that each level has in `Minors.tags`.
EXPONENT, LINE, PARENT, MASK, PEAK, REACHES = range(6)


class Minors(NamedTuple):
    """A subset's true minors are `values` times 2^EXPONENT.

    The other tags are seldom read, so `screen` fills them in only when it needs them.
    """

    offsets: np.ndarray  # [level]: its first row
    binomials: np.ndarray  # [columns, level]: how many of its rows so many columns use
    terms: np.ndarray  # [row, term]: a column, and where the row without it starts in a table
    values: np.ndarray  # [row, subset]
    bounds: np.ndarray  # the same; empty in the graded frame
    tags: np.ndarray  # [level·tag_count + tag, subset]
    tag_count: int
    tagged: np.ndarray  # [0]: how many levels have their tags
    places: np.ndarray  # [0]: 0, 1, 2, …
    entries: np.ndarray  # [0]: those of the line that is being joined; [1]: their bounds
    spans: np.ndarray  # [level]: its subsets end in lines from [0] to just before [1]
    ends: np.ndarray  # [level, line within that span]: how many of them end before it
    next_lines: np.ndarray  # [level]: the next line to join to them


@cache
def _expansion(width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sets of columns go in colexicographic order, so the table serves any smaller width too."""
    sets = [
        chosen
        for size in range(width + 1)
        for chosen in sorted(combinations(range(width), size), key=lambda chosen: chosen[::-1])
    ]
    rows = {chosen: row for row, chosen in enumerate(sets)}
    terms = np.zeros((len(sets), _MAX_TERMS, 2), np.uint32)
    for chosen, row in rows.items():
        for term, column in enumerate(chosen):
            terms[row, term] = column, rows[chosen[:term] + chosen[term + 1 :]] * _STRIDE
    binomials = np.array([[comb(n, k) for k in range(width + 1)] for n in range(width + 1)])
    return np.array([0, *accumulate(binomials[width])]), binomials, terms.ravel()


def _table(rows: int, kind: type) -> np.ndarray:
    """Rows that start on a cache line."""
    memory: np.ndarray = np.zeros(rows * _STRIDE + 8, kind)
    skipped = -memory.ctypes.data % 64 // 8
    return memory[skipped : skipped + rows * _STRIDE].reshape(rows, _STRIDE)


def fresh_minors(geometry: Geometry) -> Minors:
    width = int(max(np.flatnonzero(geometry.screened), default=0))
    tag_count = REACHES + len(geometry.reaches)
    return Minors(
        *_expansion(width),
        _table(1 << width, np.float64),
        _table(1 << width if geometry.bounds.size else 0, np.float64),
        _table(width * tag_count, np.int64),
        tag_count,
        integers(1),
        np.arange(_STRIDE, dtype=np.int64).reshape(1, -1),
        np.empty((2, width)),
        integers(width, 2),
        integers(width, len(geometry.lengths) + 1),
        integers(width),
    )


@inlined
def column_of(minors: Minors, row: int, term: int) -> int:
    return int(minors.terms[2 * (row * _MAX_TERMS + term)])


@merged
def ending_before(minors: Minors, level: int, line: int) -> int:
    """How many of a level's subsets end before the line. They come first in the block."""
    return int(minors.ends[level, min(line, minors.spans[level, 1])])


@inlined
def relative_error(size: int) -> float:
    """Over twice the roundings in a term of a minor of this size: entries, products and sums."""
    return (size + 3) * (size + 3) * 2.0**-53


@merged
def expand(
    terms: np.ndarray,
    table: np.ndarray,
    entries: np.ndarray,
    row: int,
    size: int,
    at: int,
    sign: int,
) -> Lanes:
    """One minor of the subsets from place `at` on, each with a line whose `entries` are given.

    A sign of −1 gives the minor, up to a sign that all of its level share, and +1 gives its bound.
    """
    first = 2 * row * _MAX_TERMS
    # Indices are unsigned, or Numba tests each for being negative.
    total = entries[terms[np.uint64(first)]] * load(table, 0, at + terms[np.uint64(first + 1)])
    for term in range(first + 2, first + 2 * size, 2):
        cofactors = load(table, 0, at + terms[np.uint64(term + 1)])
        product = entries[terms[np.uint64(term)]] * cofactors
        total = product + total if sign > 0 else product - total
    return total


@inlined
def rescale(minors: Minors, first_row: int, last_row: int, at: int) -> Lanes:
    """Bring each subset's largest bound to 2^RANGE, and raise any that is not 0 to 2^−RANGE.

    So no product of bounds leaves the range of float64. Returns the change in EXPONENT.
    """
    values, bounds = minors.values, minors.bounds
    top = load(bounds, first_row, at)
    for row in range(first_row + 1, last_row):
        top = maximum(top, load(bounds, row, at))
    doublings = minimum(RANGE + 1022 - (reinterpreted(top) >> 52), 1000)
    factor = reinterpreted((doublings + 1023) << 52)
    for row in range(first_row, last_row):
        store(values, row, at, load(values, row, at) * factor)
        bound = load(bounds, row, at)
        floor = minimum(bound * 2.0**RANGE, 2.0**-RANGE)  # a bound is 0 or at least 2^−2·RANGE
        store(bounds, row, at, maximum(bound * factor, floor))
    return (0 - doublings) << BITS
