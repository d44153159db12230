"""Orthogonal projection over the rationals.

A subspace is given by mutually orthogonal integer vectors. They are never normalised, so no root
is taken: π x = Σ (w·x / w·w) w.
"""

from collections.abc import Sequence
from math import gcd
from operator import mul

from gmpy2 import mpq

from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, scaled

Direction = tuple[int, ...]
Basis = Sequence[Direction]


def rejected(v: Direction, w: Direction) -> Direction:
    """The direction of the part of v that is orthogonal to w, or zero if they are parallel.

    >>> rejected((1, 0), (1, 1))
    (1, -1)
    """
    length, overlap = sum(map(mul, w, w)), sum(map(mul, v, w))
    part = [length * own - overlap * other for own, other in zip(v, w)]
    divisor = gcd(*part) or 1
    return tuple([entry // divisor for entry in part])


def residual(basis: Basis, x: Sequence[mpq | int]) -> Vector:
    """x − πx, the projection of x on the orthogonal complement."""
    rest = tuple(map(mpq, x))
    for w in basis:
        rest = moved(rest, -dot(w, x) / norm_squared(w), w)
    return rest


def projected_squared(basis: Basis, x: Sequence[mpq | int]) -> mpq:
    """|πx|²."""
    return mpq(sum(dot(w, x) ** 2 / norm_squared(w) for w in basis))


def axes(dimension: int) -> list[Direction]:
    return [tuple(int(i == j) for j in range(dimension)) for i in range(dimension)]


def normal(basis: Basis, dimension: int) -> Direction:
    """A vector orthogonal to the subspace; zero only if that is the whole space."""
    for i in range(min(len(basis) + 1, dimension)):
        rest = residual(basis, [int(i == j) for j in range(dimension)])
        if any(rest):
            return scaled(rest)[0]
    return (0,) * dimension


def projector(basis: Basis, frame: Basis) -> tuple[Vector, ...]:
    """The matrix of x ↦ |πx|² in the coordinates of `frame`; on the axes, that of π itself.

    >>> [[str(entry) for entry in row] for row in projector([(1, 2)], axes(2))]
    [['1/5', '2/5'], ['2/5', '4/5']]
    """
    lengths = [norm_squared(w) for w in basis]
    overlaps = [[dot(w, axis) for w in basis] for axis in frame]
    weighted = [[entry / length for entry, length in zip(row, lengths)] for row in overlaps]
    return tuple(tuple(dot(left, right) for right in overlaps) for left in weighted)
