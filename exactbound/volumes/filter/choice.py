"""Which frame suits the lines. Either is sound, so this bears on speed alone.

A subset whose determinant is lost in the frame's error is *doubtful*. It goes to residues, at a
thousand times the cost of one that floats decide, so the frame with few of them is the faster.
"""

from itertools import combinations

import numpy as np

from exactbound.exact.rounding import log2
from exactbound.volumes.filter.frames import (
    RANGE,
    Frame,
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
SAMPLE, MAX_DOUBTFUL = 2048, 2


def suitable_frame(lines: Lines) -> Frame:
    depth = _mean_depth(lines) if lines.rank <= MAX_SCALED_RANK else 0
    if depth > DEEP:
        return scaled_frame(lines)
    graded = graded_frame(lines)
    if depth < SHALLOW:
        return graded
    doubtful = _doubtful_bases(lines, graded)
    if len(doubtful) <= MAX_DOUBTFUL:
        return graded
    scaled = scaled_frame(lines)
    return scaled if _decided(scaled, doubtful[:64]).mean() > 0.75 else graded


def _mean_depth(lines: Lines) -> float:
    sizes = bit_lengths(lattice_rows(lines))
    nonzero = sizes > 0
    depths = sizes.max(axis=1, keepdims=True) - sizes
    depths -= depths.min(axis=0, where=nonzero, initial=depths.max())
    return float(np.where(nonzero, depths, ZERO_DEPTH).mean())


def _doubtful_bases(lines: Lines, graded: Frame) -> np.ndarray:
    """Those of a sample. A basis that the lattice shows to be singular is not in doubt."""
    bases = np.sort(np.random.RandomState(0).randint(len(lines), size=(SAMPLE, lines.rank)))
    bases = bases[np.diff(bases).all(axis=1)]
    small = abs(np.linalg.det(graded.coordinates.T[bases])) < 16 * graded.error
    lengths = np.array([norm.bit_length() / 2 for norm in lines.norms])
    gap = log2(lines.lattice.covolume_squared / graded.determinant, "down") / 2
    doubtful: np.ndarray = bases[small & (gap - lengths[bases].sum(axis=1) < np.log2(graded.error))]
    return doubtful


def _decided(scaled: Frame, bases: np.ndarray) -> np.ndarray:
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
