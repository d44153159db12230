"""The exact replay of an exhibited run: the same rows and sizes, with no rounding."""

from contextlib import suppress
from dataclasses import dataclass
from math import lcm
from operator import sub
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.faults import Event
from exactbound.auditing.precision import TINY, ZERO, approximate
from exactbound.auditing.program import RowUpdate
from exactbound.auditing.rows import MARGIN
from exactbound.auditing.search import LegalRun
from exactbound.auditing.steps import projection_size
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector, scaled
from exactbound.matrix.doubles import Indices
from exactbound.readers.numerals import Numerals
from exactbound.support.budget import Advance, Budget, required

REPLAY_DIGITS = 2_000


@dataclass
class ReplayDrift:
    """The trace less its exact replay. `vector` is that at `through`, the last iterate replayed."""

    vector: Vector
    through: int = 0
    max_squared: mpq = ZERO
    max_step: int = 0


@dataclass
class Rounding:
    """What rounding did: the drift, and the steps on rows that hold as recorded or as replayed."""

    drift: ReplayDrift
    decisions: int = 0
    first_decision: Event | None = None


def recorded(trace: Trace, arithmetic: Arithmetic, step: int) -> Vector:
    """An iterate as printed or, where printing lost nothing, the floats that it names."""
    return trace.recorded(step) if arithmetic.printing else arithmetic.box(trace, step).centre


def effects_of_rounding(run: LegalRun, trace: Trace, budget: Budget) -> Rounding:
    """It stops early at a time limit, or where denominators pass `REPLAY_DIGITS`."""
    found = Rounding(ReplayDrift((ZERO,) * trace.values.shape[1]))
    if run.start is None or run.arithmetic == Arithmetic():
        found.drift.through = max(run.reached, 0)
        return found
    replay = _ExactReplay(run, trace, found)
    task = required("replaying the run exactly", run.reached)
    with suppress(NotDecided), np.errstate(all="ignore"), task as advance:
        for part in trace.through(run.reached).slices():
            budget.check()
            replay.follow(range(max(part.start, 1), part.stop), advance)
    return found


class _ExactReplay:
    def __init__(self, run: LegalRun, trace: Trace, found: Rounding) -> None:
        self.run, self.trace, self.found = run, trace, found
        self.program, self.rows = run.program, run.program.rows
        self.x = (self.program.free_start and run.start) or self.program.model.start

    def follow(self, steps: range, advance: Advance) -> None:
        plain = self.program.model.kind == "constant" and self.program.batch == 1
        if plain and steps and self._at_once(steps):
            advance(len(steps))
            return
        for step in steps:
            for place, update in enumerate(self.run.updates[step - 1]):
                self._make(step, update, first=not place)
            printed = recorded(self.trace, self.run.arithmetic, step)
            self._reach(step, tuple(map(sub, printed, self.x)))
            advance(1)

    def _make(self, step: int, update: RowUpdate, first: bool) -> None:
        before = self.x
        for side in update.sides:
            if (eta := update.eta) is None:  # a projection is continuous, so its decisions are moot
                eta = projection_size(self.program, side, before)
            else:
                self._examine(step, side, eta, before, first)
            self.x = moved(self.x, eta / update.batch, self.rows.a(side))
        if max(entry.denominator for entry in self.x).num_digits(10) > REPLAY_DIGITS:
            raise NotDecided("the exact replay has grown too long")

    def _examine(self, step: int, index: int, eta: mpq, x: Vector, first: bool) -> None:
        """The trace itself tells of the first decision after a line, unless it was rounded."""
        side, found, arithmetic = self.rows.sides[index], self.found, self.run.arithmetic
        seen = (
            recorded(self.trace, arithmetic, step - 1) if first and not arithmetic.printing else x
        )
        if not (side.violated(seen) and side.violated(x)):
            found.decisions += 1
            event = Event(step, "rounding", side.row, eta, side.slack(seen))
            found.first_decision = found.first_decision or event

    def _reach(self, step: int, vector: Vector) -> None:
        drift = self.found.drift
        drift.vector, drift.through = vector, step
        if (square := norm_squared(vector)) > drift.max_squared:
            drift.max_squared, drift.max_step = square, step

    def _at_once(self, steps: range) -> bool:
        """The same for steps of one size, in Python's integers over one denominator."""
        lines = self.run.updates[steps.start - 1 : steps.stop - 1]
        sides = np.array([update.sides[0] for line in lines for update in line], np.intp)
        used, places = np.unique(sides, return_inverse=True)
        size, chosen = self.program.model.step_bound, [self.rows.sides[j] for j in used.tolist()]
        divisors = [side.denominator * int(size.denominator) for side in chosen]
        start, start_divisor = scaled(self.x)
        if not (printed := self._printed_integers(steps)):
            return False
        scale = printed[1]
        for divisor in {start_divisor, *divisors}:
            if (scale := lcm(scale, divisor)).bit_length() > REPLAY_DIGITS:
                return False
        moves = np.array([side.numerators for side in chosen], object).reshape(-1, len(start))
        moves *= np.array([int(size.numerator) * scale // each for each in divisors], object)[
            :, None
        ]
        first = np.array(start, object) * (scale // start_divisor)
        iterates = np.vstack([first, moves[places]]).cumsum(axis=0)
        ends = np.cumsum(list(map(len, lines)))
        drifts = printed[0] * (scale // printed[1]) - iterates[ends]

        def vector(integers: Any) -> Vector:
            return tuple(mpq(entry, scale) for entry in integers)

        for place in (int((drifts * drifts).sum(axis=1).argmax()), len(steps) - 1):
            self._reach(steps[place], vector(drifts[place]))
        for place in self._close_decisions(sides):
            line = int(np.searchsorted(ends, place, "right"))
            opens = place == ends[line] - len(lines[line])
            self._examine(steps[line], int(sides[place]), size, vector(iterates[place]), opens)
        self.x = vector(iterates[-1])
        return True

    def _printed_integers(self, steps: range) -> tuple[Any, int] | None:
        """These lines as integers, and their denominator."""
        part, arithmetic = slice(steps.start, steps.stop), self.run.arithmetic
        if arithmetic.precision and not arithmetic.printing:
            fractions, exponents = np.frexp(
                arithmetic.precision.stored.nearest(self.trace.values[part])
            )
            lowest = min(int(exponents.min()), 0)
            mantissas = np.ldexp(fractions, 53).astype(np.int64).astype(object)
            return mantissas << (exponents - lowest).astype(object), 2 ** (53 - lowest)
        row = Numerals().quick_row(self.trace.text(part).split())
        return row and (np.array(row[0], object).reshape(len(steps), -1), row[1])

    def _close_decisions(self, sides: Indices) -> list[int]:
        """The updates from `x` on, less those whose row is violated by more than any drift."""
        rows, (size,) = self.rows, approximate([self.program.model.step_bound])
        iterates = np.vstack([approximate(self.x), size * rows.A[sides]]).cumsum(axis=0)
        square = self.found.drift.max_squared
        # Each of the sums errs by at most u times the largest.
        rounding = MARGIN * abs(iterates).max() * (1 + len(sides) / 2**20)
        blur = rounding + 2 * np.sqrt(approximate([square]) + TINY)
        slacks = np.einsum("ij,ij->i", rows.A[sides], iterates[:-1]) - rows.b[sides]
        margins = blur * abs(rows.A[sides]).sum(axis=1) + MARGIN * abs(rows.b[sides]) + TINY
        return list(np.flatnonzero(~(slacks < -margins)).tolist())


def first_outside(trace: Trace, bound_squared: mpq) -> int | None:
    """The first iterate, as recorded, whose squared norm is past a bound."""
    [limit] = approximate([min(bound_squared, mpq(10) ** 149)])
    with np.errstate(all="ignore"):
        inside = np.square(trace.values).sum(axis=1) * (1 + MARGIN) + MARGIN < limit
    steps = np.flatnonzero(~inside).tolist()
    return next(
        (step for step in steps if norm_squared(trace.recorded(step)) > bound_squared), None
    )
