"""The shapes of Q, each a condition on the violations v of the inner sides, with one size.

For multipliers y ≥ 0, Hölder's inequality bounds Σ y·v on Q by size·dual_norm(y) + constant(y).
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.orders.inner import InnerRows
from exactbound.exact.linear import dot
from exactbound.exact.rounding import shorten, sqrt
from exactbound.matrix.doubles import Doubles


@dataclass(frozen=True)
class Drift:
    """What an order proves for one centre: the size of Q, and the slack.

    Every anchor lies within `widening` of Q.
    """

    size: mpq
    slack: mpq
    evidence: Mapping[str, object] = field(default_factory=dict)
    widening: mpq = field(default_factory=mpq)


class Multipliers(NamedTuple):
    sides: list[int]  # places among the inner sides
    values: list[int]


class Polyhedral(NamedTuple):
    """Σ weight·(v − offset)⁺ ≤ level, in floats: a set like Q, for which multipliers are found."""

    weights: Doubles
    offsets: Doubles
    level: float


class Shape(ABC):
    def __init__(self, inner: InnerRows) -> None:
        self.inner = inner

    @abstractmethod
    def polyhedral(self, size: float) -> Polyhedral: ...

    @abstractmethod
    def dual_norm(self, y: Multipliers) -> mpq: ...

    def constant(self, y: Multipliers) -> mpq:
        return mpq(0)

    def distances_over_size(self) -> mpq | None:
        """A bound on the length of the vector of v⁺/|a| on Q, over the size, if there is one."""
        return None

    @cached_property
    def _squares(self) -> list[mpq]:
        return [side.norm_squared for side in self.inner.system.sides]


class Sum(Shape):
    """Σ v⁺ ≤ size."""

    def polyhedral(self, size: float) -> Polyhedral:
        return Polyhedral(np.ones_like(self.inner.b), np.zeros_like(self.inner.b), size)

    def dual_norm(self, y: Multipliers) -> mpq:
        return mpq(max(y.values, default=0))


class Norm(Shape):
    """The distances v⁺/|a| form a vector no longer than the size."""

    def polyhedral(self, size: float) -> Polyhedral:
        # Spread evenly over a third of the sides, that vector would have this sum.
        level = size * (len(self.inner.b) / 3) ** 0.5
        return Polyhedral(1 / self.inner.lengths, np.zeros_like(self.inner.b), level)

    def dual_norm(self, y: Multipliers) -> mpq:
        squares = (value * value for value in y.values)
        return sqrt(dot(squares, map(self._squares.__getitem__, y.sides)), "up")

    def distances_over_size(self) -> mpq:
        return mpq(1)


class Max(Shape):
    """No distance v⁺/|a| is over the size."""

    def polyhedral(self, size: float) -> Polyhedral:
        return Polyhedral(1 / self.inner.lengths, size * self.inner.lengths, size * 1e-4)

    def dual_norm(self, y: Multipliers) -> mpq:
        return dot(y.values, map(self._lengths.__getitem__, y.sides))

    def distances_over_size(self) -> mpq:
        return sqrt(mpq(len(self.inner.system)), "up")

    @cached_property
    def _lengths(self) -> list[mpq]:
        return [shorten(sqrt(square, "up"), "up") for square in self._squares]
