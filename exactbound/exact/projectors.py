"""Orthogonal projection over the rationals.

A subspace is given by mutually orthogonal integer vectors. They are never normalised, so no root
is taken: π x = Σ (w·x / w·w) w.
"""

from collections.abc import Sequence
from math import gcd
from operator import mul

from flint import fmpq_mat, fmpz_mat
from gmpy2 import mpq

from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, scaled

Axis = tuple[int, ...]
OrthogonalBasis = Sequence[Axis]


def rejected(v: Axis, w: Axis) -> Axis:
    """The direction of the part of v that is orthogonal to w, or zero if they are parallel.

    >>> rejected((1, 0), (1, 1))
    (1, -1)
    """
    length, overlap = sum(map(mul, w, w)), sum(map(mul, v, w))
    part = [length * x - overlap * y for x, y in zip(v, w)]
    divisor = gcd(*part) or 1
    return tuple([entry // divisor for entry in part])


def residual(basis: OrthogonalBasis, x: Sequence[mpq | int]) -> Vector:
    """x − πx, the projection of x on the orthogonal complement."""
    rest = tuple(map(mpq, x))
    for w in basis:
        rest = moved(rest, -dot(w, x) / norm_squared(w), w)
    return rest


def projected_squared(basis: OrthogonalBasis, x: Sequence[mpq | int]) -> mpq:
    """|πx|²."""
    return mpq(sum(dot(w, x) ** 2 / norm_squared(w) for w in basis))


def axes(dimension: int) -> list[Axis]:
    return [tuple(int(i == j) for j in range(dimension)) for i in range(dimension)]


def normal(basis: OrthogonalBasis, dimension: int) -> Axis:
    """A vector orthogonal to the subspace; zero only if that is the whole space."""
    for i in range(min(len(basis) + 1, dimension)):
        rest = residual(basis, [int(i == j) for j in range(dimension)])
        if any(rest):
            return scaled(rest)[0]
    return (0,) * dimension


def projector(basis: OrthogonalBasis, frame: OrthogonalBasis) -> tuple[fmpz_mat, int]:
    """The matrix of x ↦ |πx|² in the coordinates of `frame`, as integers over a denominator.

    On the axes it is the matrix of π itself.

    >>> matrix, denominator = projector([(1, 2)], axes(2))
    >>> matrix.tolist(), denominator
    ([[1, 2], [2, 4]], 5)
    """
    total = fmpq_mat(len(frame), len(frame))
    for w in basis:
        overlaps = fmpq_mat([[sum(map(mul, w, axis)) for axis in frame]])
        total += overlaps.transpose() * overlaps / sum(map(mul, w, w))
    matrix, denominator = total.numer_denom()
    return matrix, int(denominator)
