"""Updates a second: exact runs against scikit-learn's inexact Perceptron and a Fraction loop.

Only updates that were really made are counted, so a run is stopped before its cycle closes.
"""

import tracemalloc
from fractions import Fraction
from operator import mul
from time import perf_counter

import numpy as np
from sklearn.linear_model import Perceptron

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import StepModel, System, audit, load
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import follow

TABLES = {
    "iris": ("iris.data", 5, "Iris-versicolor", "Iris-virginica"),
    "haberman": ("haberman.csv", 4, "1", "2"),
    "sonar": ("sonar.csv", 61, "R", "M"),
    "banknote": ("banknote_authentication.csv", 5, "1", "0"),
}
STEPS = 10**6


def systems():
    for name, (file, label, positive, negative) in TABLES.items():
        if path := data_file(f"csv/{file}"):
            yield name, load(path, label=label, positive=positive, negative=negative)
    source = np.random.default_rng(0)
    yield "integers", System(source.integers(-999, 1000, (200, 10)))
    yield "float64", System(source.normal(size=(200, 10)))
    pieces = source.integers(-(2**62), 2**62, (3, 200, 10)).astype(object)
    yield "186-bit integers", System((pieces[0] << 124) + (pieces[1] << 62) + pieces[2])


def exact_rate(system, order="cyclic", steps=STEPS):
    rule = Rule.of(system, StepModel.of(system), order=order)
    if cycle := follow(rule, steps).cycle:
        steps = cycle.start + cycle.period - 1
    outcome, seconds = timed(lambda: follow(rule, steps), repeats=3)
    return outcome.last.time, outcome.last.time / seconds


def float_loop(A, updates):
    """The iterates of a plain NumPy perceptron, and its number of epochs."""
    trace, epochs = [np.zeros(A.shape[1])], 0
    while len(trace) <= updates:
        epochs += 1
        for a in A:
            if a @ trace[-1] <= 0:
                trace.append(trace[-1] + a)
    return np.array(trace), epochs


def library_rate(A, updates):
    """The library does not count its updates, so a NumPy loop over the same epochs does."""
    trace, epochs = float_loop(A, updates)
    signs = np.resize([1, -1], len(A))
    model = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=epochs)
    return len(trace) / timed(lambda: model.fit(A * signs[:, None], signs), repeats=3)[1]


def fraction_rate(system, updates=1000):
    A = [[Fraction(entry) for entry in map(str, row)] for row in system.A]
    x, made, begun = [Fraction(0)] * system.dimension, 0, perf_counter()
    while made < updates:
        for a in A:
            if sum(map(mul, a, x)) <= 0:
                x, made = [p + q for p, q in zip(x, a)], made + 1
    return made / (perf_counter() - begun)


def peak_memory(system, steps):
    tracemalloc.start()
    follow(Rule.of(system, StepModel.of(system), order="random"), steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main():
    print_header("Data", "Updates", "Million a second", "× scikit-learn", "× Fraction loop")
    cases = dict(systems())
    for name, system in cases.items():
        updates, rate = exact_rate(system)
        library = library_rate(np.array(system.A, dtype=float), min(updates, 200_000))
        ratios = f"{rate / library:.2f}", f"{rate / fraction_rate(system):,.0f}"
        size = f"{name}, {len(system):,} × {system.dimension}"
        print_row(size, f"{updates:,}", f"{rate / 1e6:.2f}", *ratios)

    system = cases["integers"]
    print()
    print_header("Order, on the integers", "Million a second")
    for order in ("first", "most-violated", "random"):
        print_row(order, f"{exact_rate(system, order)[1] / 1e6:.2f}")

    trace = float_loop(np.array(cases["float64"].A, dtype=float), 20_000)[0]
    result, seconds = timed(lambda: audit(cases["float64"], trace))
    growth = peak_memory(system, 40 * STEPS) / peak_memory(system, 4 * STEPS)
    print(f"\nAudit of a float64 trace: {result.updates / seconds:,.0f} steps a second.")
    print(f"Peak memory with ten times the steps: {growth:.2f} times as much.")


if __name__ == "__main__":
    main()
