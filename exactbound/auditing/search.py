"""The two searches that decide an audit, both in exact arithmetic.

`exhibit` follows one point from line to line, and so builds a run. `refute` carries enclosures of
every run that prints as the lines so far; when none is left, there is no such run.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.enclosures import AxisBox, IterateSet
from exactbound.auditing.lines import SharedList, Successor, TooManyBranches, successors, unchained
from exactbound.auditing.precision import ZERO, approximate, upper
from exactbound.auditing.program import Program, RowUpdate
from exactbound.auditing.steps import Steps
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.support.budget import Work

BACKTRACK_LINES = 64
MOST_BACKTRACKS = 200  # without getting any farther
MOST_ENCLOSURES = 24
MEET_SECONDS = 4e-6, 10e-6  # nominal, for each coordinate and then for the call


@dataclass(frozen=True)
class LegalRun:
    """A run from `start` that prints as the first lines of a trace, with the updates of each.

    `start` is None if not even the first line was matched. `cause` says what stopped the search
    if that was a limit.
    """

    program: Program
    arithmetic: Arithmetic
    start: Vector | None = None
    updates: Sequence[tuple[RowUpdate, ...]] = ()
    cause: str | None = None

    @property
    def reached(self) -> int:
        return -1 if self.start is None else len(self.updates)


class Branch(NamedTuple):
    """An enclosure at some line, and the chain of outcomes of one way to it."""

    state: Successor
    history: SharedList = None


class TraceRefutation(NamedTuple):
    """No run prints as the lines up to `step`. `before` holds some that got to the one before."""

    step: int
    arithmetic: Arithmetic
    before: Successor | None


def _pay(steps: Steps) -> None:
    steps.work.spend(MEET_SECONDS[0] * steps.dimension + MEET_SECONDS[1])


def beginning(steps: Steps, box: AxisBox) -> IterateSet | None:
    """The starts that the program allows within the box of the first line."""
    if steps.program.free_start:
        return steps.shape.around(box)
    start, precision = steps.model.start, steps.precision
    widths = (ZERO,) * len(start)
    if precision and not precision.holds(start):
        errors = precision.gamma(2) * abs(approximate(start)) + precision.smallest
        widths = tuple(map(upper, errors.tolist()))
    found = AxisBox(start, widths).meet(box)
    return found and steps.shape.around(found)


def exhibit(
    program: Program,
    trace: Trace,
    arithmetic: Arithmetic,
    work: Work,
    guide: Sequence[Vector] | None = None,
) -> LegalRun:
    """The longest run found by a depth-first search, which may be told the iterates to aim at."""
    steps = Steps(program, arithmetic.precision, work, exhibiting=True)

    def target(step: int) -> AxisBox:
        box = arithmetic.box(trace, step)
        return AxisBox.point(box.nearest(guide[step])) if guide and step < len(guide) else box

    def points(state: Successor, box: AxisBox) -> Iterator[Successor]:
        with suppress(TooManyBranches):
            for enclosure, visit, updates in successors(steps, state, box):
                _pay(steps)
                if enclosure.touches(box):
                    yield Successor(
                        steps.shape.point(box.nearest(enclosure.centre)), visit, updates
                    )

    start, longest, reached, backtracks = None, None, 0, 0
    try:
        if not (first := beginning(steps, target(0))):
            return LegalRun(program, arithmetic)
        start = target(0).nearest(first.centre)
        frames: deque[tuple[int, SharedList, Iterator[Successor]]] = deque(maxlen=BACKTRACK_LINES)
        if trace.steps:
            frames.append((1, None, points(Successor(steps.shape.point(start), 0), target(1))))
        while frames and reached < trace.steps and backtracks < MOST_BACKTRACKS:
            step, history, choices = frames[-1]
            if (state := next(choices, None)) is None:
                frames.pop()
                backtracks += 1
                continue
            history = state.updates, history
            if step > reached:
                longest, reached, backtracks = history, step, 0
            if step < trace.steps:
                frames.append((step + 1, history, points(state, target(step + 1))))
    except NotDecided as limit:
        return LegalRun(program, arithmetic, start, unchained(longest), str(limit))
    return LegalRun(program, arithmetic, start, unchained(longest))


def refute(
    program: Program, trace: Trace, arithmetic: Arithmetic, work: Work, first: int = 0
) -> TraceRefutation | None:
    """Prove that no run prints as the trace, by its lines from `first` on."""
    steps, before = Steps(program, arithmetic.precision, work), None
    for step, branches in enumerate(enclose(steps, trace, arithmetic, first), first):
        if not branches:
            return TraceRefutation(step, arithmetic, before)
        before = branches[0].state
    return None


def enclose(
    steps: Steps, trace: Trace, arithmetic: Arithmetic, first: int = 0, remember: bool = False
) -> Iterator[list[Branch]]:
    """For each line, enclosures that together hold the true iterate, until there are none."""
    box = arithmetic.box(trace, first)
    if first:
        branches = [Branch(as_printed(steps, box, first))]
    else:
        branches = [Branch(Successor(start, 0))] if (start := beginning(steps, box)) else []
    yield branches
    for step in range(first + 1, trace.steps + 1):
        if not branches:
            return
        box = arithmetic.box(trace, step)
        try:
            branches = _next_line(steps, branches, box, remember)
        except TooManyBranches:
            branches = [Branch(as_printed(steps, box, step))]
        yield branches


def as_printed(steps: Steps, box: AxisBox, step: int) -> Successor:
    """What one line says by itself."""
    visits = steps.program.visits_per_line
    return Successor(steps.shape.around(box), None if visits is None else step * visits)


def _next_line(steps: Steps, branches: list[Branch], box: AxisBox, remember: bool) -> list[Branch]:
    found: list[Branch] = []
    for state, history in branches:
        for outcome in successors(steps, state, box):
            _pay(steps)
            if enclosure := outcome.enclosure.meet(box):
                link = ((state.enclosure, outcome.updates), history) if remember else None
                _add(found, Branch(outcome._replace(enclosure=enclosure), link))
            if len(found) > MOST_ENCLOSURES:
                raise TooManyBranches
    return found


def _add(branches: list[Branch], new: Branch) -> None:
    """Merge an enclosure with one that it overlaps, as happens when two steps change places."""
    for place, (state, history) in enumerate(branches):
        if state.visit == new.state.visit and (both := state.enclosure.merged(new.state.enclosure)):
            branches[place] = Branch(state._replace(enclosure=both), history)
            return
    branches.append(new)


def exact_move(program: Program, updates: Sequence[RowUpdate]) -> Vector:
    """The sum of updates whose sizes are known."""
    move = [ZERO] * len(program.model.start)
    for sides, count, eta in updates:
        size = (eta or mpq(0)) / count
        for side in sides:
            move = [entry + size * slope for entry, slope in zip(move, program.rows.a(side))]
    return tuple(move)
