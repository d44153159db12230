"""The floating-point formats that a program may compute in, and floats as upper bounds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import expm1, isfinite, nan
from operator import eq
from typing import Literal

import numpy as np
from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles

PrecisionName = Literal["float64", "float32", "float16", "mixed", "exact"]

ZERO = mpq(0)
# The product of two numbers below this, summed over any dimension, does not overflow.
LARGEST = 1e150
TINY = 2.0**-1022
# Our own float64 sums have no negative term and under 2²⁰ roundings, which this outweighs.
SAFETY = 1 + 2.0**-20


@dataclass(frozen=True)
class Precision:
    """An IEEE format, under its name in NumPy.

    "mixed" is float32 in all but the iterate, which is stored and added to in float64.
    """

    name: PrecisionName

    @property
    def kind(self) -> str:
        return "float32" if self.name == "mixed" else self.name

    @property
    def stored(self) -> "Precision":
        """That of the iterate."""
        return FLOAT64 if self.name == "mixed" else self

    @cached_property
    def unit(self) -> float:
        """The unit roundoff u."""
        return float(np.finfo(self.kind).eps) / 2

    @cached_property
    def smallest(self) -> float:
        """The least positive number, which bounds the error of an underflow."""
        return float(np.finfo(self.kind).smallest_subnormal)

    @cached_property
    def smallest_normal(self) -> float:
        """Rounding t errs by at most u(|t| + this), even if it underflows."""
        return float(np.finfo(self.kind).smallest_normal)

    @cached_property
    def largest(self) -> float:
        return float(np.finfo(self.kind).max)

    def gamma(self, roundings: int) -> float:
        """A bound on the relative error of so many roundings in a row."""
        return expm1(roundings * self.unit / (1 - self.unit))

    def nearest(self, values: Doubles) -> Doubles:
        return values.astype(self.kind).astype(np.float64)

    def holds(self, vector: Vector) -> bool:
        """Whether every entry is a number of this format."""
        return all(map(eq, vector, self.nearest(approximate(vector)).tolist()))


FLOAT64 = Precision("float64")
FLOAT32 = Precision("float32")
MIXED = Precision("mixed")


def approximate(values: Iterable[mpq]) -> Doubles:
    """The nearest floats. One past `LARGEST` is NaN, which no comparison can discard."""
    return np.array([float(value) if abs(value) < _LARGEST else nan for value in values])


def upper(bound: float) -> mpq:
    """A rational above the sum of positive terms that `bound` was computed for."""
    if not isfinite(bound):
        raise NotDecided(f"rounding is followed only for sizes from {1 / LARGEST:g} to {LARGEST:g}")
    return mpq(bound * SAFETY)


_LARGEST = mpq(LARGEST)
