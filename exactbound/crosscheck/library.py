"""A model of scikit-learn's training loop in its own floating point, confirmed against each fit."""

import warnings
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from exactbound.crosscheck import kernels
from exactbound.errors import InputError, NotDecided, import_extra
from exactbound.estimators.training import BinaryTask, Call, Places, Reals, Training, refusals

_SEEDS = 2**31 - 1


class Patience:
    """The stopping rule: too many epochs in a row whose loss gains too little on the best."""

    def __init__(self, tolerance: Any, limit: int) -> None:
        self.tolerance, self.limit = tolerance, limit
        self.best: tuple[Any, Any] | None = None
        self.idle = 0

    def exhausted(self, lower: Any, upper: Any) -> bool | None:
        """Whether to stop after a loss between these; None if that is too little to go on."""
        if self.tolerance is None:
            return False
        if self.best is None:
            self.best = lower, upper
            return False
        best_lower, best_upper = self.best
        if lower > best_upper - self.tolerance:
            self.idle += 1
        elif upper <= best_lower - self.tolerance:
            self.idle = 0
        else:
            return None
        self.best = min(best_lower, lower), min(best_upper, upper)
        return self.idle >= self.limit


class Epoch(NamedTuple):
    """The margins in the order met, the state after them, and whether the stopping rule fired."""

    margins: Reals
    coefficients: Reals
    intercept: float
    stalled: bool


@dataclass(frozen=True)
class LibraryFit:
    """A copy of the classifier, fitted by the library. `seeds` has a list for each call."""

    training: Training
    fitted: Any
    partial: bool
    seeds: list[list[int]]

    @classmethod
    def of(cls, training: Training, calls: Sequence[Call], partial: bool) -> "LibraryFit":
        classifier = training.classifier
        if classifier.shuffle and classifier.random_state is None:
            raise InputError("a shuffle with random_state=None cannot be replayed; give it a seed")
        draws = 2 if len(training.classes) == 2 else len(training.classes)
        random_state = _state_before(classifier, draws * len(calls))
        fitted = _fit_copy(training, calls, partial, deepcopy(random_state))
        _check_same_fit(classifier, fitted)
        seeds = [_seeds(random_state, len(training.classes)) for _ in calls]
        return cls(training, fitted, partial, seeds)

    @property
    def most_epochs(self) -> int:
        return len(self.seeds) if self.partial else int(self.fitted.max_iter)

    @property
    def tolerance(self) -> float | None:
        """Each call of `partial_fit` is one epoch, so no rule stops it."""
        return None if self.partial or self.fitted.tol is None else float(self.fitted.tol)

    def orders(self, task: BinaryTask) -> Iterator[Places]:
        """Each epoch's order. Within a call the library applies one permutation again and again."""
        for rows, seeds in zip(self.training.calls, self.seeds):
            order, shuffle = np.arange(rows.start, rows.stop), np.arange(len(rows))
            if self.fitted.shuffle:
                shuffle = kernels.permutation(len(rows), seeds[task.number])
            for _ in range(1 if self.partial else self.most_epochs):
                order = order[shuffle]
                yield order

    def epochs(self, task: BinaryTask) -> Iterator[Epoch]:
        training, fitted = self.training, self.fitted
        w, intercept = task.initial[:-1], float(task.initial[-1])
        weights = task.by_class(training.class_weights).astype(w.dtype) * training.sample_weights
        steps = float(fitted.eta0) * weights.astype(float)
        loop = kernels.Loop.of(task, training.points, steps)
        patience = Patience(self.tolerance, fitted.n_iter_no_change)
        for order in self.orders(task):
            margins, loss, intercept = kernels.library_epoch(loop, order, w, intercept)
            stalled = bool(patience.exhausted(loss / len(order), loss / len(order)))
            stored = float(fitted.intercept_.dtype.type(intercept))
            intercept = stored if self.partial else intercept
            yield Epoch(margins, w, stored, stalled)
            if stalled:
                return

    def confirmed(self) -> list[tuple[int, bool]]:
        """Each task's number of epochs and whether it stalled, if the model gives this fit."""
        endings, same = [], True
        for task in self.training.tasks:
            for count, last in enumerate(self.epochs(task), 1):  # noqa: B007
                pass
            same &= np.array_equal(last.coefficients, self.fitted.coef_[task.number])
            same &= last.intercept == self.fitted.intercept_[task.number]
            endings.append((count, last.stalled))
        if not same or (not self.partial and max(endings)[0] != self.fitted.n_iter_):
            version = import_extra("sklearn", "sklearn").__version__
            raise NotDecided(
                f"the model of the training loop does not reproduce this fit by scikit-learn "
                f"{version} bit for bit, so its decisions cannot be checked; the model is of 1.9"
            )
        return endings


def _fit_copy(training: Training, calls: Sequence[Call], partial: bool, random_state: Any) -> Any:
    from sklearn.base import clone
    from sklearn.exceptions import ConvergenceWarning

    fitted = clone(training.classifier).set_params(verbose=0, random_state=random_state)
    with refusals(), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for X, y, weights in calls:
            if partial:
                fitted.partial_fit(X, y, classes=training.classes, sample_weight=weights)
            else:
                fitted.fit(X, y, sample_weight=weights, **_initial_keywords(training))
    return fitted


def _initial_keywords(training: Training) -> dict[str, Reals]:
    initial = training.initial
    if not initial.any():
        return {}
    # Copies, since the library trains in the arrays that it is given.
    return {"coef_init": initial[:, :-1].copy(), "intercept_init": initial[:, -1].copy()}


def _check_same_fit(classifier: Any, fitted: Any) -> None:
    if not hasattr(classifier, "coef_"):
        return
    given = classifier.coef_.toarray() if hasattr(classifier.coef_, "toarray") else classifier.coef_
    same_intercept = np.array_equal(classifier.intercept_, fitted.intercept_)
    if same_intercept and np.array_equal(given, fitted.coef_):
        return
    advice = "pass the data, weights and coef_init that it was fitted with"
    if classifier.warm_start:
        advice = "under warm_start, pass the weights that its last fit began from as coef_init"
    elif classifier.shuffle and isinstance(classifier.random_state, np.random.RandomState):
        advice += ", and draw nothing from its RandomState between the fit and the check"
    raise InputError(
        f"the estimator's coefficients are not those of one fresh fit to this data; {advice}; "
        "or pass an unfitted estimator"
    )


def _state_before(classifier: Any, draws: int) -> Any:
    """The `random_state` that a fit begins with. One that is over has used up some draws.

    The Mersenne Twister deals from a block of words, so its place in the block can be set back.
    `_check_same_fit` confirms the result.
    """
    random_state = deepcopy(classifier.random_state)
    used = hasattr(classifier, "coef_") and classifier.shuffle
    if used and isinstance(random_state, np.random.RandomState):
        state: Any = random_state.get_state(legacy=False)
        if state["state"].get("pos", 0) < draws or state["bit_generator"] != "MT19937":
            raise InputError(
                "the estimator's RandomState has moved on, and cannot be set back to before its "
                "fit; pass an unfitted estimator"
            )
        state["state"]["pos"] -= draws
        random_state.set_state(state)
    return random_state


def _seeds(random_state: Any, classes: int) -> list[int]:
    """The shuffle's seed for each task of one call: the second draw of its generator."""
    source = random_state
    if not isinstance(source, np.random.RandomState):
        source = np.random.RandomState(random_state or 0)
    generators = [source]
    if classes > 2:
        generators = list(map(np.random.RandomState, source.randint(_SEEDS, size=classes)))
    return [int((each.randint(1, _SEEDS), each.randint(_SEEDS))[1]) for each in generators]
