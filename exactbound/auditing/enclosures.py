"""Sets that hold a program's true iterate.

A step of constant size shifts a box and so keeps its shape. A projection would inflate a box at
every step, but it is non-expansive, so it never inflates a ball.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import sub
from typing import Self

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.precision import TINY, ZERO, approximate
from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt
from exactbound.matrix.doubles import Doubles

RADIUS_BITS = 30


@dataclass(frozen=True)
class IterateSet(ABC):
    """The true iterate is within `widths` of `centre`, coordinate by coordinate."""

    centre: Vector
    widths: Vector

    @classmethod
    def point(cls, x: Vector) -> Self:
        return cls(x, (ZERO,) * len(x))

    @cached_property
    def is_point(self) -> bool:
        return not any(self.widths)

    @cached_property
    def float_centre(self) -> Doubles:
        return approximate(self.centre)

    @cached_property
    def float_widths(self) -> Doubles:
        return np.zeros(len(self.centre)) if self.is_point else approximate(self.widths)

    @cached_property
    def magnitudes(self) -> Doubles:
        """The most that each |x| can be, but for the rounding of this sum."""
        return abs(self.float_centre) + self.float_widths + TINY

    @classmethod
    @abstractmethod
    def around(cls, box: "AxisBox") -> Self:
        """One that holds the box."""

    @abstractmethod
    def spread(self, a: Vector) -> mpq:
        """How far a·x can be from a·centre."""

    @abstractmethod
    def touches(self, box: "AxisBox") -> bool:
        """Whether it holds the point of the box that is nearest to its centre."""

    @abstractmethod
    def meet(self, box: "AxisBox") -> Self | None:
        """One that holds the part inside the box; None if there is no such part."""

    @abstractmethod
    def merged(self, other: Self) -> Self | None:
        """One that holds both, if they overlap."""


class AxisBox(IterateSet):
    @classmethod
    def between(cls, ends: Iterable[tuple[mpq, mpq]]) -> Self:
        centre, widths = zip(*(((low + high) / 2, (high - low) / 2) for low, high in ends))
        return cls(centre, widths)

    @cached_property
    def ends(self) -> list[tuple[mpq, mpq]]:
        return [(middle - width, middle + width) for middle, width in zip(self.centre, self.widths)]

    def nearest(self, x: Vector) -> Vector:
        """The point of the box that is nearest to x."""
        if self.is_point:
            return self.centre
        return tuple([min(max(entry, low), high) for entry, (low, high) in zip(x, self.ends)])

    def touches(self, box: "AxisBox") -> bool:
        coordinates = zip(self.centre, box.centre, self.widths, box.widths)
        return all(abs(p - q) <= r + s for p, q, r, s in coordinates)

    @classmethod
    def around(cls, box: "AxisBox") -> Self:
        return cls(box.centre, box.widths)

    def spread(self, a: Vector) -> mpq:
        return ZERO if self.is_point else dot(map(abs, a), self.widths)

    def meet(self, box: "AxisBox") -> Self | None:
        if not self.touches(box):
            return None
        if self.is_point:
            return self
        if box.is_point:
            return self.around(box)
        return self.between((max(p, r), min(q, s)) for (p, q), (r, s) in zip(self.ends, box.ends))

    def merged(self, other: Self) -> Self | None:
        if not self.touches(other):
            return None
        return self.between((min(p, r), max(q, s)) for (p, q), (r, s) in zip(self.ends, other.ends))


class Ball(IterateSet):
    """Every width is the radius."""

    @classmethod
    def of(cls, centre: Vector, radius: mpq) -> Self:
        return cls(centre, (radius,) * len(centre))

    @property
    def radius(self) -> mpq:
        return self.widths[0]

    @classmethod
    def around(cls, box: AxisBox) -> Self:
        return cls.of(box.centre, _length(box.widths))

    def spread(self, a: Vector) -> mpq:
        return self.radius and self.radius * _length(a)

    def touches(self, box: AxisBox) -> bool:
        gap = tuple(map(sub, box.nearest(self.centre), self.centre))
        return norm_squared(gap) <= self.radius**2

    def meet(self, box: AxisBox) -> Self | None:
        if not self.touches(box):
            return None
        return self.around(box) if norm_squared(box.widths) < self.radius**2 else self

    def merged(self, other: Self) -> Self | None:
        gap = tuple(map(sub, other.centre, self.centre))
        if norm_squared(gap) > (self.radius + other.radius) ** 2:
            return None
        return self.of(self.centre, max(self.radius, other.radius + _length(gap)))


def _length(vector: Vector) -> mpq:
    """The Euclidean norm, rounded up."""
    square = norm_squared(vector)
    return square and sqrt(square, "up", RADIUS_BITS)
