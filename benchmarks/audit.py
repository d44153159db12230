"""Audits: steps a second, and the verdicts on a seeded corpus of honest and broken programs.

The corpus has three targets. No honest trace is illegal; no trace that shows its fault is legal;
and with the step stated and three significant digits printed, under 2% are not decided.
Give a number to audit more of it than the first 400 programs.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import print_header, print_row, timed
from exactbound import System, audit
from tests.auditing.corpus import Case, misjudged, should_be_decided

STEPS = 200_000


def perceptron(A, updates, rate=0.1):
    """The iterates after each update, and after each epoch."""
    trace, epochs = [np.zeros(A.shape[1])], [np.zeros(A.shape[1])]
    while len(trace) <= updates:
        for a in A:
            if a @ trace[-1] <= 0:
                trace.append(trace[-1] + rate * a)
        epochs.append(trace[-1])
    return np.array(trace), np.array(epochs)


def kaczmarz(A, b, sweeps):
    trace, x = [np.zeros(A.shape[1])], np.zeros(A.shape[1])
    for _ in range(sweeps):
        for a, side in zip(A, b):
            x = x + (side - a @ x) / (a @ a) * a
        trace.append(x)
    return np.array(trace)


def speeds(folder):
    source = np.random.default_rng(0)
    A, b = source.normal(size=(200, 10)), source.normal(size=200)
    system, equations = System(A, step_bound=0.1), System(A, b, relations="=")
    (trace, epochs), path = perceptron(A, STEPS), folder / "trace.csv"
    np.savetxt(path, trace, "%.6f", ",")
    sweeps, by_epoch = kaczmarz(A, b, 25), {"order": "cyclic", "logged": "epoch"}
    jobs = {
        "an array, any order": lambda: audit(system, trace),
        "its first 20,000 steps": lambda: audit(system, trace[:20_001]),
        "an array, cyclic order": lambda: audit(system, trace, order="cyclic"),
        "an array of epochs": lambda: audit(system, epochs, **by_epoch),
        "a file in %.6f": lambda: audit(system, path),
        "Kaczmarz sweeps": lambda: audit(equations, sweeps, step="projection", **by_epoch),
    }
    print_header("Trace, 200 × 10", "Steps a second", "With the drift and the bound")
    for name, job in jobs.items():
        result, seconds = timed(job)
        assert result.holds, name
        whole = seconds + timed(result.to_json)[1]
        print_row(name, f"{result.updates / seconds:,.0f}", f"{result.updates / whole:,.0f}")


def corpus(folder, size):
    verdicts, wrong, decided = Counter(), [], []
    for case in map(Case.of, range(size)):
        result = case.audited(folder)
        kind = "honest" if not case.fault else "shows" if case.shows_fault else "may not show"
        verdicts[kind, result.holds] += 1
        wrong += filter(None, [misjudged(case, result)])
        decided += [result.holds is not None] * bool(should_be_decided(case))
    print_header("Programs", "Legal", "Illegal", "Not decided")
    for kind in ("honest", "shows", "may not show"):
        name = kind if kind == "honest" else f"broken; the trace {kind} it"
        print_row(name, *(verdicts[kind, holds] for holds in (True, False, None)))
    undecided = decided.count(False)
    print(f"\nWith the step stated and three digits: {undecided} of {len(decided)} not decided.")
    assert not wrong, Counter(wrong)
    assert undecided < 0.02 * len(decided)


def main():
    with TemporaryDirectory() as folder, np.errstate(all="ignore"):
        speeds(Path(folder))
        print()
        corpus(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 400)


if __name__ == "__main__":
    main()
