"""`lattice`: the ladder's closed form, with no search.

Theorem. Every iterate has |x|² ≤ |x₀|² + C·∏|p|²/det(BBᵀ) for some basis B of lines, with the C
of `overshoots.py`. The product is at most that of the m largest |p|², where m is the rank. If the
lines lie in a lattice of rank m, det(BBᵀ) is a whole multiple of that lattice's Gram determinant.

`basis` gives such a lattice. If it is null, det(BBᵀ) ≥ 1 is used, and for m the lesser of n and
the number of lines: that is at least the rank, and the bound rises with m.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import pairwise
from math import prod

from ..arithmetic import Matrix, Vector, dot
from ..claim import NormBound, require_at_least
from ..errors import require
from ..fields import Fields
from ..gram import gram_determinant
from ..overshoots import Line, closed_form, growth_squared, overshoots_squared
from ..progress import Report, reported

SparseRow = list[tuple[int, int]]  # each nonzero entry, after its column


class Lattice(NormBound):
    method = "lattice"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        basis = fields["basis"]
        self.basis = None if basis.is_null() else [row.wholes() for row in basis.items()]

    def check(self, report: Report) -> None:
        instance = self.instance
        overshoots = overshoots_squared(instance, report)
        if self.basis is None:
            m = min(instance.dimension, len(overshoots))
            determinant = Fraction(1)
        else:
            m = len(self.basis)
            determinant = self._determinant(self.basis, overshoots, report)
        lengths = sorted((line.norm_squared() for line in overshoots), reverse=True)
        constant = closed_form(overshoots.values(), m, growth_squared(instance))
        radius_squared = constant * prod(lengths[:m]) / determinant
        require_at_least(self.norm_squared, instance.start.norm_squared() + radius_squared)

    def _determinant(self, basis: Matrix, lines: Collection[Line], report: Report) -> Fraction:
        """The Gram determinant of a lattice that holds the lines and has their rank."""
        n = self.instance.dimension
        require(all(len(row) == n for row in basis), "a basis row has the wrong length")
        require(all(any(row) for row in basis), "a basis row is zero")
        sparse = [[(j, x) for j, x in enumerate(row) if x] for row in basis]
        pivots = [row[0][0] for row in sparse]
        require(all(i < j for i, j in pairwise(pivots)), "the basis is not in echelon form")

        # Coordinates that have full rank modulo 2 have full rank, and that is quick to test.
        parities = [
            coordinate_parities(line.entries(n), sparse) for line in reported(report, "rows", lines)
        ]
        require(rank_modulo_2(parities) == len(basis), "the rows do not span the lattice modulo 2")
        return echelon_determinant(basis, pivots, n, report)


def coordinate_parities(point: Sequence[int], basis: list[SparseRow]) -> int:
    """The point's whole coordinates in an echelon basis, modulo 2, as the bits of one integer."""
    rest = list(point)
    parities = 0
    for place, row in enumerate(basis):
        pivot, pivot_entry = row[0]
        coordinate = rest[pivot] // pivot_entry  # a remainder stays in `rest`
        if coordinate:
            parities |= (coordinate % 2) << place
            for column, entry in row:
                rest[column] -= coordinate * entry
    require(not any(rest), "a row is outside the lattice")
    return parities


def rank_modulo_2(vectors: list[int]) -> int:
    independent: dict[int, int] = {}  # each under its leading bit
    for bits in vectors:
        while bits.bit_length() in independent:
            bits ^= independent[bits.bit_length()]
        if bits:
            independent[bits.bit_length()] = bits
    return len(independent)


def echelon_determinant(rows: Matrix, pivots: list[int], n: int, report: Report) -> Fraction:
    """det(BBᵀ) for echelon rows, from the rows or from their kernel, whichever has fewer."""
    if 2 * len(rows) <= n:
        return Fraction(gram_determinant(rows, report))

    # With the pivot columns first, B = (T N) for a triangular T. The columns of (−T⁻¹N; I) span
    # its kernel, and by Sylvester's theorem det(BBᵀ) is det(T)² times their Gram determinant.
    def unit(column: int) -> Vector:
        return Vector(tuple([int(j == column) for j in range(n)]))

    kernel = [unit(column) for column in range(n) if column not in pivots]
    for row, pivot in reported(report, "rows", list(zip(rows, pivots))[::-1]):
        axis = unit(pivot)
        for i, v in enumerate(kernel):
            entry = Fraction(-dot(row, v.numerators), v.denominator * row[pivot])
            kernel[i] = v.plus(entry, axis)
    triangle = prod(row[pivot] for row, pivot in zip(rows, pivots))
    scale = Fraction(triangle, prod(v.denominator for v in kernel))
    return scale**2 * gram_determinant([v.numerators for v in kernel], report)
