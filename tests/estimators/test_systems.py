from random import Random

import numpy as np
import pandas as pd
import pytest
from gmpy2 import mpq
from scipy.sparse import csr_array
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from exactbound import InputError, certify, run
from exactbound.crosscheck import check_perceptron
from exactbound.estimators.systems import estimator_systems
from tests.crosscheck.test_perceptron import AND, sgd


def test_passes_over_the_system_are_the_estimators_exact_run():
    random = Random(0)
    for _ in range(60):
        classes, floats = random.choice([2, 3]), random.choice(["binary", "decimal"])
        X = np.array(random.choices([-0.3, 0, 0.1, 1, 2], k=14)).reshape(7, 2)
        X, y = random.choice([np.array, csr_array, np.float32])(X), np.arange(7) % classes
        starts = np.array(random.choices([0, 0.1, -2], k=9)).reshape(3, 3)[
            : 3 if classes > 2 else 1
        ]
        estimator = sgd(
            loss=random.choice(["perceptron", "hinge"]),
            eta0=random.choice([1, 0.1]),
            fit_intercept=random.random() < 0.7,
            class_weight=random.choice([None, "balanced", {0: 0.3, 1: 2}]),
            shuffle=False,
            tol=None,
            max_iter=4,
        )
        given = {
            "sample_weight": [1, *random.choices([0, 0.7, 1], k=6)],
            "coef_init": starts[:, :2],
            "intercept_init": starts[:, 2],
        }
        fits = check_perceptron(estimator, X, y, **given).runs
        systems = estimator_systems(estimator, X, y, floats=floats, **given)
        for fit, (system, model) in zip(fits, systems, strict=True):
            assert (model.kind, model.start) == ("constant", system.start)
            x = run(system, visits=list(range(1, len(system) + 1)) * 4).x
            exact = getattr(fit, floats)
            assert x[:2] == exact.coefficients
            assert not estimator.fit_intercept or x[2] * system.origin.bias == exact.intercept


def test_a_sparse_intercept_is_rescaled_and_named():
    ((system, _),) = estimator_systems(Perceptron(), csr_array(AND[0]), AND[1])
    assert system.A[-1] == (1, 1, mpq(1, 10))
    assert system.column_names[-1] == "10·intercept"


def test_a_pipeline_is_bounded_on_its_features():
    frame = pd.DataFrame(AND[0], columns=["p", "q"])
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), Perceptron())
    ((system, _),) = estimator_systems(pipeline, frame, AND[1])
    assert (system.A[0], system.column_names) == ((1, 1, -1), ("p", "q", "intercept"))


def test_a_warm_start_begins_at_the_last_fit():
    fitted = Perceptron(warm_start=True, shuffle=False).fit(*AND)
    assert estimator_systems(fitted, *AND)[0][1].start == (3, 2, -4)


class OwnFit(Perceptron):
    def fit(self, X, y):
        return super().fit(2 * X, y)


@pytest.mark.parametrize(
    ("estimator", "given", "cause"),
    [
        (Perceptron(), {"sample_weight": [1, 1, -1, 1]}, "negative weight"),
        (Perceptron(), {"sample_weight": [0] * 4}, "weight of 0"),
        (Perceptron(), {"sample_weight": [1]}, "one for each row"),
        (Perceptron(), {"coef_init": [1]}, "shape"),
        (Perceptron(eta0=-1), {}, "eta0"),
        (Perceptron(early_stopping=True), {}, "early_stopping"),
        (OwnFit(), {}, "fit of its own"),
    ],
)
def test_what_no_bound_covers_is_refused(estimator, given, cause):
    with pytest.raises(InputError, match=cause):
        estimator_systems(estimator, *AND, **given)


@pytest.mark.parametrize("layout", [np.array, csr_array])
def test_certify_bounds_the_librarys_own_fit(layout):
    generator = np.random.default_rng(0)
    X, y = layout(generator.integers(-4, 5, (30, 3)).astype(float)), np.arange(30) % 2
    estimator = sgd(loss="hinge", eta0=8, class_weight={0: 4, 1: 1}, tol=None, max_iter=50)
    bound = certify(estimator, X, y).bound
    estimator.fit(X, y)
    assert 100 < (estimator.coef_**2).sum() + estimator.intercept_[0] ** 2 < bound.norm_squared
