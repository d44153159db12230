"""The matrix Σ ââᵀ of rows scaled to length 1, in integers, rounded up."""

from typing import NamedTuple

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.matrix import IntegerMatrix
from exactbound.support.budget import Work

WEIGHT_BITS = 64
EXCESS = 1 + mpq(1, 2**WEIGHT_BITS)
BLOCK_PRODUCTS = 20_000_000


class UnitGram(NamedTuple):
    """Σ ââᵀ ⪯ rows/denominator ⪯ EXCESS·Σ ââᵀ."""

    rows: list[list[int]]
    denominator: int


def unit_gram(matrix: IntegerMatrix, work: Work) -> UnitGram:
    # Each weight is over 2⁶⁴ before it is rounded up. A zero row's weight meets only zeros.
    denominator = 1 << (WEIGHT_BITS + max(matrix.norms_squared).bit_length())
    weights = [-(-denominator // max(square, 1)) for square in matrix.norms_squared]
    add_up = _sparse_sum if matrix.is_sparse else _dense_sum
    return UnitGram(add_up(matrix, weights, work), denominator)


def _sparse_sum(matrix: IntegerMatrix, weights: list[int], work: Work) -> list[list[int]]:
    work.spend(matrix.width**2 * 2e-7)
    rows = []
    for column in matrix.transposed().sparse_rows:
        work.spend(len(column.columns) * matrix.nonzeros / len(matrix) * 1e-7)
        rows.append(matrix.combination((i, weights[i] * entry) for i, entry in zip(*column)))
    return rows


def _dense_sum(matrix: IntegerMatrix, weights: list[int], work: Work) -> list[list[int]]:
    width = matrix.width
    total, height = fmpz_mat(width, width), max(BLOCK_PRODUCTS // width**2, 20)
    for first in range(0, len(matrix), height):
        block = matrix.take(range(first, min(first + height, len(matrix))))
        work.spend(len(block) * width * (5e-7 + width * 1e-8))
        weighted = block.multiplied(weights[first : first + height])
        total += fmpz_mat(list(block)).transpose() * fmpz_mat(list(weighted))
    return [list(map(int, row)) for row in total.tolist()]
