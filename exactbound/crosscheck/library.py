"""A model of scikit-learn's Perceptron in its own floating point, confirmed against each fit."""

import warnings
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from exactbound.crosscheck import kernels
from exactbound.crosscheck.kernels import Places, Reals
from exactbound.errors import InputError, NotDecided, import_extra

SPARSE_DECAY = 0.01
_SEEDS = 2**31 - 1


@dataclass(frozen=True)
class Training:
    """The data as the library holds it, and its own fit to them."""

    fitted: Any
    rows: tuple[Places, Places, Reals]
    classes: Places
    sample_weights: Reals
    class_weights: Reals
    decay: float
    seeds: list[int]


@dataclass(frozen=True)
class Task:
    """One class against the other, or against the rest: row `number` of `coef_`."""

    training: Training
    number: int

    @property
    def alone(self) -> bool:
        return len(self.training.seeds) == 1

    @property
    def positive(self) -> int:
        return 1 if self.alone else self.number

    @property
    def signs(self) -> Reals:
        return np.where(self.training.classes == self.positive, 1.0, -1.0)

    @property
    def weighted(self) -> kernels.Flags:
        """The rows to which a class weight applies: "the rest" has none."""
        return np.asarray((self.signs > 0) | self.alone)

    def orders(self) -> Iterator[Places]:
        """Each epoch's order. The library applies one permutation again and again."""
        fitted, order = self.training.fitted, np.arange(len(self.training.classes))
        seed = self.training.seeds[self.number]
        shuffle = kernels.permutation(len(order), seed) if fitted.shuffle else order
        for _ in range(fitted.max_iter):
            yield (order := order[shuffle])


class Patience:
    """The stopping rule, in floats or in rationals: too many epochs with too little progress."""

    def __init__(self, tolerance: Any, limit: int) -> None:
        self.tolerance, self.limit = tolerance, limit
        self.best: Any = None
        self.idle = 0

    def exhausted(self, loss: Any) -> bool:
        if self.tolerance is None:
            return False
        self.idle = (
            self.idle + 1 if self.best is not None and loss > self.best - self.tolerance else 0
        )
        self.best = loss if self.best is None else min(self.best, loss)
        return self.idle >= self.limit


class Epoch(NamedTuple):
    """The margins in the order met, the state after them, and whether the stopping rule fired."""

    margins: Reals
    coefficients: Reals
    intercept: float
    stalled: bool


def epochs(task: Task) -> Iterator[Epoch]:
    training, fitted, signs = task.training, task.training.fitted, task.signs
    dtype = training.rows[2].dtype
    by_class = np.where(task.weighted, training.class_weights[training.classes], 1).astype(dtype)
    steps = float(fitted.eta0) * (by_class * training.sample_weights).astype(float)
    w, intercept = np.zeros(fitted.n_features_in_, dtype), 0.0
    patience = Patience(None if fitted.tol is None else float(fitted.tol), fitted.n_iter_no_change)
    for order in task.orders():
        margins, loss, intercept = kernels.library_epoch(
            training.rows, order, signs, steps, w, intercept, training.decay
        )
        stalled = patience.exhausted(loss / len(order))
        yield Epoch(margins, w, intercept, stalled)
        if stalled:
            return


def confirmed(training: Training) -> list[tuple[int, bool]]:
    """Each task's number of epochs and whether it stalled, if the model gives the library's fit."""
    fitted, endings, same = training.fitted, [], True
    for number in range(len(training.seeds)):
        for count, last in enumerate(epochs(Task(training, number)), 1):  # noqa: B007
            pass
        intercept = fitted.intercept_.dtype.type(last.intercept)
        same &= last.coefficients.tobytes() == fitted.coef_[number].tobytes()
        same &= intercept.tobytes() == fitted.intercept_[number].tobytes()
        endings.append((count, last.stalled))
    if not same or max(endings)[0] != fitted.n_iter_:
        version = import_extra("sklearn", "sklearn").__version__
        raise NotDecided(
            f"the model of Perceptron does not reproduce this fit by scikit-learn {version} bit "
            "for bit, so its decisions cannot be checked; the model is of version 1.9"
        )
    return endings


def train(estimator: Any, X: Any, y: Any, sample_weight: Any) -> Training:
    """Fit a copy of the estimator, and gather what its training loop is given."""
    _check_settings(estimator)
    from scipy.sparse import csr_array, issparse
    from sklearn.utils import check_array, column_or_1d, compute_class_weight

    fitted = _fit_copy(estimator, X, y, sample_weight)
    X = check_array(X, accept_sparse="csr", dtype=[np.float64, np.float32])
    y, matrix = column_or_1d(y), csr_array(X)
    weights = np.asarray(1 if sample_weight is None else sample_weight, dtype=X.dtype)
    return Training(
        fitted,
        (matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data.copy()),
        np.searchsorted(fitted.classes_, y),
        np.broadcast_to(weights, len(y)),
        compute_class_weight(fitted.class_weight, classes=fitted.classes_, y=y),
        (SPARSE_DECAY if issparse(X) else 1.0) * bool(fitted.fit_intercept),
        _seeds(deepcopy(estimator.random_state), len(fitted.classes_)),
    )


def _check_settings(estimator: Any) -> None:
    if not isinstance(estimator, import_extra("sklearn.linear_model", "sklearn").Perceptron):
        raise InputError(f"expected a scikit-learn Perceptron, not {type(estimator).__name__}")
    if estimator.penalty is not None:
        raise InputError("a penalty shrinks the weights, which is not modelled; use penalty=None")
    if estimator.early_stopping:
        raise InputError("early_stopping is not modelled")
    if estimator.shuffle and estimator.random_state is None:
        raise InputError("a shuffle with random_state=None cannot be replayed; give it a seed")


def _fit_copy(estimator: Any, X: Any, y: Any, sample_weight: Any) -> Any:
    from sklearn.base import clone
    from sklearn.exceptions import ConvergenceWarning

    try:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted = clone(estimator).set_params(verbose=0).fit(X, y, sample_weight=sample_weight)
    except (TypeError, ValueError) as error:
        raise InputError(f"scikit-learn refuses this fit: {error}") from None
    if hasattr(estimator, "coef_") and not (
        np.array_equal(estimator.coef_, fitted.coef_)
        and np.array_equal(estimator.intercept_, fitted.intercept_)
    ):
        raise InputError(
            "the estimator's coefficients are not those of one fresh fit to this data; "
            "pass the data and sample_weight that it was fitted to, or an unfitted estimator"
        )
    return fitted


def _seeds(random_state: Any, classes: int) -> list[int]:
    """The shuffle's seed for each task: the second draw of its generator."""
    source = random_state
    if not isinstance(source, np.random.RandomState):
        source = np.random.RandomState(random_state or 0)
    generators = [source]
    if classes > 2:
        generators = list(map(np.random.RandomState, source.randint(_SEEDS, size=classes)))
    return [int((each.randint(1, _SEEDS), each.randint(_SEEDS))[1]) for each in generators]
