"""(6.1) and (7.3) to (7.6), checked along exact runs.

A run from a modest start stays far below Λ_s, where these say little. So further short runs begin
above Λ_s on a row's hyperplane, where the first step can raise the Euclidean norm. All are runs in
the paper's sense: they go round the rows with η = U, and a tie counts as a violation.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import normal
from exactbound.exact.roots import RootSum
from exactbound.exact.rounding import sqrt, to_digits, to_integer
from exactbound.gauge.body import Body, Levels
from exactbound.gauge.statements import Counterexample, Statement
from exactbound.runs.walker import iterates
from exactbound.steps import StepModel
from exactbound.support.budget import Budget, watched
from exactbound.system import Side, System

FAR_RUNS, FAR_STEPS = 12, 4


class CheckedStep(NamedTuple):
    side: Side
    before: Vector
    after: Vector


def _moves(system: System, model: StepModel, x: Vector, first: int = 0) -> Iterator[CheckedStep]:
    """The cyclic run from x that looks first at the side of index `first`."""
    sides = system.sides[first:] + system.sides[:first]
    numerators, denominators, b = zip(*((s.numerators, s.denominator, s.b) for s in sides))
    strict = System.from_scaled(numerators, denominators, b)
    for step in iterates(strict, replace(model, start=x)):
        yield CheckedStep(sides[step.side], x, step.x)
        x = step.x


def _all_moves(
    system: System, model: StepModel, steps: int, levels: Levels
) -> Iterator[CheckedStep]:
    for start in dict.fromkeys((model.start, (mpq(0),) * system.dimension)):
        yield from islice(_moves(system, model, start), steps)
    for place, side in enumerate(system.sides[:FAR_RUNS]):
        foot = tuple(side.b / side.norm_squared * entry for entry in side.a)
        along = normal([side.numerators], system.dimension)
        along = along if any(along) else (-side.numerators[0],)
        distance = 2 * levels.large.rounded("up") + sqrt(norm_squared(foot), "up") + 1
        far = to_integer(distance / sqrt(norm_squared(along), "down"), "up")
        yield from islice(_moves(system, model, moved(foot, mpq(far), along), place), FAR_STEPS)


@dataclass
class _Tally:
    """The steps on which one statement was checked, and the first on which it failed."""

    name: str
    system: System
    model: StepModel
    cases: int = 0
    counterexample: Counterexample | None = None

    def record(self, holds: bool, move: CheckedStep) -> None:
        self.cases += 1
        if not holds and self.counterexample is None:
            side = move.side
            where = f"a step on {self.system.row_names[side.row]}"
            eta = side.sign * self.model.step_bound
            self.counterexample = Counterexample(where, move.before, side.row, eta)

    def statement(self, levels: Levels) -> Statement:
        values = level_values(levels)
        note = None if self.cases else "no step met its condition"
        found = self.counterexample
        return Statement.of(
            self.name, found is None, self.cases, values, note=note, counterexample=found
        )


def level_values(levels: Levels) -> dict[str, mpq]:
    large = to_digits(levels.large.rounded("up"), "up", 6)
    return {"Λ_s²": levels.small.squares[0], "Λ_l, rounded up": large}


def _squared_gauge(body: Body) -> Callable[[Vector], mpq]:
    """Each step begins where the last ended, and runs soon cycle, so recent values are kept."""
    return lru_cache(maxsize=256)(lambda x: body.gauge(x).squared)


def _descends(levels: Levels, before: mpq, after: mpq) -> bool:
    """(6.1), on squared gauges."""
    if levels.small.compare(before) <= 0:
        return bool(after <= before)
    return levels.large.compare(after) >= 0


def along_6_1(body: Body, model: StepModel, steps: int, budget: Budget) -> Statement:
    """Check (6.1) on runs of the body's homogeneous system."""
    levels, tally = body.levels(model.step_bound), _Tally("(6.1)", body.system, model)
    gauge = _squared_gauge(body)
    for move in watched(_all_moves(body.system, model, steps, levels), "checking (6.1)"):
        budget.check()
        tally.record(_descends(levels, gauge(move.before), gauge(move.after)), move)
    return tally.statement(levels)


def along_7(
    system: System, body: Body, model: StepModel, steps: int, budget: Budget
) -> Sequence[Statement]:
    """Check (7.3) to (7.6) on runs of `system`, with the body of its homogenisation."""
    levels = body.levels(model.step_bound, lifted=True)
    ceiling = RootSum((*levels.small.squares, mpq(4)))
    tallies = [_Tally(f"(7.{number})", system, model) for number in (3, 4, 5, 6)]
    lift, far, near, whole = tallies
    gauge = _squared_gauge(body)
    for move in watched(_all_moves(system, model, steps, levels), "checking §7"):
        budget.check()
        before = gauge((*move.before, mpq(1)))
        lifted = gauge((*move.after, 1 - model.step_bound * move.side.b))
        dropped = gauge((*move.after, mpq(0)))
        after = gauge((*move.after, mpq(1)))
        lift.record(_descends(levels, before, lifted), move)
        if levels.small.compare(dropped) <= 0:
            far.record(after <= dropped <= lifted, move)
        else:
            near.record(ceiling.compare(after) > 0, move)
        whole.record(after <= before or levels.large.compare(after) >= 0, move)
    return [tally.statement(levels) for tally in tallies]
