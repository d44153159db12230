"""The three shapes of the region to which a run keeps coming back.

Each is a condition on the violations v(x) = b − a·x of the inner sides. Each bounds Σ y·v(x) there,
for multipliers y ≥ 0, by Hölder's inequality.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from ..arithmetic import root_up
from ..instance import Row
from .gains import shortened_up

Multipliers = list[tuple[Fraction, Row]]  # no side comes twice


class SumRegion(NamedTuple):
    """Σ (v(x) − o)⁺ ≤ level, where each side has an offset o."""

    level: Fraction
    offset: Callable[[Row], Fraction]

    def weighted_violation(self, multipliers: Multipliers) -> Fraction:
        largest = max((y for y, _ in multipliers), default=0)
        return self.level * largest + sum(y * self.offset(side) for y, side in multipliers)


class NormRegion(NamedTuple):
    """The distances v(x)⁺/|a| form a vector whose squared length is at most this."""

    length_squared: Fraction

    def weighted_violation(self, multipliers: Multipliers) -> Fraction:
        squares = sum(y * y * side.norm_squared for y, side in multipliers)
        return root_up(self.length_squared * squares)


class MaxRegion(NamedTuple):
    """Every distance v(x)⁺/|a| has a square of at most this."""

    distance_squared: Fraction

    def weighted_violation(self, multipliers: Multipliers) -> Fraction:
        lengths = sum(y * shortened_up(root_up(side.norm_squared)) for y, side in multipliers)
        return root_up(self.distance_squared) * lengths


Region = SumRegion | NormRegion | MaxRegion


class Drift(NamedTuple):
    """What a rule proves. Q is the set of points within √`widening_squared` of the region."""

    region: Region
    slack: Fraction
    widening_squared: Fraction = Fraction(0)
