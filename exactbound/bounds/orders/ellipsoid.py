"""The radius of Q in L where every inner row is an equality, from the least singular value.

A rounded Cholesky factor F leaves Σ ââᵀ − FFᵀ diagonally dominant, which bounds that value.
"""

import numpy as np
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.bounds.gains import lengths_squared, violations
from exactbound.bounds.orders.gram import EXCESS, UnitGram, unit_gram
from exactbound.bounds.orders.inner import InnerRows
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import shorten, sqrt
from exactbound.matrix import integer_matrix
from exactbound.support.budget import Work

# The share of the least eigenvalue that is given up, so that the rest has a Cholesky factor.
MARGIN = 1e-3
BLOCK_ROWS = 128


class Ellipsoid:
    def __init__(self, inner: InnerRows, distances_over_size: mpq, work: Work) -> None:
        self.inner, self.distances_over_size = inner, distances_over_size
        work.spend(len(inner.columns) ** 2 * 1e-6 + len(inner.columns) ** 3 * 3e-10)
        self.normals = inner.frame.normals(work)
        gram = _with_normals(inner, self.normals, work)
        self.factor, self.denominator = _factor(gram)
        self.sigma_squared = _dominance(gram, self.factor, self.denominator, work) / EXCESS
        if self.sigma_squared <= 0:
            raise NotDecided("the rows are too ill-conditioned for its proposals")

    def radius_squared(self, size: mpq, centre: Vector) -> mpq:
        system = self.inner.system
        pairs = zip(violations(system, centre), lengths_squared(system))
        residual = sum((shorten(v * v / square, "up") for v, square in pairs), mpq(0))
        reach = size * self.distances_over_size + sqrt(residual, "up")
        return shorten(reach**2 / self.sigma_squared, "up")

    def evidence(self) -> dict[str, object]:
        rows = [list(map(str, row[: i + 1])) for i, row in enumerate(self.factor)]
        factor = {"denominator": mpq(self.denominator), "rows": rows}
        return {"normals": self.normals, "axes": None, "factor": factor}


def _with_normals(inner: InnerRows, normals: list[Vector], work: Work) -> UnitGram:
    """Add each normal's n̂n̂ᵀ, as often as there are rows. That leaves the form on L as it was."""
    gram = unit_gram(inner.system.matrix, work)
    if not normals:
        return gram
    across = unit_gram(integer_matrix([scaled(normal)[0] for normal in normals]), work)
    first, second = across.denominator, gram.denominator * len(inner.system)
    rows = [
        [first * x + second * y for x, y in zip(row, other)]
        for row, other in zip(gram.rows, across.rows)
    ]
    return UnitGram(rows, gram.denominator * across.denominator)


def _factor(gram: UnitGram) -> tuple[list[list[int]], int]:
    matrix = np.array([[entry / gram.denominator for entry in row] for row in gram.rows])
    eigenvalues = np.linalg.eigvalsh(matrix)
    smallest, width = eigenvalues[0], len(matrix)
    factor = np.linalg.cholesky(matrix - (1 - MARGIN) * smallest * np.eye(width))
    # Rounding F moves a row of FFᵀ by about this much, over the denominator.
    disturbance = width * np.sqrt(eigenvalues[-1])
    denominator = 2 ** max(int(np.frexp(disturbance / (MARGIN * abs(smallest)))[1]), 0)
    rounded = np.rint(factor * float(denominator))
    return [list(map(int, row)) for row in rounded.tolist()], denominator


def _dominance(gram: UnitGram, factor: list[list[int]], denominator: int, work: Work) -> mpq:
    """Gershgorin's lower bound on the eigenvalues of gram − FFᵀ."""
    transposed, square = fmpz_mat(factor).transpose(), denominator**2
    margins = []
    for first in range(0, len(factor), BLOCK_ROWS):
        rows = slice(first, first + BLOCK_ROWS)
        work.spend(len(factor[rows]) * len(factor) * (1e-6 + len(factor) * 1e-9))
        products = fmpz_mat(factor[rows]) * transposed
        residual = fmpz_mat(gram.rows[rows]) * square - products * gram.denominator
        for i, row in enumerate(residual.tolist(), first):
            margins.append(row[i] + abs(row[i]) - sum(map(abs, row)))
    return mpq(int(min(margins)), square * gram.denominator)
