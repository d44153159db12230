"""Coordinates y on the flat x₀ + span(A), which no run leaves."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import gcd
from operator import mul

from gmpy2 import mpq

from exactbound.exact.linear import dot, independent_rows, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import log2
from exactbound.steps import StepModel
from exactbound.system import System

Integers = tuple[int, ...]


@dataclass(frozen=True)
class Chart:
    """x = `start` + Σ y_i·`basis[i]`, for an orthogonal basis.

    Side j can be violated only where `guards[j]`·(y, 1) ≥ 0. A step on it adds a multiple of
    `moves[j]` to y, and ends at most `overshoot` times that vector past the side's wall.
    """

    start: Vector
    basis: tuple[Vector, ...]
    guards: tuple[Vector, ...]
    moves: tuple[Vector, ...]
    overshoot: mpq

    @classmethod
    def of(cls, system: System, model: StepModel) -> "Chart":
        """Choose the unit of length so that the longest step from the start is about 1."""
        overshoot = mpq(0) if model.kind == "projection" else model.step_bound
        slacks = [side.slack(model.start) for side in system.sides]
        reach = max(
            max(mpq(0), overshoot * side.norm_squared - slack) ** 2 / side.norm_squared
            for side, slack in zip(system.sides, slacks)
        )
        basis = tuple(_of_length(axis, reach or mpq(1)) for axis in _axes(system))
        lengths = [norm_squared(axis) for axis in basis]
        products = [[dot(a, axis) for axis in basis] for a in (side.a for side in system.sides)]
        guards = tuple(tuple(-p for p in (*row, slack)) for row, slack in zip(products, slacks))
        moves = tuple(tuple(p / length for p, length in zip(row, lengths)) for row in products)
        return cls(model.start, basis, guards, moves, overshoot)

    @property
    def rank(self) -> int:
        return len(self.basis)

    def along(self, y: Iterable[mpq]) -> Vector:
        """Σ y_i·basis[i]."""
        x = (mpq(0),) * len(self.start)
        for coordinate, axis in zip(y, self.basis):
            x = moved(x, coordinate, axis)
        return x


def _axes(system: System) -> list[Integers]:
    if system.rank == system.dimension:
        return identity(system.rank)
    return orthogonalised([system.numerators[i] for i in independent_rows(system.numerators)])


def _of_length(axis: Integers, square: mpq) -> Vector:
    """The axis times a power of two that brings its squared length near `square`."""
    factor = mpq(2) ** (log2(square / norm_squared(axis), "down") // 2)
    return tuple(factor * entry for entry in axis)


def identity(size: int) -> list[Integers]:
    return [tuple(int(i == j) for j in range(size)) for i in range(size)]


def reduced(vector: Sequence[int]) -> Integers:
    divisor = gcd(*vector) or 1
    return tuple(entry // divisor for entry in vector)


def orthogonalised(vectors: Iterable[Integers]) -> list[Integers]:
    """Gram–Schmidt in integers. A vector in the span of those before it is left out.

    >>> orthogonalised([(1, 1), (2, 2), (1, 0)])
    [(1, 1), (1, -1)]
    """
    basis: list[Integers] = []
    for vector in vectors:
        for axis in basis:
            along, length = sum(map(mul, vector, axis)), sum(map(mul, axis, axis))
            vector = reduced([length * v - along * e for v, e in zip(vector, axis)])
        if any(vector):
            basis.append(vector)
    return basis
