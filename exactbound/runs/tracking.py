"""Following a run in constant memory, with the exact start and period of its cycle.

The states at all multiples of a spacing g are kept, and g doubles when they are too many. Let the
cycle have start μ and period λ, and let c be the first kept time at or after μ. No state meets
a kept one before time c + λ, and then one does. So that first meeting gives λ, μ lies in
(c − g, c], and looking g steps past the end finds every cycle that closes by the end. Brent's
method would look twice the run's length past it.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from exactbound.errors import InputError, NotDecided
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.rule import Rule
from exactbound.runs.state import Records, State
from exactbound.runs.stepper import Stepper, TooLong, Visit
from exactbound.support.budget import Advance, Budget, progress

MAX_DIGITS = 10_000
MAX_VISITS = 10**8
KEPT_STATES = 32
COMPILED_SPACING = 2**15  # a shorter segment does not repay its setting up

Stop = Literal["steps", "satisfied", "ended", "digits", "time"]


@dataclass(frozen=True)
class Cycle:
    """The state after `start` updates is the first to recur, and does so every `period`."""

    start: int
    period: int


@dataclass(frozen=True)
class RunEnd:
    """`samples` are evenly spaced states, up to the end of the run or of its first cycle."""

    last: State
    violated: int | None  # None if there was no time left to count them
    stop: Stop
    records: Records
    cycle: Cycle | None
    samples: list[State]


def follow(
    rule: Rule,
    steps: int,
    budget: Budget | None = None,
    *,
    counting: bool = True,
    visit: Visit | None = None,
    samples: int | None = None,
    max_digits: int = MAX_DIGITS,
) -> RunEnd:
    """Make up to `steps` updates. `visit` sees every iterate, x₀ first."""
    interpreter = Interpreter(rule)
    start = interpreter.start
    stepper = Stepper(interpreter, steps, counting, max_digits)
    stride = 1 if samples else min(COMPILED_SPACING, steps // KEPT_STATES)
    tracker = _Tracker(stepper, budget or Budget(), samples or KEPT_STATES, stride)
    at_start = _violated(interpreter, start) if counting else None
    records = Records(start, start, len(interpreter.sides) + 1 if at_start is None else at_start)
    if visit:
        visit(start.x)
    with progress("running", min(steps, 2**63)) as advance:
        last, stop = tracker.run(steps, records, visit, advance)
    if (violated := _violated(interpreter, last)) is not None:
        records.note_violated(last, violated)
    cycle = tracker.cycle
    if cycle and cycle.start + cycle.period > last.time:
        cycle = None
    kept = [state for state in tracker.kept if state.time <= last.time]
    return RunEnd(last, violated, "satisfied" if violated == 0 else stop, records, cycle, kept)


def _violated(interpreter: Interpreter, state: State) -> int | None:
    try:
        return len(interpreter.violated(state.point))
    except NotDecided:
        return None


class _Tracker:
    def __init__(self, stepper: Stepper, budget: Budget, capacity: int, stride: int) -> None:
        """Keep at most `capacity` states, and in the compiled loop keep them `stride` apart."""
        self.stepper, self.budget, self.capacity, self.stride = stepper, budget, capacity, stride
        self.phases = stepper.interpreter.rule.phases
        self.state = stepper.interpreter.start
        self.spacing = 1
        self.kept: list[State] = []
        self.times: dict[Hashable, int] = {}
        self.cycle: Cycle | None = None
        self._keep(self.state)

    def run(
        self, steps: int, records: Records, visit: Visit | None, advance: Advance
    ) -> tuple[State, Stop]:
        while self.state.time < steps and not (self.cycle and not visit):
            before = self.state.time
            if visit and (steps if self.cycle else before + 1) > MAX_VISITS:
                raise InputError(f"a trace of this run is past the limit of {MAX_VISITS:,} steps")
            if stop := self._advance(steps, records, visit):
                return self.state, stop
            advance(self.state.time - before)
        last = self.state
        while self.phases and not self.cycle and self.state.time < steps + self.spacing:
            if stop := self._advance(steps + self.spacing):
                return last, "time" if stop == "time" else "steps"
        if self.cycle and last.time < steps:
            start, period = self.cycle.start, self.cycle.period
            try:
                last = self._at(start + (steps - start) % period)._replace(time=steps)
            except NotDecided:
                return last, "time"
        return last, "steps"

    def _advance(
        self, goal: int, records: Records | None = None, visit: Visit | None = None
    ) -> Stop | None:
        if not self.cycle:
            goal = min(goal, len(self.kept) * self.spacing)
        try:
            self.budget.check()
            if (state := self.stepper.advance(self.state, goal, records, visit)) is None:
                return "ended"
            self.state = state
            if not self.cycle:
                self._look_for_cycle(state)
        except TooLong:
            return "digits"
        except NotDecided:
            return "time"
        return None

    def _look_for_cycle(self, state: State) -> None:
        if self.phases and (met := self.times.get(self._key(state))) is not None:
            self.cycle = self._close(met, state.time - met)
        elif state.time % self.spacing == 0:
            self._keep(state)

    def _key(self, state: State) -> Hashable:
        return state.point, state.place, state.time % (self.phases or 1)

    def _keep(self, state: State) -> None:
        self.kept.append(state)
        if self.phases:
            self.times[self._key(state)] = state.time
        self.stepper.watch([state])
        min_spacing = self.stride if self.stepper.compiled else 1
        while len(self.kept) > self.capacity or self.spacing < min_spacing:
            self.kept, self.spacing = self.kept[::2], 2 * self.spacing
            self.times = {key: t for key, t in self.times.items() if t % self.spacing == 0}
            self.stepper.watch(self.kept, afresh=True)

    def _reach(self, state: State, goal: int) -> State:
        """The state at the time `goal`, on a run that is known to last so long."""
        while state.time < goal:
            self.budget.check()
            following = self.stepper.advance(state, goal)
            assert following is not None
            state = following
        return state

    def _at(self, time: int) -> State:
        return self._reach(self.kept[min(time // self.spacing, len(self.kept) - 1)], time)

    def _close(self, met: int, period: int) -> Cycle:
        """Bisect for the first time whose state recurs `period` steps later."""
        if met == 0:
            return Cycle(0, period)
        early, late = self._at(met - self.spacing), self._at(met - self.spacing + period)
        while met - early.time > 1:
            middle = (early.time + met) // 2
            pair = self._reach(early, middle), self._reach(late, middle + period)
            if self._key(pair[0]) == self._key(pair[1]):
                met = middle
            else:
                early, late = pair
        return Cycle(met, period)
