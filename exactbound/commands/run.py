"""`run`: the exact iterates of one run."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.commands.accounts.run import account
from exactbound.commands.base import Options, Result, Source, Status, system_and_model
from exactbound.commands.quoting import bound_for, quick_bound
from exactbound.errors import InputError, at, import_extra
from exactbound.exact.numbers import Number, Vector, whole_number
from exactbound.runs.orders import Order
from exactbound.runs.rule import Oracle, Rule, Sizes
from exactbound.runs.stepper import is_long
from exactbound.runs.trace import writing
from exactbound.runs.tracking import MAX_DIGITS, Cycle, RunEnd, Stop, follow
from exactbound.runs.visits import Visits
from exactbound.steps import StepModel, StepOptions
from exactbound.support.arrays import Labels
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.support.keywords import public
from exactbound.system import System, is_violated

if TYPE_CHECKING:
    from exactbound.commands.replay import StoredWitness

PLOT_SAMPLES = 1024
LONGEST_DIGITS = 40_000  # so that a trace can be read back
# Up to either of these, finding the best iterate costs little.
COUNTED_SIDES, COUNTED_WORK = 4096, 2 * 10**10


@dataclass(frozen=True)
class Best:
    """The first iterate to satisfy as many rows as any did."""

    step: int
    satisfied: int
    x: Vector


@dataclass(frozen=True)
class RunEnclosure:
    """The exact iterate is within `radius` of the result's `x`, and some |x|² reached the other."""

    radius: mpq
    max_norm_squared_lower: mpq


@dataclass(frozen=True)
class RunSetup:
    """What was asked for, as far as the account tells of it."""

    rule: Rule
    max_digits: int = MAX_DIGITS
    witness: FilePath | None = None
    trace: FilePath | None = None
    plot: FilePath | None = None


@dataclass(frozen=True, repr=False)
class RunResult(Result):
    """The iterate `x` after `steps` updates, and why the run `stopped` there.

    `stuck_rows` are zero rows that every x violates. `bound` states which runs it holds for. With
    an `enclosure`, `steps` counts visits, `x` is rounded and `max_norm_squared` is an upper bound.
    """

    steps: int
    x: Vector
    max_norm_squared: mpq
    max_norm_step: int | None
    cycle: Cycle | None
    stopped: Stop
    satisfied: int | None
    best: Best | None
    stuck_rows: tuple[int, ...]
    bound: Bound | None
    request: RunSetup = field(repr=False, compare=False)
    enclosure: RunEnclosure | None = None

    def __post_init__(self) -> None:
        reached = self.enclosure.max_norm_squared_lower if self.enclosure else self.max_norm_squared
        if exceeds(reached, self.bound):
            raise AssertionError(f"a legal run broke a bound that was thought proved: {self.bound}")

    @property
    def model(self) -> StepModel:
        return self.request.rule.model

    @property
    def status(self) -> Status:
        return Status.NOT_DECIDED if self.stopped in ("digits", "time") else Status.ANSWERED

    def lines(self) -> Iterator[str]:
        return account(self)


@public
def run(
    source: Source,
    y: Labels | None = None,
    *,
    steps: Number | None = None,
    order: Order | None = None,
    visits: Visits | None = None,
    seed: Number | None = None,
    batch: Number | None = None,
    schedule: Sizes | None = None,
    oracle: Oracle | None = None,
    best: bool | None = None,
    max_digits: Number | None = None,
    enclose: bool = False,
    witness: FilePath | None = None,
    trace: FilePath | None = None,
    plot: FilePath | None = None,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> RunResult:
    """Follow one run exactly, and find its cycle if it has one.

    >>> result = run([[1], [-1]], steps=10**30)
    >>> result.cycle, str(result.max_norm_squared)
    (Cycle(start=0, period=2), '1')

    steps: the most updates to make; needed unless there are visits or a witness
    order: which violated row to step on; "cyclic" by default
    visits: in place of an order, the rows to visit, numbered from 1; a list, an array or a file
    seed: fixes the "random" or "shuffled" order; 0 by default
    batch: average the steps of so many rows, or of "all"
    schedule: "harmonic", "halving", a list of step sizes, an iterator, or a function of t = 1, 2, …
    oracle: given x, returns a violated row from 0, a row and a step size, or None to stop
    best: whether to find the iterate that satisfies most rows; by default, unless that is slow
    max_digits: stop before a denominator has more digits than this; 10,000 by default
    enclose: follow projections in floating point, with a proved error; `steps` then counts visits
    witness: replay the witness in this certificate
    trace: write every iterate to this file
    plot: draw the run in this PNG or SVG file
    time_limit: seconds to spend at most
    """
    budget, (system, model) = Budget.of(time_limit), system_and_model(source, y, **options)
    picking: dict[str, Any] = {"order": order, "visits": visits, "seed": seed, "batch": batch}
    picking |= {"schedule": schedule, "oracle": oracle}
    count, digits = None if steps is None else _steps(steps), _digits(max_digits)
    if enclose:
        exact_only = {"best": best or None, "max_digits": max_digits, "witness": witness}
        _refuse("an enclosure has no exact iterates", **exact_only, trace=trace, plot=plot)
    _check_plot(plot)
    if witness is None:
        rule = Rule.of(system, model, **picking)
    else:
        from exactbound.commands.replay import StoredWitness

        _refuse("a witness picks its own steps", **picking)
        stated = any(options.get(name) is not None for name in StepOptions.__annotations__)
        stored = StoredWitness.of(witness, system, model if stated else None)
        if count is None and not (trace or plot or best):
            return _whole_witness(stored, witness, budget)
        rule, count = stored.rule(count)
    if count is None:
        if rule.visits is None:
            raise InputError("say how many steps to make at most, or give visits or a witness")
        count = len(rule.visits) + 1  # one more than can be made, so that the visits end the run
    request = RunSetup(rule, digits, witness, trace, plot)
    return _enclosed(request, count, budget) if enclose else _exact(request, count, best, budget)


def _exact(request: RunSetup, steps: int, best: bool | None, budget: Budget) -> RunResult:
    rule = request.rule
    bound = bound_for(rule, budget, patient=is_long(rule, steps))
    counting = _worth_counting(rule.system, steps) if best is None else best
    with nullcontext() if request.trace is None else writing(request.trace) as visit:
        outcome = follow(
            rule,
            steps,
            budget,
            counting=counting,
            visit=visit,
            samples=PLOT_SAMPLES if request.plot else None,
            max_digits=request.max_digits,
        )
    if request.plot:
        _plot(rule.system, outcome, bound, request.plot)
    return _result(request, outcome, bound, counting)


def _enclosed(request: RunSetup, steps: int, budget: Budget) -> RunResult:
    from exactbound.runs.enclosure import enclose

    rule = request.rule
    bound = bound_for(rule, budget, patient=is_long(rule, steps))
    found = enclose(rule, steps, budget)
    early: Stop = "time" if budget.expired() else "ended"
    return RunResult(
        steps=found.steps,
        x=found.centre,
        max_norm_squared=found.peak[1],
        max_norm_step=None,
        cycle=None,
        stopped="steps" if found.steps == steps else early,
        satisfied=None,
        best=None,
        stuck_rows=_stuck_rows(rule.system),
        bound=bound,
        request=request,
        enclosure=RunEnclosure(found.radius, found.peak[0]),
        system=rule.system,
    )


def exceeds(square: mpq, bound: Bound | None) -> bool:
    return bound is not None and bound.norm_squared is not None and square > bound.norm_squared


def _refuse(reason: str, **given: object) -> None:
    for name, value in given.items():
        if value is not None:
            raise InputError(f"{reason}, so it takes no {name}")


def _steps(given: Number) -> int:
    with at("the number of steps"):
        if (count := whole_number(given, "it")) > 10**1000:
            raise InputError("it is past the limit of 1e1000")
    return count


def _digits(given: Number | None) -> int:
    with at("the most digits"):
        digits = MAX_DIGITS if given is None else whole_number(given, "that limit", 1)
        if digits > LONGEST_DIGITS:
            raise InputError(f"that limit can be at most {LONGEST_DIGITS:,}")
    return digits


def _worth_counting(system: System, steps: int) -> bool:
    sides = len(system.sides)
    return sides <= COUNTED_SIDES or steps * system.matrix.nonzeros <= COUNTED_WORK


def _stuck_rows(system: System) -> tuple[int, ...]:
    def stuck(b: mpq, relation: str) -> bool:
        return is_violated(-abs(b) if relation == "=" else -b, relation == ">")

    rows = enumerate(zip(system.matrix.sizes, system.b, system.relations))
    return tuple(i for i, (size, b, relation) in rows if not size and stuck(b, relation))


def _result(request: RunSetup, outcome: RunEnd, bound: Bound | None, counting: bool) -> RunResult:
    system, records = request.rule.system, outcome.records
    stuck = _stuck_rows(system)
    # An equality has two sides, but a point violates at most one of them.
    satisfiable = len(system) - len(stuck)
    counted = records.fewest <= len(system.sides) and (counting or outcome.violated == 0)
    best = Best(records.best.time, satisfiable - records.fewest, records.best.x)
    return RunResult(
        steps=outcome.last.time,
        x=outcome.last.x,
        max_norm_squared=records.norm_squared,
        max_norm_step=records.peak.time,
        cycle=outcome.cycle,
        stopped=outcome.stop,
        satisfied=None if outcome.violated is None else satisfiable - outcome.violated,
        best=best if counted else None,
        stuck_rows=stuck,
        bound=bound,
        request=request,
        system=system,
    )


def _whole_witness(stored: "StoredWitness", path: FilePath, budget: Budget) -> RunResult:
    """Describe the end as a run of no steps from there, then put in how it was reached."""
    system, model, end = stored.system, stored.model, stored.witness
    request = RunSetup(Rule(system, model), witness=path)
    outcome = follow(Rule(system, replace(model, start=end.x)), 0)
    there = _result(request, outcome, quick_bound(system, model, budget), counting=False)
    square, step = stored.farthest()
    return replace(
        there,
        steps=end.steps,
        max_norm_squared=square,
        max_norm_step=step,
        stopped="ended" if there.stopped == "steps" else there.stopped,
        best=None,
    )


def _check_plot(path: FilePath | None) -> None:
    if path is None:
        return
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise InputError(f"cannot draw to {path}: a plot's name ends in .png or .svg")
    import_extra("matplotlib", "plot")


def _plot(system: System, outcome: RunEnd, bound: Bound | None, path: FilePath) -> None:
    from exactbound.report.plots import plot_run

    # Past its first cycle a run shows nothing new.
    ends = [outcome.records.peak, *([] if outcome.cycle else [outcome.last])]
    samples = sorted({state.time: state.x for state in [*outcome.samples, *ends]}.items())
    plot_run(system, samples, None if bound is None else bound.norm_squared, path)
