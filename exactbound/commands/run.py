"""`run`: the exact iterates of one run."""

from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.table import attempt, usual_methods
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.errors import InputError, at, import_extra
from exactbound.exact.numbers import Vector, whole_number
from exactbound.readers import ReadOptions
from exactbound.runs.orders import Order
from exactbound.runs.rule import Oracle, Rule
from exactbound.runs.stepper import is_long
from exactbound.runs.trace import writing
from exactbound.runs.tracking import MAX_DIGITS, Cycle, Outcome, Stop, follow
from exactbound.runs.visits import Visits
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.commands.replay import StoredWitness

QUICK_SECONDS, LADDER_SECONDS = 0.25, 1.0  # the first is too little to load Numba for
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
class RunResult(Result):
    """The iterate `x` after `steps` updates, and why the run `stopped` there.

    `stuck_rows` are zero rows that every x violates. `bound` holds for every run of `model`.
    """

    steps: int
    x: Vector
    max_norm_squared: mpq
    max_norm_step: int
    cycle: Cycle | None
    stopped: Stop
    satisfied: int
    best: Best | None
    stuck_rows: tuple[int, ...]
    bound: Bound | None
    model: StepModel = field(repr=False)

    def __post_init__(self) -> None:
        if exceeds(self.max_norm_squared, self.bound):
            raise AssertionError(f"a legal run broke a bound that was thought proved: {self.bound}")

    @property
    def status(self) -> Status:
        return Status.NOT_DECIDED if self.stopped in ("digits", "time") else Status.ANSWERED


def run(
    source: Source,
    *,
    steps: Any = None,
    order: Order | None = None,
    visits: Visits | None = None,
    seed: Any = None,
    batch: Any = None,
    schedule: Any = None,
    oracle: Oracle | None = None,
    step: str | None = None,
    step_bound: Any = None,
    relaxation: Any = None,
    start: Any = None,
    best: bool | None = None,
    max_digits: Any = None,
    witness: FilePath | None = None,
    trace: FilePath | None = None,
    plot: FilePath | None = None,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> RunResult:
    """Make up to `steps` exact updates, or replay the witness in a certificate.

    >>> result = run(System([[1], [-1]]), steps=10**30)
    >>> result.cycle, str(result.max_norm_squared)
    (Cycle(start=0, period=2), '1')
    """
    budget, system = Budget.of(time_limit), as_system(source, **reading)
    stepping = {"step": step, "step_bound": step_bound, "relaxation": relaxation, "start": start}
    picking: dict[str, Any] = {
        "order": order,
        "visits": visits,
        "seed": seed,
        "batch": batch,
        "schedule": schedule,
        "oracle": oracle,
    }
    count, digits = None if steps is None else _steps(steps), _digits(max_digits)
    _check_plot(plot)
    if witness is None:
        rule = Rule.of(system, StepModel.of(system, **stepping), **picking)
    else:
        from exactbound.commands.replay import StoredWitness

        replay = StoredWitness.of(witness, system, stepping, picking)
        if count is None and not (trace or plot or best):
            return _whole_witness(system, replay, budget)
        rule, count = replay.rule(count)
    if count is None and rule.visits is not None:
        count = len(rule.visits)
    if count is None:
        raise InputError("say how many steps to make at most, or give a witness to replay")
    bound = quick_bound(system, rule.covering_model, budget, patient=is_long(rule, count))
    with nullcontext() if trace is None else writing(trace) as visit:
        counting = _worth_counting(system, count) if best is None else best
        samples = PLOT_SAMPLES if plot else None
        outcome = follow(
            rule, count, budget, counting=counting, visit=visit, samples=samples, max_digits=digits
        )
    if plot:
        _plot(system, outcome, bound, plot)
    return _result(rule, outcome, bound, counting)


def quick_bound(
    system: System, model: StepModel, budget: Budget, patient: bool = False
) -> Bound | None:
    """The best bound that comes at once or, if `patient`, in a second. `certify` works longer."""

    def problem(seconds: float) -> Problem:
        return Problem(system, model, replace(budget.share(0.25), seconds=seconds))

    attempts = attempt(problem(QUICK_SECONDS), usual_methods())
    if patient and "ladder" in attempts.skipped:
        attempts.bounds.update(attempt(problem(LADDER_SECONDS), ["ladder"]).bounds)
    return attempts.best


def exceeds(square: mpq, bound: Bound | None) -> bool:
    return bound is not None and bound.norm_squared is not None and square > bound.norm_squared


def _steps(given: Any) -> int:
    with at("the number of steps"):
        if (count := whole_number(given, "it")) > 10**1000:
            raise InputError("it is past the limit of 1e1000")
    return count


def _digits(given: Any) -> int:
    with at("the most digits"):
        digits = MAX_DIGITS if given is None else whole_number(given, "that limit", 1)
        if digits > LONGEST_DIGITS:
            raise InputError(f"that limit can be at most {LONGEST_DIGITS:,}")
    return digits


def _worth_counting(system: System, steps: int) -> bool:
    sides = len(system.sides)
    return sides <= COUNTED_SIDES or steps * sides * system.dimension <= COUNTED_WORK


def _stuck_rows(system: System) -> tuple[int, ...]:
    holds = {">": lambda b: b < 0, ">=": lambda b: b <= 0, "=": lambda b: b == 0}
    rows = enumerate(zip(system.numerators, system.relations, system.b))
    return tuple(i for i, (a, relation, b) in rows if not any(a) and not holds[relation](b))


def _result(rule: Rule, outcome: Outcome, bound: Bound | None, counting: bool) -> RunResult:
    records, stuck = outcome.records, _stuck_rows(rule.system)
    # An equality has two sides, but a point violates at most one of them.
    satisfiable = len(rule.system) - len(stuck)
    best = Best(records.best.time, satisfiable - records.fewest, records.best.x)
    return RunResult(
        steps=outcome.last.time,
        x=outcome.last.x,
        max_norm_squared=records.norm_squared,
        max_norm_step=records.peak.time,
        cycle=outcome.cycle,
        stopped=outcome.stop,
        satisfied=satisfiable - outcome.violated,
        best=best if counting or not outcome.violated else None,
        stuck_rows=stuck,
        bound=bound,
        model=rule.model,
    )


def _whole_witness(system: System, replay: "StoredWitness", budget: Budget) -> RunResult:
    """Describe the end as a run of no steps from there, then put in how it was reached."""
    end, model = replay.witness, replay.model
    rule = Rule(system, replace(model, start=end.x))
    there = _result(rule, follow(rule, 0), quick_bound(system, model, budget), counting=False)
    square, step = replay.farthest()
    return replace(
        there,
        steps=end.steps,
        max_norm_squared=square,
        max_norm_step=step,
        stopped="ended" if there.stopped == "steps" else there.stopped,
        best=None,
        model=model,
    )


def _check_plot(path: FilePath | None) -> None:
    if path is None:
        return
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise InputError(f"cannot draw to {path}: a plot's name ends in .png or .svg")
    import_extra("matplotlib", "plot")


def _plot(system: System, outcome: Outcome, bound: Bound | None, path: FilePath) -> None:
    from exactbound.report.plots import plot_run

    # Past its first cycle a run shows nothing new.
    ends = [outcome.records.peak, *([] if outcome.cycle else [outcome.last])]
    samples = sorted({state.time: state.x for state in [*outcome.samples, *ends]}.items())
    plot_run(system, samples, bound and bound.norm_squared, path)
