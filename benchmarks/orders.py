"""The bound for each order beside real runs, and the time to certify and to verify it.

    python -m benchmarks.orders [NAME ...]

The real tables are read from the folder that EXACTBOUND_REFERENCE names, and are left out without
it. "Run" is the largest norm of an exact run in that order; for projections, of float sweeps.
"""

import json
import os
import sys
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import numpy as np
from scipy import sparse

import exactbound
from benchmarks.timing import from_shell, print_header, print_row

UPDATES = 2_000_000
SWEEPS = 60
RUN_ORDERS = {"epochs": "shuffled", "most-violated": "most-violated", "random": "random"}
TABLES = {
    "iris": (
        "data/csv/iris.data",
        {"label": 5, "positive": "Iris-virginica", "negative": "Iris-versicolor"},
    ),
    "haberman": ("data/csv/haberman.csv", {"label": 4}),
    "transfusion": ("data/csv/transfusion.data", {"label": 5}),
    "banknote": ("data/csv/banknote_authentication.csv", {"label": 5}),
    "heart_scale": ("data/libsvm/heart_scale", {}),
    "winequality": ("data/csv/winequality-red.csv", {"label": 12, "positive": 5}),
    "ionosphere": ("cases/public/ionosphere.csv", {"label": 35}),
    "spambase": ("cases/public/spambase.data.gz", {"label": 58}),
}


def tall(rng):
    X = rng.normal(size=(20_000, 10)).round(3)
    return np.column_stack([X, X[:, 0] + rng.normal(size=len(X)) > 0])


def one_hot(rng):
    """15 attributes of 8 categories. Three categories are seen in one class only."""
    categories = rng.integers(0, 8, (1_600, 15))
    X = np.zeros((1_600, 120))
    X[np.arange(1_600)[:, None], categories + 8 * np.arange(15)] = 1
    y = X @ rng.normal(size=120) + 3 * rng.normal(size=1_600) > 0
    y[X[:, 3] == 1] = True
    y[(X[:, 4] == 1) | (X[:, 5] == 1)] = False
    return np.column_stack([X, y])


def tomography(rng, side, angles):
    """Parallel beams through a square of pixels: the lengths of their crossings, and noisy sums."""
    edges, rows = np.arange(side + 1) - side / 2, []
    for angle in (np.arange(angles) + 0.5) * np.pi / angles:
        direction = np.array([np.cos(angle), np.sin(angle)])
        for offset in np.arange(side) - (side - 1) / 2:
            point = offset * np.array([-direction[1], direction[0]])
            times = np.sort(((edges[:, None] - point) / direction).ravel())
            middles = point + (times[1:] + times[:-1])[:, None] / 2 * direction + side / 2
            inside = ((middles > 0) & (middles < side)).all(axis=1)
            pixels = middles[inside].astype(int) @ [side, 1]
            rows.append(np.bincount(pixels, np.diff(times)[inside], side * side).round(4))
    A = np.array(rows)
    b = A @ rng.random(side * side)
    return A, (b + 0.01 * rng.normal(size=len(b))).round(4)


def swept(A, b):
    x, largest = np.zeros(A.shape[1]), 0.0
    for _ in range(SWEEPS):
        for a, right in zip(A, b):
            x += (right - a @ x) / (a @ a) * a
            largest = max(largest, x @ x)
    return largest**0.5


def report(name, path, options, order, run, folder):
    flags = [text for key, value in options.items() for text in (f"--{key}", value)]
    proof = folder / "proof.json"
    certify = ("certify", path, *flags, "--order", order, "-o", proof, "--json")
    _, output, making, memory = from_shell(*certify)
    status, _, checking, more = from_shell("verify", proof)
    found = json.loads(output)
    assert (status, found["bound"]["method"]) == (0, order), found["skipped"]
    bound = float(Fraction(found["bound"]["norm_squared"])) ** 0.5
    seconds = f"{making:.1f}", f"{checking:.1f}"
    print_row(name, order, f"{bound:.4g}", f"{run:.3g}", *seconds, f"{max(memory, more):.0f}")


def tables(folder, rng) -> Iterator[tuple[str, Path, dict]]:
    if reference := os.environ.get("EXACTBOUND_REFERENCE"):
        for name, (path, options) in TABLES.items():
            yield name, Path(reference, path), options
    for name, make in {"tall": tall, "one-hot": one_hot}.items():
        table = make(rng)
        np.savetxt(folder / f"{name}.csv", table, fmt="%g", delimiter=",")
        yield name, folder / f"{name}.csv", {"label": table.shape[1]}


def main(chosen, folder):
    rng = np.random.default_rng(1)
    print_header("Table", "Order", "Bound", "Run", "certify, s", "verify, s", "MB")
    for name, path, options in tables(folder, rng):
        for order in RUN_ORDERS if not chosen or name in chosen else ():
            steps = UPDATES if name in list(TABLES)[:6] else UPDATES // 100
            run = exactbound.run(path, order=RUN_ORDERS[order], steps=steps, **options)
            report(name, path, options, order, float(run.max_norm_squared) ** 0.5, folder)
    for side, angles in (16, 32), (32, 76):
        if not chosen or f"tomography-{side}" in chosen:
            A, b = tomography(rng, side, angles)
            path, rows = folder / "A.mtx", sparse.coo_array(A)
            header = f"%%MatrixMarket matrix coordinate real general\n{len(A)} {side**2} {rows.nnz}"
            entries = np.column_stack([rows.row + 1, rows.col + 1, rows.data])
            np.savetxt(path, entries, fmt="%d %d %.4f", header=header, comments="")
            np.savetxt(folder / "b.txt", b, fmt="%.4f")
            options = {"rhs": folder / "b.txt", "relation": "=", "step": "projection"}
            report(f"tomography-{side}", path, options, "epochs", swept(A, b), folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], Path(scratch))
