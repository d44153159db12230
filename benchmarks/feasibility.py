"""Exact verdicts against SciPy's inexact `linprog`, and the perceptron check against the fit."""

import numpy as np
from scipy.optimize import linprog
from sklearn.datasets import load_digits, load_iris
from sklearn.linear_model import Perceptron

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import System, feasible, load
from exactbound.crosscheck import check_perceptron
from exactbound.feasibility import decide
from tests.feasibility.real_files import cases

SHOWN = {"haberman", "banknote_authentication", "sonar", "wdbc", "agaricus.txt"}
SHOWN |= {"cdd_kkd18_4", "cplex2", "forplan", "highs_gas11"}


def systems():
    if folder := data_file(""):
        for path, options, _ in cases(folder):
            if path.stem in SHOWN:
                yield path.name, load(path, **options)
    random = np.random.default_rng(0)
    A = random.integers(-100, 101, (20_000, 50))
    yield "random integers", System(A)
    A *= np.sign(A @ random.normal(size=50)).astype(int)[:, None]
    yield "separable integers", System(A)
    A[:, 1:] += 10**12 * A[:, :1]
    yield "the same, sheared by 1e12", System(A)


def linprog_of(system):
    """Every strict system here is homogeneous, so a·x ≥ 1 stands for a·x > 0."""
    A, relations = np.array(system.A, dtype=float), np.array(system.relations)
    b, equal = np.array(system.b, dtype=float) + (relations == ">"), relations == "="
    rows = -A[~equal], -b[~equal], A[equal], b[equal]
    settings = {"bounds": (None, None), "options": {"time_limit": 30}}
    return lambda: linprog(np.zeros(system.dimension), *rows, **settings).status


def verdicts():
    print_header(
        *("System", "Size", "Feasible", "Verdict (s)", "With margin (s)"),
        *("linprog says", "linprog ÷ verdict"),
    )
    feasible(System(np.eye(20)))  # load the libraries
    for name, system in systems():
        verdict, seconds = timed(lambda system=system: decide(system))
        result, whole = timed(lambda system=system: feasible(system))
        status, theirs = timed(linprog_of(system))
        print_row(
            name,
            f"{len(system):,} × {system.dimension}",
            verdict.feasible,
            f"{seconds:.3f}",
            f"{whole:.3f}" if result.margin else "",
            {0: True, 2: False}.get(status, "no answer"),
            f"{theirs / seconds:.1f}",
        )


def fits():
    X, y = load_iris(return_X_y=True)
    yield "iris, two classes, 1,000 epochs", Perceptron(random_state=4, tol=None), X[50:], y[50:]
    yield "digits, ten classes", Perceptron(), *load_digits(return_X_y=True)
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 50))
    y = X[:, 0] + random.normal(size=20_000) > 0
    yield "20,000 × 50 doubles", Perceptron(), X, y
    yield "the same, 200 epochs", Perceptron(tol=None, max_iter=200), X, y


def checks():
    print_header("Fit", "Check (s)", "Check ÷ scikit-learn's fit")
    check_perceptron(Perceptron(), [[0], [1]], [0, 1])  # load the kernels
    for name, estimator, X, y in fits():
        _, seconds = timed(lambda given=(estimator, X, y): check_perceptron(*given))
        _, theirs = timed(lambda fit=estimator.fit, X=X, y=y: fit(X, y))
        print_row(name, f"{seconds:.2f}", f"{seconds / theirs:.0f}")


if __name__ == "__main__":
    verdicts()
    print()
    checks()
