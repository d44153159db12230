"""Does the system have a solution, and if it is data, how soon must the perceptron find one?"""

from dataclasses import dataclass
from typing import Any, Unpack

from exactbound.certificate import Claim, feasible_claim, infeasible_claim, write_certificate
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.exact.numbers import Vector
from exactbound.feasibility import decide
from exactbound.feasibility.margin import Margin, margin
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.system import System


@dataclass(frozen=True)
class FeasibleResult(Result):
    """The answer to `question`, which is None if the limits ran out first.

    A yes comes with a `point`, and for separable data a `margin`. A no comes with `multipliers`,
    one for each row, and with the names of the rows whose multiplier is not 0 as `conflict`.
    """

    feasible: bool | None
    question: str
    point: Vector | None = None
    multipliers: Vector | None = None
    conflict: tuple[str, ...] | None = None
    margin: Margin | None = None

    @property
    def status(self) -> Status:
        return Status.NOT_DECIDED if self.feasible is None else Status.ANSWERED


def feasible(
    source: Source,
    *,
    start: Any = None,
    step_bound: Any = None,
    time_limit: float | None = None,
    output: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> FeasibleResult:
    """Decide whether all rows can hold at once, and write a certificate to `output` if decided.

    `start` and `step_bound` describe the perceptron whose updates are bounded.

    >>> feasible(System([[1, 0], [0, 1], [-2, 0]])).conflict
    ('row 1', 'row 3')
    """
    budget = Budget.of(time_limit)
    system = as_system(source, **reading)
    model = StepModel.of(system, step="constant", start=start, step_bound=step_bound)
    verdict = decide(system, budget)
    result = FeasibleResult(
        verdict.feasible,
        f"is there an x with {conditions(system)}?",
        verdict.point,
        verdict.multipliers,
        tuple(system.row_names[i] for i in verdict.conflict) or None,
        margin(system, model, verdict.point, budget.share(0.2)) if verdict.point else None,
    )
    if output is not None and result.feasible is not None:
        write_certificate(output, system, model, _claims(result))
    return result


def conditions(system: System) -> str:
    """What the rows ask of x, such as "a·x > 0 on every row"."""
    right = "0" if system.homogeneous else "b"
    counts = {
        f"a·x {symbol} {right}": count
        for relation, symbol in {">": ">", ">=": "≥", "=": "="}.items()
        if (count := system.relations.count(relation))
    }
    if len(counts) == 1:
        return f"{min(counts)} on every row"
    *others, last = (f"{text} on {n:,} row{'s' * (n != 1)}" for text, n in counts.items())
    return f"{', '.join(others)} and {last}"


def _claims(result: FeasibleResult) -> list[Claim]:
    if result.point is None:
        return [infeasible_claim(result.multipliers or ())]
    if result.margin is None:
        return [feasible_claim(result.point)]
    proved = {
        name: getattr(result.margin, name) for name in ("direction", "squared", "updates", "centre")
    }
    return [feasible_claim(result.point), {"method": "margin", **proved}]
