"""An estimator's exact run, as constant steps on a system of inequalities.

At point x with label y = ±1 and weight c > 0, the library updates if y(w·x + b) ≤ θ, where θ is
0 for the perceptron's loss and 1 for the hinge. It then adds ηcy·x to w and ηcy·β² to b. Here β
is 1 for dense input, 1/10 for sparse input, and 0 if no intercept is fitted.

If β > 0, put z = (w, b/β) and a = cy(x, β). The test is a·z ≤ cθ and the update adds ηa to z.
If β = 0, b stays as it began. Put z = w and a = cy·x, and the test is a·z ≤ c(θ − yb).

So the fit makes steps of size η on the violated rows of a strict system, and each epoch visits
every row once. As β ≤ 1, a bound on |z| is a bound on |(w, b)| too, where b is fitted.
"""

from typing import TYPE_CHECKING, Any

from exactbound.errors import InputError, quoted
from exactbound.estimators.settings import Estimator, classifier_of, features
from exactbound.exact.numbers import Floats
from exactbound.exact.rounding import brief
from exactbound.origin import THE_REST, Origin
from exactbound.steps import StepModel
from exactbound.support.arrays import Labels, Matrix, Numbers
from exactbound.support.text import counted
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.estimators.exact_data import ExactData
    from exactbound.estimators.training import BinaryTask


def estimator_systems(
    estimator: Estimator,
    X: Matrix,
    y: Labels,
    *,
    sample_weight: Numbers | None = None,
    coef_init: Matrix | Numbers | None = None,
    intercept_init: Numbers | float | None = None,
    floats: Floats = "binary",
) -> list[tuple[System, StepModel]]:
    """The run of `estimator.fit(X, y, …)` in exact arithmetic: one for each row of `coef_`."""
    classifier = classifier_of(estimator)
    from exactbound.estimators.exact_data import ExactData
    from exactbound.estimators.training import Call, Training, refusals

    if floats not in ("binary", "decimal"):
        raise InputError(f"floats must be 'binary' or 'decimal', not {quoted(floats)}")
    if not type(classifier).fit.__module__.startswith("sklearn."):
        raise InputError(f"{type(classifier).__name__} has a fit of its own, with unknown steps")
    if classifier.warm_start and hasattr(classifier, "coef_"):
        coef_init = classifier.coef_ if coef_init is None else coef_init
        intercept_init = classifier.intercept_ if intercept_init is None else intercept_init
    with refusals():
        if not 0 < classifier.eta0 < float("inf"):
            raise ValueError("eta0 must be positive and finite")
        X = features(estimator, X, y)
    training = Training.of(classifier, [Call(X, y, sample_weight)], None, coef_init, intercept_init)
    data = ExactData(training, floats)
    systems = [_system(task, data, getattr(X, "columns", None)) for task in training.tasks]
    return [(system, StepModel.of(system, step="constant")) for system in systems]


def _system(task: "BinaryTask", data: "ExactData", names: Any) -> System:
    training, bias = task.training, task.training.bias
    numbers = task.active.nonzero()[0].tolist()
    weights, signs = data.weights(task)[numbers].tolist(), task.signs[numbers].tolist()
    if not numbers:
        raise InputError("every row has a weight of 0")
    if min(weights) < 0:
        raise InputError("a negative weight steps away from its row, which no bound covers")
    *start, intercept = data.initial(task)
    fixed = 0 if bias else intercept
    columns = [f"x{j}" for j in range(1, len(start) + 1)] if names is None else list(names)
    if bias:
        start.append(intercept / bias)
        columns.append("intercept" if bias == 1 else f"{1 / bias}·intercept")
    classes = training.classes.tolist()
    rivals = str(classes[0]) if task.two_classes else THE_REST
    return System.from_scaled(
        *data.rows(numbers, [c * sign for c, sign in zip(weights, signs)], bias),
        [c * (training.threshold - sign * fixed) for c, sign in zip(weights, signs)],
        row_names=[f"row {number + 1}" for number in numbers],
        column_names=columns,
        start=start,
        step_bound=data.rate,
        notes=_notes(task, data, any(weight != 1 for weight in weights)),
        origin=Origin(
            classes=(rivals, str(classes[task.positive])),
            labels=tuple(int(sign > 0) for sign in signs),
            bias=bias,
        ),
    )


def _notes(task: "BinaryTask", data: "ExactData", weighted: bool) -> list[str]:
    training, classifier = task.training, task.training.classifier
    rivals = "the other" if task.two_classes else THE_REST
    notes = [
        f"the exact run of {type(classifier).__name__} with eta0 = {float(classifier.eta0)!r}",
        f"class {training.classes[task.positive]} against {rivals}",
    ]
    if training.threshold:
        notes.append("the hinge loss updates while the margin is at most 1")
    if weighted:
        notes.append("each row, and so its score, is multiplied by its weight")
    if idle := int((~task.active).sum()):
        notes.append(f"{counted(idle, 'row')} of weight 0 left out")
    if 0 < training.bias < 1:
        notes.append(
            f"on sparse input the intercept takes steps {brief(training.decay)} the size, so the "
            f"last weight is {1 / training.bias} times the intercept"
        )
    if classifier.warm_start and hasattr(classifier, "coef_"):
        notes.append("under warm_start this is the next fit, which goes on from the last")
    if data.floats == "decimal":
        notes.append("floats are read as decimals")
    return notes
