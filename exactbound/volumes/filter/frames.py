"""The two ways of writing the lines in floating point.

The graded frame turns the axes, so it loses nothing to columns that are nearly dependent. The
scaled frame keeps them, so it loses nothing to entries of mixed scale, and zeros stay zeros.
"""

from math import prod, sqrt
from typing import NamedTuple

import numpy as np
from gmpy2 import context, mpfr, mpq, mpz, rec_sqrt

from exactbound.exact.linear import IntegerRows
from exactbound.support.budget import watched
from exactbound.volumes.lines import Lines

# In the scaled frame, the bounds on a row's or a subset's minors are 0 or within 2^±RANGE.
RANGE = 480
PREPARING = "preparing the search"


class CoordinateFrame(NamedTuple):
    """Coordinates F, with a length l for each line and a scale d for each column.

    For the vectors p of a set S, and any set J of as many columns,
    vol(S) ≥ |det F[J, S]|·∏ l·∏ d. A basis has vol(S) = |det F|·∏ l·√`determinant`.
    """

    coordinates: np.ndarray  # F[column, line]
    bounds: np.ndarray  # at least |F|, and 0 just where the entry is; empty in the graded frame
    error: float  # of any minor that `walk` computes in the graded frame
    lengths: list[mpq]  # l²
    scales: list[mpq]  # d²
    determinant: mpq

    @property
    def scaled(self) -> bool:
        return bool(self.bounds.size)


def graded_frame(lines: Lines) -> CoordinateFrame:
    """Exact Gram–Schmidt that always takes the unit vector farthest away, so that |F| ≤ 1.

    Thin directions come out stretched, so badly scaled data costs the filter no accuracy.
    """
    norms = list(map(mpz, lines.norms))
    residuals, previous = norms, mpz(1)  # Gram determinants of the pivots and one more line
    minors: list[tuple[list[mpz], mpz, mpz]] = []
    squares = []
    with context(precision=80):
        shrinks, columns = list(map(rec_sqrt, map(mpfr, norms))), []
        for _ in watched(range(lines.rank), PREPARING):
            _, pivot = max(zip(map(mpq, residuals, norms), range(len(lines))))
            lead = residuals[pivot]
            products = list(map(mpz, lines.matrix.times(lines.matrix[pivot])))
            for earlier, old_lead, divisor in minors:  # Bareiss's recurrence divides exactly
                shared = earlier[pivot]
                products = [
                    (old_lead * x - shared * y) // divisor for x, y in zip(products, earlier)
                ]
            scale = 1 / (shrinks[pivot] * lead)
            columns.append([float(x * scale * s) for x, s in zip(products, shrinks)])
            squares.append(mpq(lead, previous * norms[pivot]))
            residuals = [(lead * r - x * x) // previous for r, x in zip(residuals, products)]
            minors.append((products, lead, previous))
            previous = lead
    coordinates = np.array(columns)
    error, determinant = _minor_error(coordinates), prod(squares, start=mpq(1))
    return CoordinateFrame(
        coordinates, np.empty((0, 0)), error, list(map(mpq, norms)), squares, determinant
    )


def _minor_error(coordinates: np.ndarray) -> float:
    """4·H·m^1.5·2^(m − 53), where H is Hadamard's bound. The proof needs only 3 of the 4."""
    rank = len(coordinates)
    hadamard = np.sort(np.sqrt((coordinates**2).sum(axis=0)))[-rank:].prod()
    return float(4 * hadamard * rank * sqrt(rank) * 2.0 ** (rank - 53))


def scaled_frame(lines: Lines) -> CoordinateFrame:
    """The lattice's columns, with each row and column scaled by a power of two."""
    rows = lattice_rows(lines)
    sizes = bit_lengths(rows)
    nonzero = sizes > 0
    scales = _column_exponents(sizes)
    lengths = np.max(sizes - scales, axis=1, where=nonzero, initial=-(2**40)) - RANGE
    exponents = (lengths[:, None] + scales).tolist()
    pairs = zip(watched(rows, PREPARING), exponents)
    coordinates = np.array([list(map(_halved, *pair)) for pair in pairs])
    bounds = np.where(nonzero, np.maximum(abs(coordinates), 2.0**-RANGE), 0.0)
    lattice = lines.lattice
    return CoordinateFrame(
        np.ascontiguousarray(coordinates.T),
        np.ascontiguousarray(bounds.T),
        0.0,
        [mpq(4) ** length for length in lengths.tolist()],
        [mpq(4) ** scale for scale in scales.tolist()],
        mpq(4) ** int(scales.sum()) * mpq(lattice.covolume_squared, lattice.index**2),
    )


def lattice_rows(lines: Lines) -> IntegerRows:
    """The lines on as many columns as their rank, which tell them apart."""
    if lines.rank == lines.dimension:
        return lines.vectors
    return lines.matrix.take_columns(lines.lattice.columns).rows


def bit_lengths(rows: IntegerRows) -> np.ndarray:
    return np.array([[entry.bit_length() for entry in row] for row in rows])


def _column_exponents(sizes: np.ndarray) -> np.ndarray:
    """Those that bring the nonzero entries of each row near one another, by alternating means."""
    nonzero = sizes > 0
    columns: np.ndarray = np.zeros(sizes.shape[1], np.int64)
    for _ in range(8):
        rows = ((sizes - columns) * nonzero).sum(axis=1) // nonzero.sum(axis=1)
        columns = ((sizes - rows[:, None]) * nonzero).sum(axis=0) // nonzero.sum(axis=0)
    return columns


def _halved(entry: int, times: int) -> float:
    """entry/2^times. Python rounds a quotient of integers correctly, whatever their size."""
    return entry / (1 << times) if times >= 0 else float(entry << -times)


def unit_vectors(lines: Lines, frame: CoordinateFrame) -> np.ndarray:
    """The lines at length 1, in m orthonormal columns."""
    if frame.scaled and lines.dimension == lines.rank:
        with context(precision=80):
            shrinks = map(rec_sqrt, map(mpfr, lines.norms))
            return np.array([[float(x * s) for x in p] for p, s in zip(lines.vectors, shrinks)])
    frame = graded_frame(lines) if frame.scaled else frame
    scales = np.sqrt([float(square) for square in frame.scales])
    return np.ascontiguousarray(frame.coordinates.T * scales)
