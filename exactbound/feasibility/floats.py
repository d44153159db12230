"""A polyhedron in double precision, for the methods that propose."""

import numpy as np
from numpy.typing import NDArray

from exactbound.feasibility.polyhedron import Polyhedron

Doubles = NDArray[np.float64]

# HiGHS takes much larger numbers for infinite.
HUGE = 1e15


def as_doubles(polyhedron: Polyhedron) -> tuple[Doubles, Doubles]:
    """The rows and right sides, each over the size of its row."""
    sizes = polyhedron.sizes
    if max(sizes).bit_length() < 1000:
        A = np.array(polyhedron.rows, dtype=float) / np.array(sizes, dtype=float)[:, None]
    else:
        A = np.array([[entry / size for entry in row] for row, size in zip(polyhedron.rows, sizes)])
    b = [side / size for side, size in zip(polyhedron.b, sizes)]
    # The same rows are tight after all right sides are scaled alike.
    nonzero = sorted(abs(side) for side in b if side) or [1]
    median = nonzero[len(nonzero) // 2]
    return A, np.array([float(max(-HUGE, min(side / median, HUGE))) for side in b])
