"""Whether one recorded move is a legal step, given the rounding of honest code.

With unit roundoff u, honest code finds x′ = fl(x + fl(fl(η)·fl(a))). So in each coordinate
|x′ − x − ηa| ≤ γ·η|a| + u|x′|, where γ covers the roundings of the product. Each coordinate thus
confines η to an interval, and a row *fits* when the intervals meet. A further u|x| admits an exact
run that was rounded only to be recorded. The code's a·x − b, summed in any order, is within
γₙ₊₃(|a|·|x| + |b|) of the truth. In exact arithmetic all of these allowances are 0.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from heapq import merge
from math import hypot
from operator import add, mul, sub
from random import Random
from typing import Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactbound.auditing.arithmetic import ZERO, Box, Precision
from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.steps import StepModel
from exactbound.system import Side, System

# From the least excusable to the most, so that a move is blamed for no more than it must be.
Finding = Literal["no row fits", "not violated", "too short", "too long", "rounding", "legal"]
RANKS = get_args(Finding)
NEIGHBOURS = 8


class Fit(NamedTuple):
    """What a move is on one side, and the interval of sizes η that give it."""

    finding: Finding
    side: int = -1
    least: mpq = ZERO
    most: mpq = ZERO


class Judge:
    """Floating point only orders the sides by how likely each is to fit; the tests are exact."""

    def __init__(self, system: System, model: StepModel, precision: Precision | None) -> None:
        self.sides, self.model, self.precision = system.sides, model, precision
        self.a = cache(lambda side: self.sides[side].a)
        source = Random(0)
        self.probe = [source.gauss() for _ in range(system.dimension)]
        distinct = {
            (side.numerators, side.denominator, side.b, side.strict): j
            for j, side in reversed(list(enumerate(self.sides)))
        }.values()
        known = sorted((self._bearing(self.sides[j].numerators), j) for j in distinct)
        self.bearings, self.by_bearing = array("d", [b for b, _ in known]), [j for _, j in known]
        # A projection also sums |a|², and may normalise the row first.
        roundings = 2 * system.dimension + 8 if model.kind == "projection" else 4
        self.gamma = precision.gamma(roundings) if precision else ZERO
        self.sum_gamma = precision.gamma(system.dimension + 3) if precision else ZERO

    def judge(self, before: Box, after: Box) -> Fit:
        """The most favourable account of a move between two different points."""
        move = tuple(map(sub, after.x, before.x))
        blur = errors = tuple(map(add, before.radii, after.radii))
        if self.precision:
            unit, least = self.precision.unit, self.precision.least
            ends = zip(blur, before.x, after.x)
            errors = tuple([e + unit * (abs(old) + abs(new) + e) + least for e, old, new in ends])
        best, misses = Fit("no row fits"), 0
        for side in self._likeliest(move):
            sizes = self._sizes(self.a(side), move, blur, errors)
            fit = self._weigh(side, before, *sizes) if sizes else best
            best = max(best, fit, key=lambda each: RANKS.index(each.finding))
            misses = 0 if sizes else misses + 1
            if best.finding == "legal" or (best.finding == "rounding" and misses > NEIGHBOURS):
                break
        return best

    def _bearing(self, vector: Sequence[mpq | int]) -> float:
        """A number that depends only on the vector's direction."""
        largest = max(map(abs, vector))
        floats = [float(entry / largest) for entry in vector]
        return float(sum(map(mul, floats, self.probe)) / hypot(*floats))

    def _likeliest(self, move: Vector) -> Iterator[int]:
        bearing, known, sides = self._bearing(move), self.bearings, self.by_bearing
        middle = bisect_left(known, bearing)
        below = ((bearing - known[i], sides[i]) for i in reversed(range(middle)))
        above = ((known[i] - bearing, sides[i]) for i in range(middle, len(known)))
        return (side for _, side in merge(below, above))

    def _sizes(
        self, a: Vector, move: Vector, blur: Vector, errors: Vector
    ) -> tuple[mpq, mpq] | None:
        """The interval of η ≥ 0 for which ηa can give the move. Adding 0 rounds nothing."""
        least, most = ZERO, None
        for slope, change, printed, error in zip(a, move, blur, errors):
            if not slope:
                if abs(change) > printed:
                    return None
                continue
            low, high = (change - error) / slope, (change + error) / slope
            low, high = (low, high) if slope > 0 else (high, low)
            least, most = max(least, low), high if most is None else min(most, high)
            if least > 2 * most:
                return None
        least, most = least / (1 + self.gamma), most / (1 - self.gamma)
        return (least, most) if least <= most else None

    def _weigh(self, index: int, before: Box, least: mpq, most: mpq) -> Fit:
        side, model = self.sides[index], self.model
        slack = dot(self.a(index), before.x) - side.b
        outright = slack <= 0 if side.strict else slack < 0
        exempt = outright and model.kind != "projection"
        error = ZERO if exempt else self._slack_error(side, self.a(index), before)
        if not (slack <= error if side.strict else slack < error):
            return Fit("not violated", index, least, most)
        low, high = model.step_bound if model.kind == "constant" else ZERO, model.step_bound
        if model.kind == "projection":
            factor = model.relaxation / side.norm_squared
            low, high = factor * (-slack - error), factor * (error - slack)
        if least > high or most < low:
            return Fit("too long" if least > high else "too short", index, least, most)
        return Fit("legal" if outright else "rounding", index, max(least, low), min(most, high))

    def _slack_error(self, side: Side, a: Vector, box: Box) -> mpq:
        blur = dot(map(abs, a), box.radii)
        if not self.precision:
            return blur
        size = dot(map(abs, a), map(abs, box.x)) + abs(side.b) + blur
        if not blur and _sums_exactly(a, box.x, side.b, size, self.precision):
            return ZERO
        return blur + self.sum_gamma * size + len(a) * self.precision.least


def _sums_exactly(a: Vector, x: Vector, b: mpq, size: mpq, precision: Precision) -> bool:
    """Whether the data are floats, and every partial sum of a·x − b is one too."""
    pairs = [(slope, entry) for slope, entry in zip(a, x) if slope and entry]
    grains = [b.denominator, *(slope.denominator * entry.denominator for slope, entry in pairs)]
    if any(grain & (grain - 1) for grain in grains):
        return False
    return bool(size * max(grains) <= 2**precision.bits and max(grains) * precision.least <= 1)
