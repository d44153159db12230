"""Updates a second: exact runs against scikit-learn's inexact Perceptron and a Fraction loop.

Only updates that were really made are counted, so a run is stopped before its cycle closes.
"""

import tracemalloc
from fractions import Fraction
from operator import mul
from time import perf_counter

import numpy as np
from scipy.sparse import random_array
from sklearn.linear_model import Perceptron

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import StepModel, System, labelled, load, run
from exactbound.runs.enclosure import enclose
from exactbound.runs.orders import ORDERS
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import follow
from exactbound.support.budget import Budget

TABLES = {
    "iris": ("iris.data", 5, "Iris-versicolor", "Iris-virginica"),
    "haberman": ("haberman.csv", 4, "1", "2"),
    "sonar": ("sonar.csv", 61, "R", "M"),
    "banknote": ("banknote_authentication.csv", 5, "1", "0"),
}
STEPS = 2 * 10**6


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


def against_floats(cases):
    print_header("Data", "Updates", "Million a second", "× scikit-learn", "× Fraction loop")
    for name, system in cases.items():
        updates, rate = exact_rate(system)
        library = library_rate(np.array(system.A, dtype=float), min(updates, 100_000))
        ratios = f"{rate / library:.2f}", f"{rate / fraction_rate(system):,.0f}"
        size = f"{name}, {len(system):,} × {system.dimension}"
        print_row(size, f"{updates:,}", f"{rate / 1e6:.2f}", *ratios)


def orders(cases):
    print_header("Order", "Integers, million a second", "float64", "Slowest ÷ cyclic's time")
    pair = cases["integers"], cases["float64"]
    rates = {order: [exact_rate(system, order)[1] for system in pair] for order in ORDERS}
    for order, both in rates.items():
        slowdown = max(cyclic / rate for cyclic, rate in zip(rates["cyclic"], both))
        print_row(order, *(f"{rate / 1e6:.1f}" for rate in both), f"{slowdown:.1f}")


def large_systems():
    source = np.random.default_rng(0)
    X, y = source.integers(0, 256, (60_000, 784), np.uint8), source.integers(0, 2, 60_000)
    yield "60,000 × 784 bytes", lambda: labelled(X, y)
    doubles = source.normal(size=(60_000, 50))
    yield "60,000 × 50 doubles", lambda: labelled(doubles, y)
    half = random_array((200, 100_000), density=5e-4, random_state=0, format="csr") * 9
    half.data = np.ceil(half.data)
    # Each row comes with a negative multiple, so that the run never stops.
    wide = half[np.arange(400) % 200] * np.where(np.arange(400) < 200, 2, -3)[:, None]
    yield "400 × 100,000, sparse", lambda: System(wide)


def large():
    print_header("System", "Convert, one update (s)", "Under a limit of 3 s (s)", "Updates")
    for name, build in large_systems():
        _, first = timed(lambda build=build: run(build(), steps=1))
        system = build()
        result, seconds = timed(
            lambda system=system: run(system, steps=10**12, order="shuffled", time_limit=3)
        )
        print_row(name, f"{first:.2f}", f"{seconds:.2f}", f"{result.steps:,}")


def enclosures():
    print_header("Kaczmarz sweeps", "A million visits (s)", "Proved error")
    source = np.random.default_rng(0)
    for rows, columns in ((32, 16), (512, 256)):
        system = System(source.random((rows, columns)), source.random(rows), relations="=")
        rule = Rule.of(system, StepModel.of(system, step="projection"))
        found, seconds = timed(lambda rule=rule: enclose(rule, 10**6, Budget()), repeats=2)
        print_row(f"{rows} × {columns}", f"{seconds:.2f}", f"{float(found.radius):.1e}")


def main():
    cases = dict(systems())
    against_floats(cases)
    print()
    orders(cases)
    print()
    large()
    print()
    enclosures()
    growth = peak_memory(cases["integers"], 10 * STEPS) / peak_memory(cases["integers"], STEPS)
    print(f"\nPeak memory with ten times the steps: {growth:.2f} times as much.")


if __name__ == "__main__":
    main()
