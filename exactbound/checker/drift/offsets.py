"""How far the other rows can lower a side's violation, in a pass of constant steps from x.

Let δ be what the pass has added to x before the visit to a side a. Then a·δ ≤ U·Σ (a·a′)⁺, over
the sides a′ of the other rows. Most tables have one long direction, along which that is twice too
much, as not all of the rows can gain from it at once. So take any vector e, the heading, and split
each a as αe + ã, with ã·e = 0.

Between two moments of a pass, e·δ changes by at most H = U·max(Σ (e·a′)⁺, Σ (e·a′)⁻). So it stays
within H/2 of some c, and |c| ≤ H/2 since it begins at 0. Put x′ = x + c·e/|e|². Then

    a·(x + δ − x′) = ã·δ + α(e·δ − c) ≤ U·Σ (ã·a′)⁺ + |α|H/2,

which is the side's offset o. And |x′ − x| ≤ H/(2|e|). For e = 0, take α = 0 and x′ = x.
"""

from collections import defaultdict
from fractions import Fraction
from math import ceil, lcm

from ..arithmetic import Integers, dot
from ..instance import Instance, Row
from .packing import Packing


class Offsets:
    """The sides a′ are held as integers over one denominator, and each column of them is packed."""

    def __init__(self, instance: Instance, e: Integers) -> None:
        self.U, self.e, self.sides = instance.step_bound, e, instance.sides
        self.e_squared = max(dot(e, e), 1)
        self.denominator = lcm(*{side.values.denominator for side in self.sides})
        self.entries: dict[int, dict[int, int]] = defaultdict(dict)  # by column, then by side
        along = []  # e·a′
        for place, side in enumerate(self.sides):
            scale = self.denominator // side.values.denominator
            along.append(scale * self._along(side))
            for column, numerator in zip(side.columns, side.values.numerators):
                self.entries[column][place] = scale * numerator
        forward = sum(product for product in along if product > 0)
        backward = forward - sum(along)
        self.H = self.U * Fraction(max(forward, backward), self.denominator)
        self.shift_squared = self.H**2 / (4 * self.e_squared)

        # No ã·a′ is over the largest |a|² in size. It is held times |e|² and two denominators.
        longest = max(side.norm_squared for side in self.sides)
        self.packing = Packing(
            len(self.sides), ceil(longest * self.e_squared * self.denominator**2)
        )
        self.along = self.packing.pack(along)
        self.columns: dict[int, int] = {}
        self.known: dict[Row, Fraction] = {}

    def of(self, side: Row) -> Fraction:
        if side not in self.known:
            self.known[side] = self._offset(side)
        return self.known[side]

    def _along(self, side: Row) -> int:
        """e·a, times the side's denominator."""
        return dot(side.values.numerators, [self.e[column] for column in side.columns])

    def _column(self, column: int) -> int:
        if column not in self.columns:
            entries = [self.entries[column].get(place, 0) for place in range(len(self.sides))]
            self.columns[column] = self.packing.pack(entries)
        return self.columns[column]

    def _offset(self, side: Row) -> Fraction:
        # |e|²·ã·a′ = |e|²·a·a′ − (e·a)(e·a′), for all the sides a′ at once.
        own = self._along(side)
        entries = zip(side.columns, side.values.numerators)
        products = sum(numerator * self._column(column) for column, numerator in entries)
        positive = self.packing.positive_sum(self.e_squared * products - own * self.along)
        total = Fraction(positive, self.e_squared * self.denominator * side.values.denominator)
        # Its own row gave ã·a = |ã|² to that total. An equality's other side gave nothing.
        alpha = Fraction(own, self.e_squared * side.values.denominator)
        across_squared = side.norm_squared - alpha**2 * self.e_squared
        return self.U * (total - across_squared) + abs(alpha) * self.H / 2
