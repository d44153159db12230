"""Advancing a run by whichever means is quicker. Both means give the same run."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from gmpy2 import mpz

from exactbound.exact.numbers import Vector
from exactbound.runs.rule import Rule
from exactbound.runs.state import Records, State
from exactbound.runs.walker import Walker

if TYPE_CHECKING:
    from exactbound.runs.sprinter import Sprinter

Visit = Callable[[Vector], object]

# Work is counted in multiplications by the walker, each about 40 ns.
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

    def __init__(self, walker: Walker, steps: int, counting: bool, max_digits: int) -> None:
        self.walker, self.counting = walker, counting
        rule = walker.rule
        self.ceiling = None if rule.constant else max(mpz(10) ** max_digits, walker.start.point[-1])
        self.sprinter: Sprinter | None = None
        self.watched: list[State] = []
        discount = 30 if "exactbound.runs.kernel" in sys.modules else 1
        worthwhile = rule.constant and is_long(rule, steps * discount)
        self.sprint_from = 1 + TRIAL_WORK // (_step_work(rule) * discount) if worthwhile else None

    def watch(self, states: list[State], afresh: bool = False) -> None:
        """Make `advance` return whenever it reaches these states, and perhaps at other times."""
        self.watched = [*states] if afresh else self.watched + states
        if self.sprinter:
            self.sprinter.watch(states, afresh)

    def advance(
        self, state: State, goal: int, records: Records | None = None, visit: Visit | None = None
    ) -> State | None:
        """At least one step towards the time `goal`; None if the run has ended."""
        if self.sprint_from is not None and state.time >= self.sprint_from:
            self._load_sprinter()
        sprint = self.sprinter.sprint(state, goal - state.time) if self.sprinter else None
        if sprint is None:
            self.sprinter = None
        elif sprint.last.time > state.time:
            if records:
                records.note_norm(sprint.peak)
                records.note_violated(sprint.best, sprint.fewest)
            if visit:
                for x in sprint.iterates:
                    visit(x)
            return sprint.last
        if (move := self.walker.move(state)) is None:
            return None
        state = move[2]
        if self.ceiling is not None and state.point[-1] > self.ceiling:
            raise TooLong
        if records:
            records.note_norm(state)
            if self.counting:
                records.note_violated(state, len(self.walker.violated(state.point)))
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

    def _load_sprinter(self) -> None:
        from exactbound.runs.sprinter import Sprinter

        self.sprinter, self.sprint_from = Sprinter.of(self.walker, self.counting), None
        self.watch(self.watched, afresh=True)
