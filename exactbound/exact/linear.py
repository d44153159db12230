"""Vectors and Gram determinants over the rationals. FLINT does the work on matrices."""

from collections.abc import Iterable, Sequence
from math import gcd
from operator import mul

from flint import fmpq_mat, fmpz_mat, nmod_mat
from gmpy2 import mpq, mpz

from exactbound.exact.numbers import Vector, scaled

IntegerRows = Sequence[Sequence[int]]


def dot(u: Iterable[mpq | int], v: Iterable[mpq | int]) -> mpq:
    return mpq(sum(map(mul, u, v)))


def norm_squared(vector: Sequence[mpq | mpz | int]) -> mpq:
    return mpq(sum(entry * entry for entry in filter(None, vector)))


def moved(x: Iterable[mpq], eta: mpq, a: Iterable[mpq | int]) -> Vector:
    """x + ηa."""
    return tuple(position + eta * slope for position, slope in zip(x, a))


def primitive(row: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """Write a nonzero row as a multiple of the one vector that stands for its line.

    >>> primitive((0, -4, 6))
    ((0, 2, -3), -2)
    """
    multiple = gcd(*row) if next(filter(None, row)) > 0 else -gcd(*row)
    return (row if multiple == 1 else tuple(entry // multiple for entry in row)), multiple


def integer_rows(matrix: fmpz_mat) -> list[list[int]]:
    return [list(map(int, row)) for row in matrix.tolist()]


def gram_determinant(rows: IntegerRows) -> int:
    matrix = fmpz_mat([list(row) for row in rows])
    return int(matrix.det() ** 2 if matrix.is_square() else (matrix * matrix.transpose()).det())


def volume_squared(rows: Iterable[Iterable[mpq]]) -> mpq:
    """det(BBᵀ), the squared volume that the rows of B span.

    >>> print(volume_squared([[mpq(1), mpq(0), mpq(0)], [mpq(3), mpq(1, 2), mpq(0)]]))
    1/4
    """
    integers, scale = [], 1
    for numerators, denominator in map(scaled, rows):
        integers.append(numerators)
        scale *= denominator
    return mpq(gram_determinant(integers), scale * scale)


def independent_rows(rows: IntegerRows) -> list[int]:
    """The places of the first basis: each row that is outside the span of those before it."""
    dimension = len(rows[0]) if rows else 0
    basis: list[int] = []
    waiting: Sequence[int] = range(len(rows))
    while waiting and len(basis) < dimension:
        # Eliminating a batch, then sifting the rest, keeps the cost linear in the rows.
        batch, waiting = [*basis, *waiting[: 3 * dimension]], waiting[3 * dimension :]
        basis = [batch[i] for i in _pivot_rows([rows[i] for i in batch])]
        if waiting and len(basis) < dimension:
            normals = null_vectors([rows[i] for i in basis] or [[0] * dimension])
            waiting = [i for i in waiting if any(sum(map(mul, rows[i], v)) for v in normals)]
    return basis


def solve(matrix: fmpz_mat, right: fmpz_mat) -> tuple[fmpz_mat, int]:
    """X and d with matrix·X = d·right, for a matrix that has an inverse."""
    numerators, denominator = fmpq_mat(matrix).solve(fmpq_mat(right)).numer_denom()
    return numerators, int(denominator)


def null_vectors(rows: IntegerRows) -> list[tuple[int, ...]]:
    """Primitive vectors that form a basis of the space orthogonal to the rows."""
    columns, nullity = fmpz_mat([list(row) for row in rows]).nullspace()
    return [primitive(tuple(map(int, v)))[0] for v in columns.transpose().tolist()[:nullity]]


def _pivot_rows(rows: IntegerRows) -> list[int]:
    # Rows that are independent modulo a prime are independent, and that is the usual case.
    most = min(len(rows), len(rows[0]))
    if nmod_mat(fmpz_mat([list(row) for row in rows[:most]]), 2**61 - 1).rank() == most:
        return list(range(most))
    echelon, _, rank = fmpz_mat([list(column) for column in zip(*rows)]).rref()
    places = iter(range(len(rows)))
    return [next(j for j in places if echelon[i, j]) for i in range(rank)]
