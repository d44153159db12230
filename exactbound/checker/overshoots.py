"""What `ladder` and `lattice` share: how far a step can land, and the ladder's closed form.

A *line* is the set of sides that are multiples, of either sign, of one primitive integer vector.
"""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from .arithmetic import Integers, dot, primitive, root_up
from .errors import require
from .instance import Instance
from .progress import Report, reported


class Line(NamedTuple):
    """A primitive integer vector p, by its nonzero entries."""

    columns: Integers
    values: Integers

    def norm_squared(self) -> int:
        return dot(self.values, self.values)

    def entries(self, dimension: int) -> Integers:
        nonzero = dict(zip(self.columns, self.values))
        return tuple([nonzero.get(column, 0) for column in range(dimension)])


def overshoots_squared(instance: Instance, report: Report) -> dict[Line, Fraction]:
    """u² for each line: the largest over its sides of u = max(0, b + W|a|²)/|a|.

    Over-relaxed projections have λ/(2 − λ) times that u.
    """
    factor = Fraction(1)
    if instance.is_over_relaxed():
        require(instance.relaxation < 2, "reflections need not be bounded")
        factor = instance.relaxation / (2 - instance.relaxation)
    overshoots: dict[Line, Fraction] = {}
    for side in reported(report, "rows", instance.sides):
        line = Line(side.columns, primitive(side.values.numerators))
        landing = side.b + instance.size_past_wall() * side.norm_squared
        overshoot = (factor * max(landing, Fraction(0))) ** 2 / side.norm_squared
        overshoots[line] = max(overshoot, overshoots.get(line, overshoot))
    return overshoots


def growth_squared(instance: Instance) -> Fraction:
    """q², where q = (λ − 1)/√(λ(2 − λ)) for over-relaxed projections, and 0 for other steps."""
    if not instance.is_over_relaxed():
        return Fraction(0)
    relaxation = instance.relaxation
    return (relaxation - 1) ** 2 / (relaxation * (2 - relaxation))


def closed_form(overshoots: Collection[Fraction], m: int, q_squared: Fraction) -> Fraction:
    """At least C, where R² ≤ C·∏|p|²/det(BBᵀ) for a ladder on any m lines B with these u².

    If q = 0, C is (m/(m − 1))^(m−1) times the sum of the m largest u², with a factor of 1 for
    m = 1. Otherwise C is (max u · Σ_{j<m} (1 + q)^j)². C rises with m.
    """
    if q_squared > 0:
        q = root_up(q_squared)  # the sum rises with q
        return max(overshoots, default=0) * (((1 + q) ** m - 1) / q) ** 2
    largest = sorted(overshoots, reverse=True)[:m]
    factor = Fraction(m, m - 1) ** (m - 1) if m > 1 else Fraction(1)
    return factor * sum(largest)
