"""Which of scikit-learn's estimators make constant steps on violated rows, and on what data."""

from typing import Any, Protocol

from exactbound.errors import InputError, import_extra

# A row is violated when y(w·x + b) is at most this.
THRESHOLDS = {"perceptron": 0, "hinge": 1}


class Estimator(Protocol):
    """A `Perceptron`, an `SGDClassifier`, or a `Pipeline` that ends in either."""

    def get_params(self, deep: bool = ...) -> dict[str, Any]: ...


def is_estimator(value: object) -> bool:
    return hasattr(value, "get_params") and hasattr(value, "fit")


def classifier_of(estimator: Estimator) -> Any:
    """The classifier at the end, if its steps are constant. Otherwise say why they are not."""
    models = import_extra("sklearn.linear_model", "sklearn")
    classifier: Any = estimator
    while _is_pipeline(classifier):
        classifier = classifier.steps[-1][1]
    if not isinstance(classifier, models.Perceptron | models.SGDClassifier):
        raise InputError(
            "expected a scikit-learn Perceptron or SGDClassifier, or a Pipeline that ends in one, "
            f"not {type(classifier).__name__}"
        )
    if classifier.loss not in THRESHOLDS:
        raise InputError(
            f"under loss={classifier.loss!r} the size of a step depends on the margin; "
            "use 'perceptron' or 'hinge'"
        )
    if classifier.learning_rate != "constant":
        raise InputError(
            f"learning_rate={classifier.learning_rate!r} changes the size of the steps; "
            "use learning_rate='constant'"
        )
    if classifier.penalty is not None and classifier.alpha != 0:
        raise InputError("a penalty shrinks the weights at every visit; use penalty=None")
    if classifier.average:
        raise InputError("averaging reports a mean of the iterates, not one; use average=False")
    if classifier.early_stopping:
        raise InputError("early_stopping holds some rows out of the run; set it to False")
    return classifier


def features(estimator: Any, X: Any, y: Any) -> Any:
    """What the earlier steps of a pipeline, fitted afresh, hand to its classifier."""
    from sklearn.base import clone

    while _is_pipeline(estimator):
        if len(estimator) > 1:
            X, again = (clone(estimator[:-1]).fit_transform(X, y) for _ in range(2))
            if not _same(X, again):
                raise InputError(
                    "the pipeline's earlier steps give other features at each fit; "
                    "give each random step a random_state"
                )
        estimator = estimator[-1]
    return X


def _is_pipeline(estimator: object) -> bool:
    return isinstance(estimator, import_extra("sklearn.pipeline", "sklearn").Pipeline)


def _same(first: Any, second: Any) -> bool:
    from scipy.sparse import csr_array
    from sklearn.utils import check_array

    first, second = (csr_array(check_array(X, accept_sparse="csr")) for X in (first, second))
    return bool(first.shape == second.shape and not (first != second).nnz)
