"""One visit of a program that rounds: which decisions it can make, and where they lead.

This file defines what the model allows. With unit roundoff u, and γₖ for k roundings:

- The program's a·x − b, summed in any order, is within γₙ₊₃(|a|·|x| + |b|) of the truth. It is the
  truth if x is known exactly and every partial sum is a float.
- It finds fl(x + fl(fl(η)·fl(a))), which is within γ₄η|a| + u(|x| + η|a|) of x + ηa in each
  coordinate. There is no error where a is 0, nor if all of these numbers are floats.
- A projection's length errs by the first of these over |a|, and by γ₂ₙ₊₈ of itself. The exact
  projection is non-expansive for 0 < λ ≤ 2, and so is an average of such. So an iterate within ρ of
  a centre ends within ρ, plus these errors, of the centre's own projection.
  These errors are allowed twice, so that one honest program can vouch for another: see `replay`.

A batch of k rows adds k roundings. In exact arithmetic every allowance is 0. Each allowance grows
with |x|, so that of an enclosure covers every point in it.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from math import frexp
from operator import add, sub
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.enclosures import AxisBox, Ball, IterateSet
from exactbound.auditing.precision import LARGEST, ZERO, Precision, approximate, upper
from exactbound.auditing.program import Deviation, Program, RowUpdate
from exactbound.auditing.sizes import plainest
from exactbound.exact.linear import dot, moved
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import shorten
from exactbound.matrix.doubles import Doubles, Indices
from exactbound.support.budget import Work
from exactbound.system import is_violated

# Nominal seconds, for each coordinate and then for the call.
TEST_SECONDS = 0.3e-6, 12e-6
STEP_SECONDS = 3e-6, 25e-6
GUARD_BITS = 24  # a projection's size is rounded this far below its allowance


class Slack(NamedTuple):
    """The program's value of a·x − b on a side is within `margin` of `value`."""

    value: mpq
    margin: mpq
    side: int
    strict: bool

    @property
    def may_be_violated(self) -> bool:
        return is_violated(self.value - self.margin, self.strict)

    @property
    def may_hold(self) -> bool:
        return not is_violated(self.value + self.margin, self.strict)


class Steps:
    """Every outcome of a visit is covered, unless `exhibiting`: then free sizes are chosen.

    `share` narrows the allowance of constant steps, for a proposal that must leave room.
    """

    def __init__(
        self,
        program: Program,
        precision: Precision | None,
        work: Work,
        exhibiting: bool = False,
        share: float = 1.0,
    ) -> None:
        self.program, self.rows, self.model = program, program.rows, program.model
        self.precision, self.work = precision, work
        self.exhibiting, self.share = exhibiting, share
        self.deviation = program.deviation or Deviation()
        self.dimension = len(self.model.start)
        self.sum_error = precision.gamma(self.dimension + 3) if precision else 0.0
        self.floor = precision.smallest_normal if precision else 0.0
        self.shape: type[IterateSet] = Ball if self.model.kind == "projection" else AxisBox
        self._full_step = cache(self._full_step_of)
        self._sizes = cache(self.row_sizes)

    def _pay(self, seconds: tuple[float, float], enclosure: IterateSet) -> None:
        length = 1 + enclosure.centre[0].denominator.bit_length() / 1000
        self.work.spend(seconds[0] * self.dimension * length + seconds[1])

    def row_sizes(self, side: int | Indices) -> Doubles:
        """|a|, raised so that relative errors cover the underflow of its entries."""
        sizes = abs(self.rows.A[side])
        return np.where(sizes == 0, 0, sizes + self.floor)

    def slack(self, side: int, enclosure: IterateSet) -> Slack:
        self._pay(TEST_SECONDS, enclosure)
        a, b, strict = self.rows.a(side), self.rows.sides[side].b, self.rows.sides[side].strict
        score = dot(a, enclosure.centre)
        value = (self.deviation.score(score) if self.deviation.score else score) - b
        error = upper(self._slack_error(side, enclosure))
        if abs(value) <= error and self._sums_exactly(a, b, enclosure):
            error = ZERO
        return Slack(value, enclosure.spread(a) + error, side, strict)

    def _slack_error(self, side: int, enclosure: IterateSet) -> float:
        if not self.precision:
            return 0.0
        size = self._sizes(side) @ enclosure.magnitudes + abs(self.rows.b[side])
        return float(
            self.sum_error * (size + self.floor) + self.dimension * self.precision.smallest
        )

    def _sums_exactly(self, a: Vector, b: mpq, enclosure: IterateSet) -> bool:
        """Whether x is known, the data are floats, and every partial sum of a·x − b is one too."""
        if not (self.precision and enclosure.is_point):
            return False
        pairs = [(slope, entry) for slope, entry in zip(a, enclosure.centre) if slope and entry]
        grains = [b.denominator, *(slope.denominator * entry.denominator for slope, entry in pairs)]
        if any(grain & (grain - 1) for grain in grains):
            return False
        size = abs(b) + sum(abs(slope * entry) for slope, entry in pairs)
        finest = mpq(1, max(grains))
        return size * mpq(self.precision.unit) <= finest >= mpq(self.precision.smallest)

    def decisions(self, item: int, enclosure: IterateSet) -> list[int | None]:
        """The sides that a look at an item can step on, and None if it can pass; likeliest first.

        Of a point's rivals, the one stepped on has the top score, which is the least slack.
        """
        slacks = sorted(self.slack(side, enclosure) for side in self.rows.items[item])
        if self.deviation.on_every_row:
            return [slacks[0].side if slacks else None]
        lowest = min((slack.value + slack.margin for slack in slacks), default=ZERO)
        chosen: list[int | None] = [
            slack.side
            for slack in slacks
            if slack.may_be_violated and slack.value - slack.margin <= lowest
        ]
        if all(slack.may_hold for slack in slacks):
            chosen.insert(0 if chosen and slacks[0].value > 0 else len(chosen), None)
        return chosen

    def visit(
        self, items: Sequence[int], enclosure: IterateSet, target: AxisBox
    ) -> Iterator[tuple[IterateSet, RowUpdate | None]]:
        """The outcomes of a visit. Only a step of free size looks at the `target` it must reach."""
        decisions = [self.decisions(item, enclosure) for item in items]
        if self.model.kind == "projection":
            yield from self._projections(decisions, enclosure)
            return
        for choice in product(*decisions):
            sides = tuple(side for side in choice if side is not None)
            if not sides:
                yield enclosure, None
            elif self.model.kind == "constant":
                yield self._constant_step(sides, len(items), enclosure)
            elif outcome := self._free_step(sides[0], enclosure, target):
                yield outcome

    def _full_step_of(self, side: int) -> tuple[Vector, Doubles, bool]:
        """Ua, its magnitudes, and whether the program holds U, a and Ua exactly."""
        a, size = self.rows.a(side), self.model.step_bound
        step = tuple(size * slope for slope in a)
        exact = self.precision is not None and self.precision.holds((size, *a, *step))
        return step, (approximate([size]) + self.floor) * self._sizes(side), exact

    def _constant_step(
        self, sides: tuple[int, ...], count: int, box: IterateSet
    ) -> tuple[IterateSet, RowUpdate]:
        move, sizes, exact = self._full_step(sides[0])
        for side in sides[1:]:
            step, more, _ = self._full_step(side)
            move, sizes = tuple(map(add, move, step)), sizes + more
        if count > 1:
            move, sizes, exact = tuple(entry / count for entry in move), sizes / count, False
        centre = self._moved(box, move)
        unrounded = exact and box.is_point and self._holds((*box.centre, *centre))
        errors = () if unrounded else self._errors(box, sizes, count)
        widths = tuple(map(add, box.widths, errors)) if errors else box.widths
        return AxisBox(centre, widths), RowUpdate(sides, count, self.model.step_bound)

    def _holds(self, vector: Vector) -> bool:
        return self.precision is not None and self.precision.holds(vector)

    def _moved(self, enclosure: IterateSet, move: Vector) -> Vector:
        self._pay(STEP_SECONDS, enclosure)
        if self.deviation.moved:
            return self.deviation.moved(enclosure.centre, move)
        return tuple(map(add, enclosure.centre, move))

    def _errors(self, enclosure: IterateSet, sizes: Doubles, count: int = 1) -> Vector:
        """The allowance for adding a move of these magnitudes; empty in exact arithmetic."""
        if not self.precision:
            return ()
        return tuple(map(upper, self.error_bounds(enclosure.magnitudes, sizes, count).tolist()))

    def error_bounds(self, magnitudes: Doubles, sizes: Doubles, count: int = 1) -> Doubles:
        """The same in floats, for iterates of these magnitudes."""
        if not (precision := self.precision):
            return np.zeros_like(sizes)
        sums = count + 2 * bool(self.deviation.moved)
        errors = precision.gamma(count + 3) * sizes + count * precision.smallest
        errors += precision.stored.gamma(sums) * (magnitudes + sizes)
        return np.where(sizes == 0, 0, self.share * errors)

    def size_range(
        self, side: int, enclosure: IterateSet, target: AxisBox, limit: mpq | None = None
    ) -> tuple[mpq, mpq, Vector] | None:
        """The least and the most η in [0, limit] that can reach the target, and the allowance."""
        self._pay(STEP_SECONDS, enclosure)
        # The move ηa is no longer than the gap that it must span, but for its own rounding.
        sizes = abs(target.float_centre - enclosure.float_centre)
        sizes += target.float_widths + enclosure.float_widths + self.floor
        sizes += 4 * self.sum_error * (sizes + enclosure.magnitudes)
        sizes = np.where(self.rows.A[side] == 0, 0, np.fmin(sizes, self._longest(side, limit)))
        errors = self._errors(enclosure, sizes) or (ZERO,) * self.dimension
        gaps = map(sub, target.centre, enclosure.centre)
        blurs = map(add, map(add, target.widths, enclosure.widths), errors)
        shortest, longest = ZERO, limit
        for slope, gap, blur in zip(self.rows.a(side), gaps, blurs):
            if slope:
                low, high = sorted(((gap - blur) / slope, (gap + blur) / slope))
                shortest, longest = (
                    max(shortest, low),
                    high if longest is None else min(longest, high),
                )
            if (not slope and abs(gap) > blur) or (longest is not None and shortest > longest):
                return None
        return None if longest is None else (shortest, longest, errors)

    def _longest(self, side: int, limit: mpq | None) -> Doubles:
        return self._full_step(side)[1] if limit is not None else np.full(self.dimension, 1e300)

    def _free_step(
        self, side: int, box: IterateSet, target: AxisBox
    ) -> tuple[AxisBox, RowUpdate] | None:
        if not (found := self.size_range(side, box, target, self.model.step_bound)):
            return None
        shortest, longest, errors = found
        if self.exhibiting:
            shortest = longest = (
                longest if longest == self.model.step_bound else plainest(shortest, longest)
            )
        else:
            shortest, longest = shorten(shortest, "down"), shorten(longest, "up")
        a, size = self.rows.a(side), (shortest + longest) / 2
        widths = moved(map(add, box.widths, errors), longest - size, map(abs, a))
        return AxisBox(moved(box.centre, size, a), widths), RowUpdate((side,), 1, size)

    def _projections(
        self, decisions: list[list[int | None]], ball: IterateSet
    ) -> Iterator[tuple[IterateSet, RowUpdate | None]]:
        """A projection is continuous in x, so its ball also covers a row that is passed over."""
        ways = 1 if self.rows.rows_per_item == 1 else None  # an equality's two sides are one map
        steps = [[side for side in each if side is not None][:ways] for each in decisions]
        if any(steps):
            for sides in product(*filter(None, steps)):
                yield (
                    self._projection(sides, len(decisions), ball),
                    RowUpdate(sides, len(decisions)),
                )
        passes = all(None in each for each in decisions)
        if passes and (self.program.logged == "update" or not any(steps)):
            yield ball, None

    def _projection(self, sides: tuple[int, ...], count: int, ball: IterateSet) -> Ball:
        move, error = (ZERO,) * self.dimension, 0.0
        for side in sides:
            self._pay(STEP_SECONDS, ball)
            size = projection_size(self.program, side, ball.centre) / count
            if self.precision:
                norm = self.rows.norms[side]
                allowance = self._projection_error(self.precision, side, size, count, ball)
                size = _on_grid(size, frexp(allowance / norm)[1] - GUARD_BITS)
                error += 2 * allowance
            move = moved(move, size, self.rows.a(side))
        centre = self._moved(ball, move)
        return Ball.of(centre, ball.widths[0] + upper(error))

    def _projection_error(
        self, precision: Precision, side: int, size: mpq, count: int, ball: IterateSet
    ) -> float:
        norm, relaxation = self.rows.norms[side], float(self.model.relaxation)
        length = abs(approximate([size])[0]) * norm + relaxation * ball.float_widths[0] / count
        underflow = (
            (self.dimension + 2) * precision.smallest * (1 + norm + (length / norm + 1) / norm)
        )
        of_slack = relaxation * self._slack_error(side, ball) / norm / count
        relative = precision.gamma(2 * self.dimension + count + 7)
        of_sum = precision.gamma(2) * (np.linalg.norm(ball.magnitudes) + count * length)
        return float((1 + relative) * of_slack + relative * length + of_sum + underflow)


def projection_size(program: Program, side: int, x: Vector) -> mpq:
    """η for a visit at x: 0 on an inequality that holds, and of either sign on an equality."""
    rows = program.rows
    slack = dot(rows.a(side), x) - rows.sides[side].b
    equality = rows.system.relations[rows.sides[side].row] == "="
    if slack > 0 and not (equality or (program.deviation and program.deviation.on_every_row)):
        return ZERO
    return -program.model.relaxation * slack / rows.norm_squared(side)


def may_overflow(program: Program, precision: Precision, largest: float) -> bool:
    """Whether a line from an iterate with no larger entry can take any number out of range.

    But for rounding, a step adds at most U|a| to |x|, and a projection at most 2|b|/|a|.
    """
    rows, dimension = program.rows, len(program.model.start)
    if not rows.sides:
        return False
    longest, shortest, far = rows.norms.max(), rows.norms.min(), abs(rows.b).max()
    projecting = program.model.kind == "projection"
    growth = (
        2 * far / shortest if projecting else approximate([program.model.step_bound])[0] * longest
    )
    visits = 1 if program.single_steps else len(rows.items)
    rounding = np.exp(visits * (4 * dimension + 16) * precision.unit)
    norm = (np.sqrt(dimension) * largest + visits * growth) * rounding
    score = norm * longest + far
    sizes = [
        norm,
        score,
        *([longest**2, score / shortest**2, 1 / shortest**2] if projecting else []),
    ]
    return not np.max(sizes) < min(precision.largest, LARGEST) / 8


def _on_grid(value: mpq, exponent: int) -> mpq:
    """The nearest multiple of a power of two, which keeps denominators from growing."""
    unit = mpq(2) ** exponent
    return round(value / unit) * unit
