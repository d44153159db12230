from fractions import Fraction
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq
from scipy.sparse import csr_array
from sklearn.datasets import load_iris
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression, Perceptron, SGDClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from exactbound import InputError, NotDecided
from exactbound.crosscheck import check_perceptron

AND = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 0, 0, 1]


def sgd(**settings):
    plain = {"loss": "perceptron", "penalty": None, "learning_rate": "constant", "random_state": 0}
    return SGDClassifier(**plain | settings)


def literal_run(number, estimator, X, y, weights, decay, orders, positive, start):
    """The algorithm in one kind of number: each (epoch, row, margin), the weights, the epochs."""
    (*w, b), visits, best, idle = map(number, start), [], None, 0
    threshold = int(estimator.loss == "hinge")
    for epoch, order in enumerate(orders, 1):
        loss = 0
        for i in order:
            x, sign = list(map(number, X[i])), 1 if y[i] == positive else -1
            total = number(0)
            for weight, entry in zip(w, x):
                total += weight * entry
            visits.append((epoch, i, margin := (total + b) * sign))
            if margin <= threshold:
                step = sign * number(estimator.eta0) * number(weights[i])
                w = [weight + step * entry for weight, entry in zip(w, x)]
                b, loss = b + step * number(decay), loss + (threshold - margin)
        if estimator.tol is not None:
            loss /= number(len(X))
            idle = idle + 1 if best is not None and loss > best - number(estimator.tol) else 0
            best = loss if best is None else min(best, loss)
            if idle == estimator.n_iter_no_change:
                break
    return visits, (*w, b), epoch


def test_the_known_parting_on_iris():
    X, y = load_iris(return_X_y=True)
    check = check_perceptron(Perceptron(random_state=4, tol=None), X[50:], y[50:])
    (run,) = check.runs
    parting = run.decimal.parting
    assert (parting.epoch, 50 + parting.row, parting.exact_margin) == (2, 82, 0)
    assert f"{parting.library_margin:.1e}" == "4.3e-14"
    assert run.binary.parting.exact_margin < 0
    assert (run.stalled, run.separable, bool(check)) == (False, False, False)
    with pytest.raises(AssertionError, match="part in epoch 2 at row 32"):
        check.require()


def test_the_and_gate_dense_and_sparse():
    dense = check_perceptron(Perceptron(shuffle=False), *AND)
    sparse = check_perceptron(Perceptron(shuffle=False), csr_array(AND[0]), AND[1])
    dense.require()
    endings = [
        (*each.runs[0].decimal.coefficients, each.runs[0].decimal.intercept)
        for each in (dense, sparse)
    ]
    assert endings == [(3, 2, -4), (1, 1, mpq(-6, 100))]
    (run,) = sparse.runs
    assert (run.stalled, run.mistakes, run.separable) == (True, 2, True)
    assert "2 rows wrong, yet a separator exists" in str(sparse)


def test_replays_match_a_literal_loop():
    random, kinds = Random(1), set()
    for _ in range(120):
        k, classes = random.randint(4, 9), random.choice([2, 2, 3])
        unit = random.choice(["e-1", "e-1", "e0", "e-60"])
        X = np.array([[float(f"{random.randint(-3, 3)}{unit}") for _ in "ab"] for _ in range(k)])
        y, weights = np.arange(k) % classes, random.choices([1, 1, 1, 1, 0.5, 0], k=k)
        weights[0], threshold = 1, random.choice([0, 0, 1])
        starts = np.array(random.choices([0.0, 0.1, -2.0], k=9)).reshape(3, 3) * random.choice(
            [0, 1]
        )
        starts = starts[:1] if classes == 2 else starts
        sparse, intercept = random.random() < 0.3, random.random() < 0.7
        estimator = sgd(
            loss=["perceptron", "hinge"][threshold],
            max_iter=12,
            eta0=random.choice([1, 0.1]),
            tol=random.choice([None, 0, 1e-3]),
            n_iter_no_change=2,
            fit_intercept=intercept,
            random_state=random.randrange(99),
        )
        data = csr_array(X) if sparse else X
        initial = {"coef_init": starts[:, :2], "intercept_init": starts[:, 2]}
        check = check_perceptron(estimator, data, y, sample_weight=weights, **initial)
        for place, run in enumerate(check.runs):
            orders = list(check.library.orders(check.library.training.tasks[place]))
            given = (
                estimator,
                X,
                y,
                weights,
                Fraction(intercept, 100 if sparse else 1),
                orders,
                run.label,
            )
            given += (starts[place],)
            theirs, ending, epochs = literal_run(float, *given)
            assert (ending, epochs) == ((*run.coefficients, run.intercept), run.epochs)
            for number, exact in (
                (lambda x: Fraction(str(x)), run.decimal),
                (Fraction, run.binary),
            ):
                ours, ending, epochs = literal_run(number, *given)
                assert (ending, epochs) == ((*exact.coefficients, exact.intercept), exact.epochs)
                differences = [
                    (*visit[:2], other[2], visit[2])
                    for visit, other in zip(ours, theirs)
                    if (visit[2] <= threshold) != (other[2] <= threshold) and weights[visit[1]]
                ]
                if epochs != run.epochs:
                    differences.append((min(epochs, run.epochs), None, None, None))
                found = exact.parting and tuple(vars(exact.parting).values())
                assert found == (differences[0] if differences else None)
                kinds.add(found and found[1] is None)
                assert str(check).count("only the") >= bool(found and found[1] is None)
    assert kinds == {None, True, False}


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("layout", [np.asarray, np.asfortranarray, csr_array])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"a": 0.3, "b": 1.7}])
@pytest.mark.parametrize("labels", ["aab", "aabc"])
def test_the_model_reproduces_the_library(dtype, layout, class_weight, labels):
    generator = np.random.default_rng(1)
    X = (generator.normal(size=(40, 5)) * (generator.random((40, 5)) < 0.7)).astype(dtype)
    y, weights = np.resize(list(labels), 40), generator.random(40) + 0.5
    estimator = Perceptron(
        eta0=0.3, class_weight=class_weight, random_state=np.random.RandomState(3)
    )
    check = check_perceptron(estimator, layout(X), y, sample_weight=weights)
    estimator.fit(layout(X), y, sample_weight=weights)
    assert [list(run.coefficients) for run in check.runs] == estimator.coef_.tolist()
    assert check
    for run in check.runs:
        for exact in (run.decimal, run.binary):
            assert np.allclose(list(map(float, exact.coefficients)), run.coefficients, atol=1e-4)


def test_float32_data_reads_as_its_own_shortest_decimals():
    X = np.array([[0.1], [-0.3]], dtype=np.float32)
    (run,) = check_perceptron(Perceptron(shuffle=False, fit_intercept=False), X, [1, 0]).runs
    assert run.decimal.coefficients == (mpq(1, 10),)
    assert run.binary.coefficients == (mpq(13421773, 2**27),)


def test_a_fitted_estimator_must_be_the_fit_to_this_data():
    fitted = Perceptron().fit(*AND)
    assert check_perceptron(fitted, *AND)
    with pytest.raises(InputError, match="fresh fit"):
        check_perceptron(fitted, AND[0], [0, 1, 1, 1])


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (Perceptron(penalty="l2"), "penalty"),
        (Perceptron(early_stopping=True), "early_stopping"),
        (Perceptron(random_state=None), "seed"),
        (Perceptron(eta0=-1), "refuses"),
        (sgd(loss="log_loss"), "log_loss"),
        (sgd(learning_rate="optimal"), "learning_rate"),
        (sgd(average=True), "averaging"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "not LogisticRegression"),
        (make_pipeline(RBFSampler(), Perceptron()), "give each random step"),
    ],
)
def test_settings_outside_the_model_are_refused(estimator, cause):
    with pytest.raises(InputError, match=cause):
        check_perceptron(estimator, *AND)


def test_a_library_that_is_one_bit_off_is_refused():
    class Changed(Perceptron):
        def fit(self, X, y, sample_weight=None):
            super().fit(X, y, sample_weight=sample_weight)
            self.coef_ = np.nextafter(self.coef_, 9)
            return self

    with pytest.raises(NotDecided, match="bit for bit"):
        check_perceptron(Changed(), *AND)


def noisy(classes=2, dtype=float):
    generator = np.random.default_rng(2)
    return generator.normal(size=(30, 3)).astype(dtype), generator.integers(classes, size=30)


def test_mistakes_are_those_of_predict():
    fitted = Perceptron().fit(*AND)
    assert fitted.score(*AND) == 1
    assert 0 in fitted.decision_function(AND[0])
    check = check_perceptron(fitted, *AND)
    assert (check.mistakes, check.runs[0].separable) == (0, True)
    assert "gets every row right" in str(check)
    X, y = noisy(3)
    assert check_perceptron(Perceptron(), X, y).mistakes == sum(
        Perceptron().fit(X, y).predict(X) != y
    )


def test_rows_of_weight_zero_take_no_part():
    X, y = [[1], [-1], [2]], [1, 0, 0]
    (run,) = check_perceptron(Perceptron(), X, y, sample_weight=[1, 1, 0]).runs
    assert (run.mistakes, run.separable) == (0, True)
    assert check_perceptron(Perceptron(), X, y).runs[0].separable is False


def test_without_an_intercept_a_score_of_zero_separates_the_negative_class():
    X, estimator = [[0], [1]], Perceptron(fit_intercept=False)
    assert check_perceptron(estimator, X, [0, 1]).runs[0].separable
    assert check_perceptron(estimator, X, [1, 0]).runs[0].separable is False


@pytest.mark.parametrize("classes", [2, 3])
def test_a_fitted_pipeline_with_a_used_random_state(classes):
    X, y = noisy(classes)
    classifier = sgd(loss="hinge", penalty="l2", alpha=0, random_state=np.random.RandomState(5))
    pipeline = make_pipeline(StandardScaler(), make_pipeline(classifier)).fit(X, y)
    check = check_perceptron(pipeline, X, y)
    assert check
    assert [list(run.coefficients) for run in check.runs] == classifier.coef_.tolist()
    classifier.random_state.random()
    with pytest.raises(InputError, match="draw nothing from its RandomState"):
        check_perceptron(pipeline, X, y)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("seed", [int, np.random.RandomState])
def test_a_sequence_of_partial_fits(classes, dtype, seed):
    X, y = noisy(classes, dtype)
    calls = [(X[:20], y[:20], None), (X[20:], y[20:], np.linspace(0, 2, 10))] * 3
    fitted = sgd(eta0=0.3, random_state=seed(1))
    for points, labels, weights in calls:
        fitted.partial_fit(points, labels, classes=range(classes), sample_weight=weights)
    check = check_perceptron(fitted, partial_fit=calls)
    assert check
    assert "made 6 calls of partial_fit" in str(check)
    for run, expected in zip(check.runs, fitted.coef_):
        assert np.allclose(list(map(float, run.binary.coefficients)), expected, atol=1e-5)


def test_a_parting_names_its_call_and_the_row_within_it():
    estimator = sgd(loss="hinge", eta0=0.1, shuffle=False, fit_intercept=False)
    # Ten steps of 0.1 reach the margin of 1 exactly, but ten doubles of 0.1 are a little more.
    calls = [([[0.0], [1.0]], [1, 1]) for _ in range(12)]
    (run,) = check_perceptron(estimator, partial_fit=calls, classes=[0, 1]).runs
    assert run.decimal.parting is None
    assert (run.binary.parting.epoch, run.binary.parting.row) == (11, 1)
