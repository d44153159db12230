"""Does the system have a solution, and if it is data, how soon must the perceptron find one?"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Unpack

from exactbound.certificate import Claim, feasible_claim, infeasible_claim, write_certificate
from exactbound.commands.accounts.feasible import account, question
from exactbound.commands.base import Result, Source, Status
from exactbound.errors import InputError
from exactbound.exact.numbers import Number, Vector
from exactbound.feasibility import decide
from exactbound.feasibility.margin import Margin, margin
from exactbound.readers import ReadOptions, load_each
from exactbound.steps import StepModel
from exactbound.support.answers import Answer
from exactbound.support.arrays import Labels, Numbers
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.support.keywords import public
from exactbound.system import System

MARGIN_SHARE = 0.2


@dataclass(frozen=True, repr=False)
class FeasibleResult(Result, Answer):
    """The answer to `question`, which is None if the limits ran out first.

    A yes comes with a `point`, and for separable data a `margin`. A no comes with `multipliers`,
    one for each row, and with the names of the rows whose multiplier is not 0 as `conflict`.

    `relaxed` names the integer variables that were read as real: then a yes is only about the
    relaxation. Data of several classes has a result in `classes` for each against the rest, and
    is feasible if all of them are.
    """

    feasible: bool | None
    question: str
    relaxed: tuple[str, ...] | None = None
    point: Vector | None = None
    multipliers: Vector | None = None
    conflict: tuple[str, ...] | None = None
    margin: Margin | None = None
    classes: dict[str, "FeasibleResult"] | None = None
    output: FilePath | None = field(default=None, repr=False, compare=False)

    @property
    def answer(self) -> bool | None:
        """A solution of the relaxation does not decide an integer model."""
        return None if self.relaxed and self.feasible else self.feasible

    @property
    def status(self) -> Status:
        """Infeasible is an answer, not a claim that fails."""
        return Status.NOT_DECIDED if self.feasible is None else Status.ANSWERED

    def lines(self) -> Iterator[str]:
        assert self.system is not None
        return account(self, self.system)


@public
def feasible(
    source: Source,
    y: Labels | None = None,
    *,
    start: Numbers | Number | None = None,
    step_bound: Number | None = None,
    time_limit: float | None = None,
    output: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> FeasibleResult:
    """Decide whether all rows can hold at once. The result is true if they can.

    >>> feasible([[1, 0], [0, 1], [-2, 0]]).conflict
    ('row 1', 'row 3')

    source: a system, a file or a matrix; or the points, if `y` gives their labels
    start: the first iterate of the perceptron whose updates are bounded; 0 by default
    step_bound: its constant step size; 1 by default
    time_limit: the most seconds to spend
    output: a file for the certificate, which is written if the question is decided
    """
    budget = Budget.of(time_limit)
    systems = load_each(source, y, **reading)
    model = StepModel.of(systems[0], step="constant", start=start, step_bound=step_bound)
    if len(systems) > 1:
        if output is not None:
            raise InputError("a certificate is about one class: choose it with --positive")
        return _each_against_the_rest(systems, model, budget)
    result = _decided(systems[0], model, budget)
    if output is not None and result.feasible is not None:
        write_certificate(output, systems[0], model, _claims(result))
    return replace(result, output=output)


def _decided(system: System, model: StepModel, budget: Budget) -> FeasibleResult:
    verdict = decide(system, budget)
    point = verdict.point
    return FeasibleResult(
        verdict.feasible,
        question(system),
        system.origin.relaxed or None,
        point,
        verdict.multipliers,
        tuple(map(system.row_name, verdict.conflict)) or None,
        margin(system, model, point, budget.share(MARGIN_SHARE)) if point else None,
        system=system,
    )


def _each_against_the_rest(
    systems: tuple[System, ...], model: StepModel, budget: Budget
) -> FeasibleResult:
    classes = {}
    for done, system in enumerate(systems):
        turn = budget.share(1 / (len(systems) - done))
        classes[system.origin.classes[1]] = _decided(system, model, turn)
    verdicts = {result.feasible for result in classes.values()}
    return FeasibleResult(
        False if False in verdicts else None if None in verdicts else True,
        "is each class against the rest feasible?",
        classes=classes,
        system=systems[0],
    )


def _claims(result: FeasibleResult) -> list[Claim]:
    if result.point is None:
        return [infeasible_claim(result.multipliers or ())]
    if result.margin is None:
        return [feasible_claim(result.point)]
    proved = {
        name: getattr(result.margin, name) for name in ("direction", "squared", "updates", "centre")
    }
    return [feasible_claim(result.point), {"method": "margin", **proved}]
