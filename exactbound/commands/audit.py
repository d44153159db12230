"""`audit`: is somebody's trace a legal run?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Unpack

import numpy as np

from exactbound.auditing.arithmetic import Arithmetic, Possibilities
from exactbound.auditing.drift import ReplayDrift, Rounding, effects_of_rounding, first_outside
from exactbound.auditing.faults import Event
from exactbound.auditing.logs import Log, read_trace
from exactbound.auditing.precision import PrecisionName
from exactbound.auditing.program import Logged, Program
from exactbound.auditing.search import LegalRun
from exactbound.auditing.slips import Slip, probable_slip
from exactbound.auditing.trace import Trace
from exactbound.auditing.verdict import Audit, AuditVerdict
from exactbound.bounds.base import Bound
from exactbound.commands.accounts import audit as account
from exactbound.commands.base import Options, Result, Source, system_and_model
from exactbound.commands.quoting import bound_for
from exactbound.errors import InputError
from exactbound.exact.numbers import Number
from exactbound.runs.orders import Order
from exactbound.runs.rule import Rule
from exactbound.runs.visits import Visits
from exactbound.steps import StepModel
from exactbound.support.answers import Answer
from exactbound.support.arrays import Labels
from exactbound.support.budget import Budget, working
from exactbound.support.keywords import public
from exactbound.support.serialise import plain

SLIP_SECONDS = 6.0
ON_DEMAND = ("rounding_decisions", "first_rounding_decision", "drift", "bound", "outside")


@dataclass(frozen=True, repr=False)
class AuditResult(Result, Answer):
    """True if `run` prints as the whole trace, and false if no run can.

    `illegal` is the step at which that was proved, and `slip` is a mistake that would explain it.
    If nothing was decided, `settled_by` has the options that could decide it; where the digits are
    `doubtful`, `illegal` is the step that fails if printing lost nothing. The counts, `precision`
    and `printed` are those of `run`. The drift and the bound are worked out when first asked for.
    """

    holds: bool | None
    illegal: Event | None
    slip: Slip | None
    settled_by: tuple[str, ...]
    cause: str | None
    legal_through: int
    updates: int
    repeats: int
    precision: PrecisionName
    printed: str | None
    doubtful: bool
    model: StepModel = field(repr=False)
    run: LegalRun = field(repr=False)
    program: Program = field(repr=False)
    rule: Rule = field(repr=False)
    trace: Trace = field(repr=False)
    budget: Budget = field(repr=False)

    @property
    def answer(self) -> bool | None:
        return self.holds

    def lines(self) -> Iterator[str]:
        return account.lines(self)

    def to_json(self) -> Any:
        return plain(self) | {name: plain(getattr(self, name)) for name in ON_DEMAND}

    @cached_property
    def _rounding(self) -> Rounding:
        return effects_of_rounding(self.run, self.trace, self.budget)

    @property
    def drift(self) -> ReplayDrift:
        """The trace less the exact replay of `run`."""
        return self._rounding.drift

    @property
    def rounding_decisions(self) -> int:
        """How many steps were on a row that holds, as recorded or in the replay."""
        return self._rounding.decisions

    @property
    def first_rounding_decision(self) -> Event | None:
        return self._rounding.first_decision

    @cached_property
    def bound(self) -> Bound | None:
        """A certified bound on the legal runs from this start, in exact arithmetic."""
        rule = replace(self.rule, model=self.model)
        if self.program.order == "any" or self.model.kind == "bounded":
            rule = replace(rule, order="random", visits=None)  # which has no bound of its own
        return bound_for(rule, self.budget, patient=True)

    @cached_property
    def outside(self) -> int | None:
        """The first iterate that, as recorded, is past `bound`."""
        if self.bound is None or self.bound.norm_squared is None:
            return None
        step = first_outside(self.trace, self.bound.norm_squared)
        if step is not None and step <= self.run.reached and self.run.arithmetic == Arithmetic():
            raise AssertionError(f"a legal run broke a bound that was thought proved: {self.bound}")
        return step


@public
def audit(
    source: Source,
    *labels_and_trace: Labels | Log,
    y: Labels | None = None,
    trace: Log | None = None,
    order: Order | None = None,
    visits: Visits | None = None,
    seed: Number | None = None,
    batch: Number | Literal["all"] | None = None,
    logged: Logged | None = None,
    precision: PrecisionName | None = None,
    printed: str | None = None,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> AuditResult:
    """Decide whether a trace is a legal run: `audit(system, trace)`, or `audit(X, y, trace)`.

    >>> result = audit([[1], [-1]], [[0], [1], [2]])
    >>> result.holds, result.illegal.step, result.illegal.finding
    (False, 2, 'not violated')

    labels_and_trace: `trace`, or `y` and then `trace`, given by position
    trace: the iterates, x₀ first, as a file, a list or an array
    y: the labels, if `source` holds points
    order: the program's order, as for `run`; by default any. It implies constant steps
    visits: the rows that the program looked at, numbered from 1, in place of an order
    seed: that of `run`'s own shuffled order
    batch: how many rows each update averages; "all" with projections is Cimmino's method
    logged: what each line follows: an "update" (the default), a "visit" or an "epoch"
    precision: the program's arithmetic; by default any that the digits allow
    printed: the format, such as "%.3f", or "repr" for no loss; by default any that the digits allow
    time_limit: the most seconds to spend
    """
    budget = Budget.of(time_limit)
    y, trace = _labels_and_trace(labels_and_trace, y, trace)
    ordered = order is not None or visits is not None
    if (ordered or batch is not None) and options.get("relaxation") is None:
        options["step"] = options.get("step") or "constant"
    if order == "shuffled" and seed is None:
        raise InputError("a program's own shuffle is followed from its --visits, not from an order")
    system, model = system_and_model(source, y, **options)
    rule = Rule.of(system, model, order=order, visits=visits, seed=seed, batch=batch)
    program = Program.of(rule, ordered, logged or "update")
    # Floats only propose here, and one that overflows or is NaN proposes nothing.
    with np.errstate(all="ignore"):
        recorded = read_trace(trace, system, exact=precision == "exact")
        stated = options.get("start") is not None or any(model.start)
        program = replace(program, free_start=not (stated or recorded.starts_at_origin))
        program.check_length(recorded.steps)
        with working("auditing", budget) as work:
            case = Audit(program, recorded, Possibilities(recorded, precision, printed), work)
            verdict = case.verdict()
        _refuse_misread(recorded, verdict, stated)
        slip = None
        if verdict.fault:
            with working("trying the usual slips", budget.at_most(SLIP_SECONDS)) as work:
                slip = probable_slip(case, verdict.fault, work)
        result = _result(case, rule, verdict, slip, budget)
    if budget.timed:
        result.to_json()  # while the clock still runs
    return result


def _labels_and_trace(given: tuple[Any, ...], y: Any, trace: Any) -> tuple[Labels | None, Log]:
    values = [*[y] * (y is not None), *given, *[trace] * (trace is not None)]
    if len(values) not in (1, 2) or (trace is None and not given):
        raise TypeError("audit() takes a system and a trace, or points, their labels and a trace")
    return values[0] if len(values) == 2 else None, values[-1]


def _refuse_misread(trace: Trace, verdict: AuditVerdict, start_stated: bool) -> None:
    """Two slips in keeping a log, for which the program should not be blamed."""
    if trace.one_object and not (trace.starts_at_origin or (start_stated and verdict.holds)):
        raise InputError("every iterate of the trace is the same array: append w.copy(), not w")
    # pandas heads columns that have no names 0,1,2…, which is x₀ only if a run begins so.
    first = trace.cells(0)
    counts = len(first) > 1 and first == list(map(str, range(len(first))))
    if trace.lines and counts and verdict.run.reached < min(trace.steps, not start_stated):
        raise InputError(
            f"{trace.name}: line {trace.lines[0]} could be x₀ or the names of the columns: "
            "delete it if it is a header, or else give it as --start"
        )


def _result(
    case: Audit, rule: Rule, verdict: AuditVerdict, slip: Slip | None, budget: Budget
) -> AuditResult:
    run, model = verdict.run, case.program.model
    precision, printing = run.arithmetic.precision, run.arithmetic.printing
    if case.program.free_start:
        model = replace(model, start=run.start or case.trace.recorded(0))
    return AuditResult(
        holds=verdict.holds,
        illegal=verdict.fault,
        slip=slip,
        settled_by=() if verdict.holds is not None else tuple(case.options_to_settle(verdict)),
        cause=verdict.cause,
        legal_through=run.reached,
        updates=sum(map(len, run.updates)),
        repeats=run.updates.count(()),
        precision=precision.name if precision else "exact",
        printed=str(printing) if printing else None,
        doubtful=verdict.holds is None and verdict.fault is not None,
        model=model,
        run=run,
        program=case.program,
        rule=rule,
        trace=case.trace,
        budget=budget,
        system=rule.system,
    )
