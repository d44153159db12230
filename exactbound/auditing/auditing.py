"""Going through a trace: the first illegal step, and how far rounding carried it."""

from dataclasses import dataclass
from fractions import Fraction
from operator import sub
from typing import Literal

from gmpy2 import mpq

from exactbound.auditing.arithmetic import ZERO, Arithmetic, Box
from exactbound.auditing.legality import Finding, Fit, Judge
from exactbound.auditing.trace import Trace
from exactbound.errors import at
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, parse_rational
from exactbound.exact.rounding import decimal
from exactbound.steps import StepModel
from exactbound.support.budget import Advance, Budget, progress
from exactbound.system import System

REPLAY_DIGITS = 2_000
SIMPLE_DENOMINATOR = 1_000
FIRST_SINGLY = 300  # steps; fewer do not repay loading NumPy
SHORT_STRETCH = 16
STRETCH_CELLS = 5_000


@dataclass(frozen=True)
class Event:
    """What was found of the move from iterate `step` − 1 to iterate `step`.

    `row` is the row that fits, if any; `eta` is the size, and `slack` is a·x − b as recorded.
    """

    step: int
    finding: Finding | Literal["wrong start"]
    row: int | None
    eta: mpq | None
    slack: mpq | None


@dataclass
class Drift:
    """The trace less its exact replay: the same rows and sizes, with no rounding.

    `vector` is the difference at iterate `through`, the last one replayed.
    """

    vector: Vector
    through: int = 0
    max_squared: mpq = ZERO
    max_step: int = 0


class Audit:
    """One pass over a trace under one arithmetic. It stops at the first illegal step."""

    def __init__(
        self, system: System, model: StepModel, trace: Trace, arithmetic: Arithmetic
    ) -> None:
        self.system, self.model, self.trace, self.arithmetic = system, model, trace, arithmetic
        self.judge = Judge(system, model, arithmetic.precision)
        self.updates = self.repeats = self.reached = self.rounding_decisions = 0
        self.illegal: Event | None = None
        self.first_rounding_decision: Event | None = None
        self.first = self.box(0)
        if not any(self.first.x):  # a start printed as 0 is the origin itself
            self.first = Box(self.first.x, self.first.x)
        self.drift = Drift((ZERO,) * system.dimension)
        self.replay = self.first.x if arithmetic != Arithmetic() else None
        self.eta = model.step_bound
        self.max_norm_squared = norm_squared(self.first.x)

    def box(self, step: int) -> Box:
        with at(self.trace.place(step)):
            return self.arithmetic.read(self.trace.cells(step))

    def carry_out(self, budget: Budget, fixed_start: bool) -> None:
        """Take steps singly and in stretches by turns, with more of whichever pays."""
        if fixed_start and not self._begins_at(self.model.start):
            self.illegal = Event(0, "wrong start", None, None, None)
            return
        last, singly = len(self.trace.rows) - 1, FIRST_SINGLY
        longest = 1 + STRETCH_CELLS // self.system.dimension
        with progress("auditing", last) as advance:
            while self._singly(min(self.reached + singly, last), budget, advance):
                begun, length = self.reached, 4 * SHORT_STRETCH
                while self.reached < last and not budget.expired():
                    goal = min(self.reached + min(length, longest), last)
                    advance(self._stretch(goal))
                    if self.reached < goal:
                        break
                    length *= 2
                singly = 2 * singly if self.reached - begun < SHORT_STRETCH else 1

    def _singly(self, goal: int, budget: Budget, advance: Advance) -> bool:
        """Judge each step up to `goal`. Say whether the audit is to go on."""
        before = self.box(self.reached) if self.reached else self.first
        for step in range(self.reached + 1, goal + 1):
            if budget.expired():
                return False
            repeated = self.trace.rows[step] == self.trace.rows[step - 1]
            after = before if repeated and before is not self.first else self.box(step)
            if after.x == before.x:
                self.repeats += 1
            elif not self._accept(step, before, after):
                return False
            before = after
            advance(self._reach(step))
        return goal < len(self.trace.rows) - 1

    def _reach(self, step: int) -> int:
        if self.replay is not None or self.arithmetic == Arithmetic():
            self.drift.through = step
        gained, self.reached = step - self.reached, step
        return gained

    def _stretch(self, goal: int) -> int:
        """Accept the usual steps that come next, up to `goal`. Say how many there were."""
        if self.model.kind == "projection" or not self.system.sides:
            return 0
        from exactbound.auditing.stretch import usual_stretch

        rows, drift, count = self.trace.rows, self.drift, 0
        steps = [t for t in range(self.reached + 1, goal + 1) if rows[t] != rows[t - 1]]
        cells = self.trace.cells(self.reached, *steps)
        if found := usual_stretch(self.judge, self.arithmetic, cells, self.eta, self.replay):
            count = len(found.recorded)
            self.max_norm_squared = max(self.max_norm_squared, found.longest(found.recorded)[1])
        if found and self.replay is not None:
            drifts = found.recorded - found.replayed
            self.replay, drift.vector = found.vector(found.replayed[-1]), found.vector(drifts[-1])
            place, square = found.longest(drifts)
            if square > drift.max_squared:
                drift.max_squared, drift.max_step = square, steps[place]
        end = steps[count] - 1 if count < len(steps) else goal
        self.updates += count
        self.repeats += end - self.reached - count
        return self._reach(end)

    def _begins_at(self, start: Vector) -> bool:
        precision = self.arithmetic.precision
        unit, (x, radii) = precision.gamma(2) if precision else ZERO, self.box(0)
        return all(abs(e - s) <= r + unit * abs(s) for e, r, s in zip(x, radii, start))

    def _accept(self, step: int, before: Box, after: Box) -> bool:
        fit = self.judge.judge(before, after)
        if fit.finding not in ("legal", "rounding"):
            self.illegal = self._event(step, fit, before)
            return False
        self.updates += 1
        self.max_norm_squared = max(self.max_norm_squared, norm_squared(after.x))
        self.eta = self.eta if fit.least <= self.eta <= fit.most else self._plainest(fit)
        replay_agrees = self.replay is None or self._replay(step, fit, self.replay, after.x)
        if fit.finding == "rounding" or not replay_agrees:
            self.rounding_decisions += 1
            if self.first_rounding_decision is None:
                event = self._event(step, fit._replace(finding="rounding"), before)
                self.first_rounding_decision = event
        return True

    def _event(self, step: int, fit: Fit, before: Box) -> Event:
        if fit.finding == "no row fits":
            return Event(step, fit.finding, None, None, None)
        side = self.system.sides[fit.side]
        return Event(step, fit.finding, side.row, self._plainest(fit), side.slack(before.x))

    def _plainest(self, fit: Fit) -> mpq:
        """The size that the program most likely meant: U, a simple fraction or a short decimal."""
        least, most, bound = fit.least, fit.most, self.model.step_bound
        if least == most or least <= bound <= most:
            return most if least == most else bound
        middle = (least + most) / 2
        fraction = Fraction(int(middle.numerator), int(middle.denominator))
        size, digits = mpq(fraction.limit_denominator(SIMPLE_DENOMINATOR)), 1
        while not least <= size <= most:
            size, digits = parse_rational(decimal(most, "down", digits)), 2 * digits
        return size

    def _replay(self, step: int, fit: Fit, x: Vector, recorded: Vector) -> bool:
        """Take the step exactly from x; say whether its row is violated there."""
        side, a, eta = self.system.sides[fit.side], self.judge.a(fit.side), self.eta
        slack = dot(a, x) - side.b
        if self.model.kind == "projection":
            equality = self.system.relations[side.row] == "="
            eta = -self.model.relaxation * slack / side.norm_squared
            eta = eta if equality else max(ZERO, eta)
        self.replay = moved(x, eta, a)
        drift = self.drift
        drift.vector, drift.through = tuple(map(sub, recorded, self.replay)), step
        if (square := norm_squared(drift.vector)) > drift.max_squared:
            drift.max_squared, drift.max_step = square, step
        if square.denominator.num_digits(10) > 2 * REPLAY_DIGITS:
            self.replay = None
        return bool(slack <= 0 if side.strict else slack < 0)

    def first_outside(self, bound_squared: mpq, budget: Budget) -> int | None:
        """The first iterate that, as recorded, is outside the bound."""
        first = 0 if self.max_norm_squared > bound_squared else self.reached + 1
        for step in range(first, len(self.trace.rows)):
            if budget.expired():
                break
            if norm_squared(self.box(step).x) > bound_squared:
                return step
        return None
