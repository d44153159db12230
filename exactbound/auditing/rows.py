"""A system's sides as an audit needs them: exact, grouped by visit, and screened in floats.

The screen only discards, and each of its tests has a margin that outweighs its own rounding: with
under 2²⁰ coordinates and no entry past `LARGEST`, that is below 2⁻³² of the magnitudes, plus `TINY`
for underflow. An entry past `LARGEST` is NaN, and the tests are so written that NaN is kept.
"""

from functools import cache, cached_property
from math import nan

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.auditing.enclosures import IterateSet
from exactbound.auditing.precision import LARGEST, TINY, approximate
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles, Indices
from exactbound.support.budget import watched
from exactbound.system import System

MARGIN = 2.0**-30


class ScreenedRows:
    """A visit looks at one *item*: a row or, in Kesler's system, all the rows of one point."""

    def __init__(self, system: System) -> None:
        self.system, self.sides = system, system.sides
        origin = system.origin
        self.rows_per_item = len(origin.classes) - 1 if origin.multiclass else 1
        self.items: list[list[int]] = [[] for _ in range(len(system) // self.rows_per_item)]
        for index in range(len(self.sides)):
            self.items[self.item_of(index)].append(index)
        self.a = cache(self._a)
        self.norm_squared = cache(self._norm_squared)

    def item_of(self, side: int) -> int:
        return self.sides[side].row // self.rows_per_item

    @cached_property
    def sides_by_item(self) -> Indices | None:
        """`items` as a table, if all have equally many sides."""
        return np.array(self.items) if self.sides and len(set(map(len, self.items))) == 1 else None

    def _a(self, side: int) -> Vector:
        return self.sides[side].a

    def _norm_squared(self, side: int) -> mpq:
        return self.sides[side].norm_squared

    @cached_property
    def A(self) -> Doubles:
        """The nearest floats; NaN for a row with an entry too large or too small to have one."""
        system = self.system
        floats = system.matrix.doubles(system.denominators)
        # `doubles` rounds only once where it can convert both parts of a quotient exactly.
        quotients = enumerate(zip(system.matrix.sizes, system.denominators))
        for row, (size, denominator) in watched(quotients, "converting the rows", len(system)):
            dyadic = denominator.bit_count() == 1 and denominator < 2**1000
            if not dyadic and max(size, denominator) > 2**53:
                floats[row] = _quotients(system.row(row))
        if (rows := [side.row for side in self.sides]) != list(range(len(system))):
            floats = floats[rows]
            floats *= np.array([side.sign for side in self.sides])[:, None]
        floats[~(np.maximum(floats.max(axis=1), -floats.min(axis=1)) < LARGEST)] = nan
        return floats

    @cached_property
    def b(self) -> Doubles:
        return approximate(side.b for side in self.sides)

    @cached_property
    def strict(self) -> NDArray[np.bool_]:
        return np.array([side.strict for side in self.sides], bool)

    @cached_property
    def sizes(self) -> Doubles:
        return abs(self.A)

    @cached_property
    def norms(self) -> Doubles:
        norms: Doubles = np.sqrt(np.vecdot(self.A, self.A))
        return np.where(norms > 1 / LARGEST, norms, nan)

    def slack_range(
        self, sides: slice | Indices, enclosure: IterateSet, error: float, floor: float
    ) -> tuple[Doubles, Doubles]:
        """Bounds on a·x − b as a program finds it."""
        slacks = self.A[sides] @ enclosure.float_centre - self.b[sides]
        margins = self.margins(sides, enclosure.float_widths, enclosure.magnitudes, error, floor)
        return slacks - margins, slacks + margins

    def margins(
        self,
        sides: slice | Indices,
        widths: Doubles,
        magnitudes: Doubles,
        error: float,
        floor: float,
    ) -> Doubles:
        """How far a program's a·x − b can be from ours, if its x is within `widths` of ours.

        Its relative error is at most `error`, and its numbers underflow below `floor`.
        """
        tolerance, floor = error + MARGIN, floor + TINY
        blur = widths * (1 + MARGIN) + tolerance * (magnitudes + floor)
        margins = np.vecdot(abs(self.A[sides]), blur) + tolerance * abs(self.b[sides])
        return np.asarray(margins + floor * (1 + magnitudes).sum(axis=-1))

    def along(self, move: Doubles, blur: Doubles, size: float | None) -> Indices:
        """The sides of which a multiple may be within `blur` of the move, the nearest first.

        The multiple is `size`, or else any that is not negative. `blur` must include the margin.
        """
        if size is not None:
            gaps = abs(size * self.A - move)
            found = np.flatnonzero(~(gaps > blur).any(axis=1))
            return found[np.argsort(gaps[found].sum(axis=1), kind="stable")]
        # If ηa is the move m, then a_j·m_p = a_p·m_j for every j, and a_p·m_p ≥ 0.
        p = int(np.argmax(abs(move) - blur))
        column, column_sizes = self.A[:, p, None], self.sizes[:, p, None] + TINY
        limits = (self.sizes + TINY) * blur[p] + column_sizes * blur + TINY
        skew = abs(self.A * move[p] - column * move) > limits
        opposed = column * move[p] < -column_sizes * blur[p] - TINY
        found = np.flatnonzero(~(skew | opposed).any(axis=1))
        return found[np.argsort(-(self.A[found] @ move) / self.norms[found], kind="stable")]


def _quotients(row: Vector) -> Doubles:
    floats = approximate(row)
    return floats if np.count_nonzero(floats) == sum(map(bool, row)) else floats * nan
