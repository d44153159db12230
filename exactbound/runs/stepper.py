"""Advancing a run by whichever means is quicker. Both means give the same run."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gmpy2 import mpz

from exactbound.exact.numbers import Vector
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.rule import Rule
from exactbound.runs.state import Records, State
from exactbound.support.budget import repays_numba

if TYPE_CHECKING:
    from exactbound.runs.compiled import CompiledLoop, Segment

Visit = Callable[[Vector], object]

TRIAL_SECONDS = 0.005  # of interpreted steps: often enough to converge or to close a cycle
VISITED_ENTRIES = 50_000  # handed out between two looks at the clock


def is_long(rule: Rule, steps: int) -> bool:
    """Whether so many interpreted steps take longer than loading Numba."""
    return repays_numba(min(steps, 2**63) * _step_seconds(rule))


def _step_seconds(rule: Rule) -> float:
    system = rule.system
    return 4e-8 * (system.matrix.nonzeros + 5 * len(system) + 10 * system.dimension + 400)


class TooLong(Exception):
    """The next iterate's denominator is past the limit."""


class Stepper:
    """Interprets at first, and compiles once a run of constant steps proves long enough."""

    def __init__(
        self, interpreter: Interpreter, steps: int, counting: bool, max_digits: int
    ) -> None:
        self.interpreter, self.counting = interpreter, counting
        rule, denominator = interpreter.rule, interpreter.start.point[-1]
        self.ceiling = None if rule.constant else max(mpz(10) ** max_digits, denominator)
        self.compiled: CompiledLoop | None = None
        self.watched: list[State] = []
        worthwhile = rule.constant and rule.model.step_bound > 0 and is_long(rule, steps)
        self.compile_from = 1 + int(TRIAL_SECONDS / _step_seconds(rule)) if worthwhile else None

    def watch(self, states: list[State], afresh: bool = False) -> None:
        """Make `advance` return whenever it reaches these states, and perhaps at other times."""
        self.watched = [*states] if afresh else self.watched + states
        if self.compiled:
            self.compiled.watch(states, afresh)

    def advance(
        self, state: State, goal: int, records: Records | None = None, visit: Visit | None = None
    ) -> State | None:
        """At least one step towards the time `goal`; None if the run has ended."""
        steps = goal - state.time
        if visit:
            steps = min(steps, 1 + VISITED_ENTRIES // len(state.point))
        segment = self._segment(state, steps, records)
        if segment and segment.last.time > state.time:
            if visit:
                for x in segment.iterates:
                    visit(x)
            return segment.last
        if (move := self.interpreter.move(state)) is None:
            return None
        state = move.state
        if self.ceiling is not None and state.point[-1] > self.ceiling:
            raise TooLong
        if records:
            records.note_norm(state)
            if self.counting:
                records.note_violated(state, len(self.interpreter.violated(state.point)))
        if visit:
            visit(state.x)
        return state

    def _segment(self, state: State, steps: int, records: Records | None) -> "Segment | None":
        due = self.compile_from is not None and state.time >= self.compile_from
        if not due and self.compiled is None:
            return None
        from exactbound.runs.compiled import CompiledLoop, rehearse
        from exactbound.runs.tables import TooLarge
        from exactbound.support.rehearsal import load_aside

        try:
            if self.compiled is None:
                load_aside(rehearse)
                self.compile_from = None
                rule, start = self.interpreter.rule, self.interpreter.start
                self.compiled = CompiledLoop(rule, start, self.counting)
                self.watch(self.watched, afresh=True)
            return self.compiled.advance(state, steps, records)
        except TooLarge:
            self.compiled = None
            return None
