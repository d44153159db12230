"""Nearly orthonormal bases of the span L of some rows, and of the space L⊥ across it.

A feature that was computed from others in floating point makes L thin: along one axis the rows
have only their rounding errors. Floats cannot see such an axis, so products with it are exact.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import integer_rows, moved, solve
from exactbound.exact.numbers import Vector, scaled
from exactbound.matrix import IntegerMatrix
from exactbound.matrix.doubles import Doubles
from exactbound.matrix.rank import largest_minor
from exactbound.support.budget import Work
from exactbound.system import System

# An axis is thin if its singular value is below this share of the largest.
THIN = 1e-7
SKEW = 1e-6
MIXING_BITS = 40
ORTHOGONALISATIONS = 6


class Frame:
    """`axes` are the principal axes of the rows, and `coordinates` the rows along them."""

    def __init__(self, system: System, work: Work) -> None:
        self.system = system
        self.minor = largest_minor(system.matrix)
        rank, rows = len(self.minor.rows), system.matrix.doubles(system.denominators)
        triangle = np.linalg.qr(rows, mode="r")
        _, values, axes = np.linalg.svd(triangle, full_matrices=False)
        self.thick = int((values[:rank] >= THIN * values[0]).sum())
        self._normals: list[Vector] | None = None
        if self.thick < rank < system.dimension:
            # Floats cannot tell the thin axes from the normals.
            across = np.array(self.normals(work), np.float64)
            span = np.linalg.qr(across.T, mode="complete")[0][:, len(across) :]
            axes = np.linalg.svd(triangle @ span, full_matrices=False)[2] @ span.T
        self.axes: Doubles = axes[:rank]
        self.coordinates: Doubles = rows @ self.axes.T
        for j, axis in enumerate(self._thin_axes, self.thick):
            self.coordinates[:, j] = products(system.matrix, system.denominators, axis, work)

    @cached_property
    def _thin_axes(self) -> list[Vector]:
        return [tuple(map(mpq, axis)) for axis in self.axes[self.thick :].tolist()]

    def point(self, coordinates: Doubles) -> Vector:
        x = exact_point(coordinates[: self.thick] @ self.axes[: self.thick])
        for size, axis in zip(coordinates[self.thick :].tolist(), self._thin_axes):
            x = moved(x, mpq(size), axis)
        return x

    def normals(self, work: Work) -> list[Vector]:
        """A basis of L⊥ that is exactly orthogonal to L, and nearly orthonormal."""
        if self._normals is None:
            spanning = len(self.minor.rows) == self.system.dimension
            self._normals = [] if spanning else self._orthonormal(work)
        return self._normals

    def _orthonormal(self, work: Work) -> list[Vector]:
        """Gram and Schmidt's mixing is found in floats and done exactly, until it is good."""
        width = self.system.dimension
        count = width - len(self.minor.rows)
        work.spend(count * width * (5e-6 + width * 2e-8))
        vectors, denominator = self._null_vectors()
        for _ in range(ORTHOGONALISATIONS):
            rows = integer_rows(vectors)
            rounded = np.array([[entry / denominator for entry in row] for row in rows])
            if np.abs(rounded @ rounded.T - np.eye(count)).sum(axis=1).max() < SKEW:
                return [tuple(mpq(entry, denominator) for entry in row) for row in rows]
            mixing = np.linalg.inv(np.linalg.qr(rounded.T, mode="r")).T
            bits = MIXING_BITS + max(-int(np.frexp(np.abs(mixing.diagonal()).min())[1]), 0)
            whole = np.rint(np.ldexp(np.tril(mixing), bits)).tolist()
            vectors = fmpz_mat([list(map(int, row)) for row in whole]) * vectors
            denominator <<= bits
        raise NotDecided("the rows are too ill-conditioned for its proposals")

    def _null_vectors(self) -> tuple[fmpz_mat, int]:
        """One for each column outside the minor, over one denominator."""
        pivots, width = sorted(self.minor.columns), self.system.dimension
        free = sorted(set(range(width)) - set(pivots))
        basis = self.system.matrix.take(self.minor.rows)
        square, right = (fmpz_mat(list(basis.take_columns(part))) for part in (pivots, free))
        solved, denominator = solve(square, -right)
        vectors = []
        for column, found in zip(free, integer_rows(solved.transpose())):
            entries = dict(zip(pivots, found)) | {column: denominator}
            vectors.append([entries.get(j, 0) for j in range(width)])
        return fmpz_mat(vectors), int(denominator)


def products(matrix: IntegerMatrix, denominators: Sequence[int], x: Vector, work: Work) -> Doubles:
    """Each row·x over its denominator, rounded only at the end."""
    work.spend(len(matrix) * 1e-6 + matrix.nonzeros * 5e-8)
    numerators, common = scaled(x)
    pairs = zip(matrix.times(numerators), denominators)
    return np.array([product / (common * denominator) for product, denominator in pairs])


def exact_point(point: Doubles) -> Vector:
    """The point with every entry rounded at the last bit of its largest."""
    _, exponent = np.frexp(np.abs(point).max())
    unit = mpq(2) ** (int(exponent) - 50)
    return tuple(int(entry) * unit for entry in np.rint(np.ldexp(point, 50 - exponent)))
