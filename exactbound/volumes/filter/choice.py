"""Which frame suits the lines. Either is sound, so this bears on speed alone.

A subset whose determinant is lost in the frame's error is *doubtful*. It goes to residues, at a
thousand times the cost of one that floats decide, so the frame with few of them is the faster.
"""

from itertools import combinations

import numpy as np

from exactbound.exact.rounding import log2
from exactbound.volumes.filter.frames import (
    RANGE,
    CoordinateFrame,
    bit_lengths,
    graded_frame,
    lattice_rows,
    scaled_frame,
)
from exactbound.volumes.lines import Lines

# The scaled frame's tables have 2^rank rows.
MAX_SCALED_RANK = 12
# An entry's depth is how many bits it lies below the largest of its row and column.
# Under the first mean depth the graded frame does well, and over the second it is hopeless.
SHALLOW, DEEP = 3, 60
ZERO_DEPTH = 8
SAMPLE, CLOSER_SAMPLE = 2048, 64
# Residues spend as long on a basis as the scaled frame does on this many, over 2^rank.
DOUBT_PRICE = 32_000


def suitable_frame(lines: Lines) -> CoordinateFrame:
    if lines.rank > MAX_SCALED_RANK:
        return graded_frame(lines)
    sizes = bit_lengths(lattice_rows(lines))
    depth = _mean_depth(sizes)
    if depth > DEEP:
        return scaled_frame(lines)
    graded = graded_frame(lines)
    if depth < SHALLOW:
        return graded
    bases = _sample(len(lines), lines.rank)
    # A column of zeros puts a basis in a hyperplane, which the filter soon learns.
    doubtful = bases[_in_doubt(lines, graded, bases) & sizes[bases].any(axis=1).all(axis=1)]
    if len(doubtful) * DOUBT_PRICE <= len(bases) << lines.rank:
        return graded
    scaled = scaled_frame(lines)
    return scaled if _decided(scaled, doubtful[:CLOSER_SAMPLE]).mean() > 0.75 else graded


def _mean_depth(sizes: np.ndarray) -> float:
    nonzero = sizes > 0
    depths = sizes.max(axis=1, keepdims=True) - sizes
    depths -= depths.min(axis=0, where=nonzero, initial=depths.max())
    return float(np.where(nonzero, depths, ZERO_DEPTH).mean())


def _sample(count: int, rank: int) -> np.ndarray:
    """Rising sequences of lines, from a generator that is the same in every NumPy."""
    draws = np.random.RandomState(0).randint(count - rank + 1, size=(SAMPLE, rank), dtype=np.int64)
    bases: np.ndarray = np.sort(draws) + np.arange(rank)
    return bases


def _in_doubt(lines: Lines, graded: CoordinateFrame, bases: np.ndarray) -> np.ndarray:
    """Whether each basis is lost in the error, unless the lattice shows it to be singular."""
    small = abs(np.linalg.det(graded.coordinates.T[bases])) < 16 * graded.error
    lengths = np.array([norm.bit_length() / 2 for norm in lines.norms])
    gap = log2(lines.lattice.covolume_squared / graded.determinant, "down") / 2
    doubtful: np.ndarray = small & (gap - lengths[bases].sum(axis=1) < np.log2(graded.error))
    return doubtful


def _decided(scaled: CoordinateFrame, bases: np.ndarray) -> np.ndarray:
    """Whether each basis's determinant stands well clear of its error in the scaled frame."""
    entries = np.ldexp(scaled.coordinates[:, bases.T], -RANGE)
    rank = len(entries)
    minors: dict[tuple[int, ...], np.ndarray] = {(): np.ones((2, len(bases)))}
    for size in range(1, rank + 1):
        for columns in combinations(range(rank), size):
            value = bound = np.zeros(len(bases))
            for place, column in enumerate(columns):
                cofactor = minors[columns[:place] + columns[place + 1 :]]
                value = entries[column, size - 1] * cofactor[0] - value
                bound = abs(entries[column, size - 1]) * cofactor[1] + bound
            minors[columns] = np.array([value, bound])
    decided: np.ndarray = abs(value) >= 2.0**-42 * bound
    return decided
