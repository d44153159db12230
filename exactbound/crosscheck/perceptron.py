"""Checking a fit by scikit-learn against the same algorithm in exact arithmetic."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from exactbound.errors import InputError
from exactbound.estimators.settings import Estimator, classifier_of, features
from exactbound.support.answers import Answer
from exactbound.support.arrays import Labels, Matrix, Numbers
from exactbound.support.keywords import public

if TYPE_CHECKING:
    from exactbound.crosscheck.exact_fit import ExactFit
    from exactbound.crosscheck.library import LibraryFit
    from exactbound.estimators.training import Call

Batch = tuple[Matrix, Labels] | tuple[Matrix, Labels, Numbers | None]


@dataclass(frozen=True)
class ClassCheck:
    """The run for the class `label`: what the library did, and the two exact runs.

    `stalled` tells whether the library stopped for lack of progress. `mistakes` counts the rows
    of nonzero weight that its own scores put on the wrong side; as in `predict`, 0 is negative.
    """

    label: object
    coefficients: tuple[float, ...]
    intercept: float
    epochs: int
    stalled: bool
    mistakes: int
    decimal: "ExactFit"
    binary: "ExactFit"
    _separable: Callable[[], bool | None] = field(repr=False, compare=False)

    @cached_property
    def separable(self) -> bool | None:
        """Whether some weights make no mistake, on the data as decimals; None if not decided."""
        return self._separable()


@dataclass(frozen=True, repr=False)
class PerceptronCheck(Answer):
    """One run for two classes; for more, one for each class against the rest.

    On sparse input the library runs another algorithm, with a `damped_intercept`. `mistakes`
    counts the rows of nonzero weight that `predict` gets wrong.
    """

    runs: tuple[ClassCheck, ...]
    damped_intercept: bool
    mistakes: int
    library: "LibraryFit" = field(compare=False)

    @property
    def agrees(self) -> bool:
        """Whether every decision is the exact one, under both readings of the data."""
        return not any(run.decimal.parting or run.binary.parting for run in self.runs)

    @property
    def answer(self) -> bool:
        return self.agrees

    def lines(self) -> Iterator[str]:
        from exactbound.crosscheck.account import account

        return account(self)


@public
def check_perceptron(
    estimator: Estimator,
    X: Matrix | None = None,
    y: Labels | None = None,
    *,
    sample_weight: Numbers | None = None,
    coef_init: Matrix | Numbers | None = None,
    intercept_init: Numbers | float | None = None,
    partial_fit: Iterable[Batch] | None = None,
    classes: Labels | None = None,
    time_limit: float | None = None,
) -> PerceptronCheck:
    """Fit a copy of the estimator, replay the fit exactly, and compare each decision.

    The estimator is scikit-learn's `Perceptron`; its `SGDClassifier` with the perceptron or hinge
    loss, a constant rate and no penalty; or a `Pipeline` that ends in either. Any other raises
    InputError, and a fit that the model does not reproduce bit for bit raises NotDecided.

    estimator, X, y: the classifier, and the points and labels to fit it on
    sample_weight, coef_init, intercept_init: as for the classifier's `fit`
    partial_fit: in place of X and y, the (X, y) or (X, y, sample_weight) of each call in turn
    classes: as for `partial_fit`; by default, the labels that occur
    time_limit: seconds for the check, and as many for deciding whether a separator exists
    """
    classifier = classifier_of(estimator)
    from exactbound.crosscheck.library import LibraryFit
    from exactbound.estimators.training import Call, Training, refusals
    from exactbound.support.compiled import announcing

    if partial_fit is not None:
        if any(given is not None for given in (X, y, sample_weight, coef_init, intercept_init)):
            raise InputError("partial_fit lists all the data and starts at 0; give nothing else")
        if classifier is not estimator:
            raise InputError("a Pipeline has no partial_fit; pass its classifier and its features")
        calls = _calls(partial_fit)
    elif X is None or y is None or classes is not None:
        raise InputError("give X and y for one fit, or partial_fit and perhaps classes")
    else:
        with refusals():
            calls = [Call(features(estimator, X, y), y, sample_weight)]
    training = Training.of(classifier, calls, classes, coef_init, intercept_init)
    library = LibraryFit.of(training, calls, partial=partial_fit is not None)
    with announcing():
        return _checked(library, calls, time_limit)


def _calls(batches: Iterable[Any]) -> list["Call"]:
    from exactbound.estimators.training import Call

    calls = []
    for number, batch in enumerate(batches, 1):
        if not isinstance(batch, tuple | list) or len(batch) not in (2, 3):
            raise InputError(f"call {number} of partial_fit is not (X, y) or (X, y, sample_weight)")
        calls.append(Call(*batch))
    if not calls:
        raise InputError("partial_fit lists no call")
    return calls


def _checked(
    library: "LibraryFit", calls: Sequence["Call"], time_limit: float | None
) -> PerceptronCheck:
    import numpy as np

    from exactbound.crosscheck.exact_fit import exact_fit
    from exactbound.crosscheck.separation import separable
    from exactbound.estimators.exact_data import ExactData

    training, fitted = library.training, library.fitted
    endings = library.confirmed()
    decimal, binary = ExactData(training, "decimal"), ExactData(training, "binary")
    distinct = dict(zip(training.calls, calls)).values()
    scores = np.concatenate([fitted.decision_function(call.X) for call in distinct])
    scores = scores.reshape(len(scores), -1)
    runs = []
    for task, (epochs, stalled) in zip(training.tasks, endings):
        weights = np.append(fitted.coef_[task.number], fitted.intercept_[task.number])
        wrong = (scores[:, task.number] > 0) != (task.signs > 0)
        runs.append(
            ClassCheck(
                label=training.classes.tolist()[task.positive],
                coefficients=tuple(weights[:-1].tolist()),
                intercept=float(weights[-1]),
                epochs=epochs,
                stalled=stalled,
                mistakes=int((wrong & task.active).sum()),
                decimal=exact_fit(library, task, decimal),
                binary=exact_fit(library, task, binary),
                _separable=partial(separable, task, decimal, weights.astype(float), time_limit),
            )
        )
    mistakes = runs[0].mistakes
    if len(runs) > 1:
        active = (training.sample_weights != 0) & (training.class_weights[training.labels] != 0)
        mistakes = int(((scores.argmax(axis=1) != training.labels) & active).sum())
    return PerceptronCheck(tuple(runs), 0 < training.decay < 1, mistakes, library)
