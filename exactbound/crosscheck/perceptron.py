"""Checking a fit of scikit-learn's Perceptron against the same algorithm in exact arithmetic."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from exactbound.crosscheck.base import Check
from exactbound.errors import InputError
from exactbound.exact.rounding import shown
from exactbound.feasibility import decide
from exactbound.support.budget import Budget

if TYPE_CHECKING:
    from exactbound.crosscheck.exact_data import ExactData
    from exactbound.crosscheck.exact_fit import ExactFit
    from exactbound.crosscheck.library import Task

SHOWN_WEIGHTS = 6


@dataclass(frozen=True)
class ClassCheck:
    """The run for the class `label`: what the library did, and the two exact replays.

    `stalled` tells whether the library stopped for lack of progress, or else at `max_iter`.
    `mistakes` counts the rows that its final weights get wrong, and `separable` whether any
    weights get all right (None if not decided); both read the data as decimals.
    """

    label: Any
    coefficients: tuple[float, ...]
    intercept: float
    epochs: int
    stalled: bool
    mistakes: int
    separable: bool | None
    decimal: "ExactFit"
    binary: "ExactFit"


@dataclass(frozen=True, repr=False)
class PerceptronCheck(Check):
    """One run for two classes; for more, one for each class against the rest.

    On sparse input the library runs another algorithm, with a `damped_intercept`.
    """

    runs: tuple[ClassCheck, ...]
    damped_intercept: bool

    @property
    def agrees(self) -> bool:
        """Whether every decision is the exact one, under both readings of the data."""
        return not any(run.decimal.parting or run.binary.parting for run in self.runs)

    def lines(self) -> Iterator[str]:
        verb = "makes every decision of" if self.agrees else "parts from"
        yield f"scikit-learn's Perceptron {verb} the exact run."
        if self.damped_intercept:
            yield "The input is sparse, so the intercept takes steps 1/100 the size, in both."
        for run in self.runs:
            rival = "the other" if len(self.runs) == 1 else "the rest"
            yield f"Class {run.label!r} against {rival}:"
            yield from (f"  {line}" for line in _account(run))


def check_perceptron(
    estimator: Any, X: Any, y: Any, *, sample_weight: Any = None, time_limit: float | None = None
) -> PerceptronCheck:
    """Fit a copy of the estimator, replay the fit exactly, and compare each decision.

    A setting that is not modelled raises InputError, and a fit that the model does not reproduce
    bit for bit raises NotDecided. `time_limit` applies to deciding whether a separator exists.
    """
    from exactbound.crosscheck.exact_data import ExactData
    from exactbound.crosscheck.exact_fit import replay
    from exactbound.crosscheck.library import Task, confirmed, train
    from exactbound.support.compiled import announcing

    Budget.of(time_limit)  # refuse a bad limit before any work
    training = train(estimator, X, y, sample_weight)
    fitted, runs = training.fitted, []
    with announcing():
        endings = confirmed(training)
        decimal, binary = ExactData(training, "decimal"), ExactData(training, "binary")
        for number, ending in enumerate(endings):
            task = Task(training, number)
            w, intercept = fitted.coef_[number], float(fitted.intercept_[number])
            mistakes = decimal.mistakes(task, w, intercept)
            budget = Budget.of(time_limit).share(1 / len(endings))
            runs.append(
                ClassCheck(
                    fitted.classes_.tolist()[task.positive],
                    tuple(w.tolist()),
                    intercept,
                    *ending,
                    mistakes,
                    not mistakes or _separable(task, decimal, budget),
                    replay(task, decimal),
                    replay(task, binary),
                )
            )
    return PerceptronCheck(tuple(runs), 0 < training.decay < 1)


def _separable(task: "Task", reading: "ExactData", budget: Budget) -> bool | None:
    try:
        system = reading.system(task)
    except InputError:  # sparse data can be past the size limits of a system
        return None
    return decide(system, budget).feasible


def _account(run: ClassCheck) -> Iterator[str]:
    reason = "for lack of progress" if run.stalled else "at max_iter"
    yield f"The library stopped {reason}, after epoch {run.epochs:,}."
    yield f"  It ends at {_weights(list(map(repr, run.coefficients)), repr(run.intercept))}."
    wrong = f"That gets {run.mistakes:,} row{'s' * (run.mistakes != 1)} wrong"
    yield (
        "  "
        + {
            True: f"{wrong}, yet a separator exists."
            if run.mistakes
            else "That separates the data.",
            False: f"{wrong}, and no separator exists.",
            None: f"{wrong}; whether a separator exists is not decided.",
        }[run.separable]
    )
    for name, exact in (("decimals", run.decimal), ("binary fractions", run.binary)):
        yield f"With the numbers read as {name}, {_comparison(exact, run.epochs)}"
        if exact.parting:
            yield from (f"  {line}" for line in _margins(exact))
            ending = _weights(list(map(shown, exact.coefficients)), shown(exact.intercept))
            yield f"  The exact run ends at {ending}, after epoch {exact.epochs:,}."


def _comparison(exact: "ExactFit", library_epochs: int) -> str:
    parting = exact.parting
    if parting is None:
        return "every decision agrees."
    if parting.row is not None:
        return f"the runs part in epoch {parting.epoch:,} at row {parting.row} (from 0)."
    stopper = "the library" if parting.epoch == library_epochs else "the exact run"
    return f"only {stopper} stops after epoch {parting.epoch:,}."


def _margins(exact: "ExactFit") -> Iterator[str]:
    parting = exact.parting
    if parting and parting.exact_margin is not None:
        actions = ["updates", "passes"]
        ours, theirs = actions if parting.exact_margin <= 0 else reversed(actions)
        yield f"The library's margin is {parting.library_margin!r}, so it {theirs}."
        yield f"The exact margin is {shown(parting.exact_margin)}, so the exact run {ours}."


def _weights(coefficients: list[str], intercept: str) -> str:
    cut = ["…"] * (len(coefficients) > SHOWN_WEIGHTS)
    return f"({', '.join(coefficients[:SHOWN_WEIGHTS] + cut)}; {intercept})"
