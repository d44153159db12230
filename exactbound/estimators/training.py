"""What scikit-learn's training loop is given, in the library's own floats."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.errors import InputError
from exactbound.estimators.settings import THRESHOLDS

Reals = NDArray[np.floating[Any]]
Places = NDArray[np.int64]

# On sparse input the intercept's steps are the square of this times as long.
SPARSE_BIAS = mpq(1, 10)


class Call(NamedTuple):
    """The data of one call of `fit` or `partial_fit`."""

    X: Any
    y: Any
    sample_weight: Any = None


class CompressedPoints(NamedTuple):
    """A matrix in compressed rows. Compiled code indexes fastest with unsigned integers."""

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    values: Reals

    @classmethod
    def of(cls, matrices: Sequence[Any]) -> "CompressedPoints":
        """The matrices one below the other. Dense ones keep their zeros."""
        from scipy.sparse import issparse, vstack

        if issparse(matrices[0]):
            matrix = vstack(matrices, format="csr")
            return cls(
                matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data
            )
        matrix = np.concatenate(matrices)
        count, width = matrix.shape
        starts = np.arange(count + 1, dtype=np.uint64) * width
        return cls(starts, np.tile(np.arange(width, dtype=np.uint32), count), matrix.ravel())


@dataclass(frozen=True)
class Training:
    """The points of all calls, one below the other. `calls` has the rows of each call in turn.

    `initial` has a row of starting weights for each task, with the intercept last.
    """

    classifier: Any
    points: CompressedPoints
    calls: list[range]
    classes: NDArray[Any]
    labels: Places
    sample_weights: Reals
    class_weights: Reals
    initial: Reals
    sparse: bool

    @classmethod
    def of(
        cls,
        classifier: Any,
        calls: Sequence[Call],
        classes: Any = None,
        coef_init: Any = None,
        intercept_init: Any = None,
    ) -> "Training":
        from scipy.sparse import issparse
        from sklearn.utils import compute_class_weight

        # A loop over the same batches holds each of them once.
        keys = [tuple(map(id, call)) for call in calls]
        distinct = dict(zip(keys, calls))
        with refusals():
            matrices, targets, weights = zip(*map(_validated, distinct.values()))
            if len({(issparse(X), X.dtype) for X in matrices}) > 1:
                raise InputError(
                    "calls that mix float32 with float64, or sparse with dense, cannot be replayed"
                )
            points = CompressedPoints.of(matrices)
            y = np.concatenate(targets)
            classes = np.unique(y if classes is None else classes)
            if len(classes) < 2:
                raise ValueError("there must be at least two classes")
            class_weights = compute_class_weight(classifier.class_weight, classes=classes, y=y)
            shape = 1 if len(classes) == 2 else len(classes), matrices[0].shape[1]
            initial = _initial(shape, points.values.dtype, coef_init, intercept_init)
        ends = [0, *accumulate(map(len, targets))]
        rows = dict(zip(distinct, map(range, ends, ends[1:])))
        return cls(
            classifier,
            points,
            [rows[key] for key in keys],
            classes,
            np.searchsorted(classes, y),
            np.concatenate(weights),
            class_weights,
            initial,
            issparse(matrices[0]),
        )

    @property
    def dimension(self) -> int:
        """The number of features."""
        return int(self.initial.shape[1]) - 1

    @property
    def threshold(self) -> int:
        return THRESHOLDS[self.classifier.loss]

    @property
    def bias(self) -> mpq:
        """The constant feature whose weight, times it, moves as the intercept does."""
        if not self.classifier.fit_intercept:
            return mpq(0)
        return SPARSE_BIAS if self.sparse else mpq(1)

    @property
    def decay(self) -> mpq:
        """The intercept's step, as a fraction of the others'."""
        return self.bias**2

    @property
    def tasks(self) -> list["BinaryTask"]:
        return [BinaryTask(self, number) for number in range(len(self.initial))]


@dataclass(frozen=True)
class BinaryTask:
    """One class against the other, or against the rest: row `number` of `coef_`."""

    training: Training
    number: int

    @property
    def two_classes(self) -> bool:
        return len(self.training.classes) == 2

    @property
    def positive(self) -> int:
        return 1 if self.two_classes else self.number

    @property
    def initial(self) -> Reals:
        return np.array(self.training.initial[self.number])

    @cached_property
    def signs(self) -> Places:
        return np.where(self.training.labels == self.positive, 1, -1)

    def by_class(self, weights: NDArray[Any]) -> NDArray[Any]:
        """Each row's class weight, given those of the classes. "The rest" has a weight of 1."""
        weighted = (self.signs > 0) | self.two_classes
        return np.where(weighted, weights[self.training.labels], 1)

    @cached_property
    def active(self) -> NDArray[np.bool_]:
        """The rows whose weight is not 0. The others take no part in the fit."""
        by_class = self.by_class(self.training.class_weights)
        return np.asarray((by_class != 0) & (self.training.sample_weights != 0))


@contextmanager
def refusals() -> Iterator[None]:
    """Report the library's complaints about its input as bad input."""
    try:
        yield
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"scikit-learn refuses this fit: {error}") from None


def _validated(call: Call) -> tuple[Any, NDArray[Any], Reals]:
    from sklearn.utils import check_X_y
    from sklearn.utils.multiclass import check_classification_targets

    X, y = check_X_y(call.X, call.y, accept_sparse="csr", dtype=[np.float64, np.float32])
    check_classification_targets(y)
    weights = np.asarray(1 if call.sample_weight is None else call.sample_weight, dtype=X.dtype)
    if weights.shape not in ((), y.shape) or not np.isfinite(weights).all():
        raise InputError(f"sample_weight must be {len(y):,} finite numbers, one for each row")
    return X, y, np.broadcast_to(weights, y.shape)


def _initial(shape: tuple[int, int], dtype: Any, coef_init: Any, intercept_init: Any) -> Reals:
    tasks, dimension = shape
    initial = np.zeros((tasks, dimension + 1), dtype)
    if coef_init is not None:
        if np.size(coef_init) != tasks * dimension or (tasks > 1 and np.shape(coef_init) != shape):
            raise InputError(f"coef_init must have the shape {shape}")
        initial[:, :-1] = np.reshape(coef_init, shape)
    if intercept_init is not None:
        if np.size(intercept_init) != tasks:
            raise InputError(f"intercept_init must have the shape ({tasks},)")
        initial[:, -1] = np.ravel(intercept_init)
    if not np.isfinite(initial).all():
        raise InputError("coef_init and intercept_init must be finite")
    return initial
