"""The time of `check_perceptron`, as a multiple of scikit-learn's own fit."""

from functools import partial

import numpy as np
from sklearn.base import clone
from sklearn.datasets import load_digits, load_iris
from sklearn.linear_model import Perceptron, SGDClassifier

from benchmarks.timing import print_header, print_row, timed
from exactbound.crosscheck import check_perceptron


def fits():
    X, y = load_iris(return_X_y=True)
    yield "iris, two classes, 1,000 epochs", Perceptron(random_state=4, tol=None), X[50:], y[50:]
    yield "digits, ten classes", Perceptron(), *load_digits(return_X_y=True)
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 50))
    y = X[:, 0] + random.normal(size=20_000) > 0
    yield "20,000 × 50 doubles", Perceptron(), X, y
    yield "the same, 100 epochs", Perceptron(tol=None, max_iter=100), X, y
    hinge = SGDClassifier(penalty=None, learning_rate="constant", random_state=0)
    yield "the same, hinge loss", hinge, X, y
    yield "the same in float32", Perceptron(), X.astype(np.float32), y
    yield "the same as integers", Perceptron(), (3 * X).round(), y
    yield "the same to one decimal", Perceptron(), X.round(1), y


def main():
    print_header("Fit", "Agrees", "Check (s)", "Check ÷ fit", "With its account ÷ fit")
    for name, estimator, X, y in fits():
        _, theirs = timed(partial(clone(estimator).fit, X, y), repeats=3)
        check, ours = timed(partial(check_perceptron, estimator, X, y), repeats=2)
        _, account = timed(check.__repr__)
        ratios = f"{ours / theirs:.0f}", f"{(ours + account) / theirs:.0f}"
        print_row(name, "yes" if check else "no", f"{ours:.2f}", *ratios)


if __name__ == "__main__":
    main()
