"""Advancing a run by whichever means is quicker. Both means give the same run."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gmpy2 import mpz

from exactbound.exact.numbers import Vector
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.rule import Rule
from exactbound.runs.state import Records, State

if TYPE_CHECKING:
    from exactbound.runs.compiled import CompiledLoop

Visit = Callable[[Vector], object]

# Work is counted in multiplications by the interpreter, each about 40 ns.
TRIAL_WORK = 10**6  # often enough to converge or to close a cycle
LOADING_WORK = 10**7  # what it costs to load Numba


def is_long(rule: Rule, steps: int) -> bool:
    """Whether walking so many steps takes longer than loading Numba."""
    return steps * _step_work(rule) > LOADING_WORK


def _step_work(rule: Rule) -> int:
    return (len(rule.system.sides) + 50) * (rule.system.dimension + 5)


class TooLong(Exception):
    """The next iterate's denominator is past the limit."""


class Stepper:
    """Walks at first, and sprints once a run of constant steps proves long enough to repay it."""

    def __init__(
        self, interpreter: Interpreter, steps: int, counting: bool, max_digits: int
    ) -> None:
        self.interpreter, self.counting = interpreter, counting
        rule = interpreter.rule
        self.ceiling = (
            None if rule.constant else max(mpz(10) ** max_digits, interpreter.start.point[-1])
        )
        self.compiled: CompiledLoop | None = None
        self.watched: list[State] = []
        fixed = rule.order not in ("listed", "shuffled")
        worthwhile = rule.constant and fixed and is_long(rule, steps)
        self.compile_from = 1 + TRIAL_WORK // _step_work(rule) if worthwhile else None

    def watch(self, states: list[State], afresh: bool = False) -> None:
        """Make `advance` return whenever it reaches these states, and perhaps at other times."""
        self.watched = [*states] if afresh else self.watched + states
        if self.compiled:
            self.compiled.watch(states, afresh)

    def advance(
        self, state: State, goal: int, records: Records | None = None, visit: Visit | None = None
    ) -> State | None:
        """At least one step towards the time `goal`; None if the run has ended."""
        if self.compile_from is not None and state.time >= self.compile_from:
            self._compile()
        segment = self.compiled.advance(state, goal - state.time) if self.compiled else None
        if segment is None:
            self.compiled = None
        elif segment.last.time > state.time:
            if records:
                records.note_norm(segment.peak)
                records.note_violated(segment.best, segment.fewest)
            if visit:
                for x in segment.iterates:
                    visit(x)
            return segment.last
        if (move := self.interpreter.move(state)) is None:
            return None
        state = move[2]
        if self.ceiling is not None and state.point[-1] > self.ceiling:
            raise TooLong
        if records:
            records.note_norm(state)
            if self.counting:
                records.note_violated(state, len(self.interpreter.violated(state.point)))
        if visit:
            visit(state.x)
        return state

    def reach(self, state: State, goal: int) -> State:
        """The state at the time `goal`, on a run that is known to last so long."""
        while state.time < goal:
            following = self.advance(state, goal)
            assert following is not None
            state = following
        return state

    def _compile(self) -> None:
        from exactbound.runs.compiled import CompiledLoop

        self.compiled, self.compile_from = CompiledLoop.of(self.interpreter, self.counting), None
        self.watch(self.watched, afresh=True)
