"""Undoing the shear that makes a system too thin for floats.

Nearly dependent columns, such as timestamps beside a bias, differ only in digits that floats drop.
Lattice reduction on a sample of the rows finds integer combinations of the columns that are nearly
orthogonal. The change of variables is exact and invertible, so it cannot alter a verdict.
"""

from collections.abc import Sequence
from dataclasses import replace

from flint import fmpz_mat

from exactbound.exact.linear import integer_rows
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.matrix import IntegerMatrix, integer_matrix
from exactbound.support.budget import Work

# Past these sizes the reduction, which cannot be interrupted, may take many seconds.
MAX_DIMENSION = 100
MAX_ROW_BITS = 8000
# Floats can spare this many bits to cancellation.
HARMLESS_BITS = 16


def unsheared(polyhedron: Polyhedron, work: Work) -> tuple[Polyhedron, IntegerMatrix] | None:
    """The polyhedron in better coordinates, and their axes; None if there is little to gain."""
    count, n = len(polyhedron.rows), polyhedron.dimension
    bits = max(polyhedron.sizes).bit_length()
    if n > min(count, MAX_DIMENSION) or not HARMLESS_BITS < bits <= MAX_ROW_BITS / n:
        return None
    work.spend(n**3 * bits * 5e-9)
    sample = polyhedron.rows.take(range(0, count, max(count // (3 * n), 1)))
    shifts = [bits - _bits(row) for row in sample]
    levelled = [[entry << shift for entry in row] for row, shift in zip(sample, shifts)]
    scales = [1 << bits - _bits(column) for column in zip(*levelled)]
    scaling = fmpz_mat([[scale * (i == j) for j in range(n)] for i, scale in enumerate(scales)])
    columns = scaling * fmpz_mat(levelled).transpose()
    reduced, change = columns.lll(True, 0.75)  # with the transform, at the classical δ
    if _total_bits(columns) - _total_bits(reduced) <= HARMLESS_BITS:
        return None
    axes = integer_matrix(integer_rows(change * scaling))
    work.spend(n * polyhedron.product_seconds())
    rows = integer_matrix(zip(*map(polyhedron.rows.times, axes)))
    return replace(polyhedron, rows=rows), axes


def _bits(vector: Sequence[int]) -> int:
    return max(map(abs, vector)).bit_length()


def _total_bits(matrix: fmpz_mat) -> int:
    return sum(map(_bits, integer_rows(matrix)))
