"""`audit`: is somebody's trace a legal run?"""

from dataclasses import dataclass, field, replace
from typing import Any, Unpack

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.auditing import Audit, Drift, Event
from exactbound.auditing.inference import Reading, readings
from exactbound.auditing.trace import Trace, unpacked
from exactbound.bounds.base import Bound
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.commands.quoting import quick_bound
from exactbound.errors import InputError
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.system import System


@dataclass(frozen=True)
class AuditResult(Result):
    """Whether every step is legal, reading the trace as `precision` numbers printed as `printed`.

    `holds` is None if time ran out, or if the trace is legal only under a `doubtful` reading;
    `illegal` is then the step that fails without it. The counts stop at an illegal step.
    `outside` is the first iterate past `bound`.
    """

    holds: bool | None
    illegal: Event | None
    updates: int
    repeats: int
    rounding_decisions: int
    first_rounding_decision: Event | None
    drift: Drift
    outside: int | None
    bound: Bound | None
    precision: str
    printed: str | None
    doubtful: bool
    model: StepModel = field(repr=False)
    trace: Trace = field(repr=False)

    @property
    def status(self) -> Status:
        return Status.of(self.holds)


def audit(
    source: Source,
    trace: Any,
    *,
    precision: str | None = None,
    printed: str | None = None,
    step: str | None = None,
    step_bound: Any = None,
    relaxation: Any = None,
    start: Any = None,
    time_limit: float | None = None,
    **reading: Unpack[ReadOptions],
) -> AuditResult:
    """Check a trace, given as a path, a list of iterates or an array, x₀ first.

    >>> result = audit(System([[1], [-1]]), [[0], [1], [2]])
    >>> result.holds, result.illegal.step, result.illegal.finding
    (False, 2, 'not violated')
    """
    budget, system = Budget.of(time_limit), as_system(source, **reading)
    model = StepModel.of(
        system, step=step, step_bound=step_bound, relaxation=relaxation, start=start
    )
    trace = unpacked(trace)
    if precision is None and _is_float32(trace):
        precision = "float32"
    recorded = Trace.of(trace, system.column_names, exact=precision == "exact")
    fixed_start = start is not None or any(model.start)
    tried: list[tuple[Audit, Reading]] = []
    for way in readings(recorded, precision, printed):
        attempt = Audit(system, model, recorded, way.arithmetic)
        attempt.carry_out(budget, fixed_start)
        tried.append((attempt, way))
        if not attempt.illegal:
            break
    result = _conclude(system, tried, budget)
    if recorded.opens_as_header and result.illegal and result.illegal.step == int(not fixed_start):
        raise InputError(
            f"{recorded.place(0)} could be x₀ or the names of the columns: "
            "delete it if it is a header, or else give it as --start"
        )
    return result


def _is_float32(trace: Any) -> bool:
    last = trace[-1] if isinstance(trace, list | tuple) and trace else trace
    return str(getattr(last, "dtype", "")) == "float32"


def _merit(attempt: Audit, way: Reading) -> tuple[int, ...]:
    """Prefer the reading that gets farthest, so that no step is blamed for its rounding."""
    event = attempt.illegal
    return not event, attempt.reached, not way.doubtful, not event or event.row is not None


def _conclude(system: System, tried: list[tuple[Audit, Reading]], budget: Budget) -> AuditResult:
    found, (arithmetic, doubtful) = max(tried, key=lambda pair: _merit(*pair))
    finished = found.reached == len(found.trace.rows) - 1
    holds = False if found.illegal else True if finished and not doubtful else None
    model = replace(found.model, start=found.first.x)
    bound = quick_bound(system, model, budget, patient=True)
    outside = None
    if bound and bound.norm_squared is not None:
        outside = found.first_outside(bound.norm_squared, budget)
    if outside is not None and outside <= found.reached and arithmetic == Arithmetic():
        raise AssertionError(f"a legal run broke a bound that was thought proved: {bound}")
    return AuditResult(
        holds=holds,
        illegal=found.illegal or (tried[0][0].illegal if doubtful and finished else None),
        updates=found.updates,
        repeats=found.repeats,
        rounding_decisions=found.rounding_decisions,
        first_rounding_decision=found.first_rounding_decision,
        drift=found.drift,
        outside=outside,
        bound=bound,
        precision=arithmetic.precision.name if arithmetic.precision else "exact",
        printed=str(arithmetic.printing) if arithmetic.printing else None,
        doubtful=doubtful,
        model=model,
        trace=found.trace,
    )
