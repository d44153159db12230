"""Exact `kappa` against a FLINT determinant loop and NumPy's inexact batched `det`.

    python -m benchmarks.search [SEED]

A rate is bases covered a second. The peers are timed on a sample of the same bases, with their
input prepared beforehand; `kappa` is timed whole, from the System, and finds κ(A) as well.
"""

import sys
from math import comb
from random import Random, randrange
from statistics import geometric_mean

import numpy as np
from flint import fmpz_mat

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import StepModel, System, kappa, load
from exactbound.bounds import ladder
from exactbound.bounds.base import Problem
from exactbound.volumes.filter.frames import lattice_rows
from exactbound.volumes.lines import Lines

SAMPLE = 5_000


def families(seed):
    draw, random = np.random.default_rng(seed), Random(seed)
    if iris := data_file("csv/iris.data"):
        yield "iris", load(iris, label=5, positive="Iris-versicolor", negative="Iris-virginica")
        yield "haberman", load(data_file("csv/haberman.csv"), label=4, positive=1)
    yield "60×6, to ±99", System(draw.integers(-99, 100, (60, 6)))
    yield "1500×3, to ±999", System(draw.integers(-999, 1000, (1500, 3)))
    yield "30×10, to ±9", System(draw.integers(-9, 10, (30, 10)))
    yield "36×8 of ±1", System(draw.choice([-1, 1], (36, 8)))
    yield (
        "100×12 of rank 5",
        System(draw.integers(-9, 10, (100, 5)) @ draw.integers(-9, 10, (5, 12))),
    )
    yield "80×5 float64", System(draw.normal(size=(80, 5)))
    digits = [[random.randrange(-(10**60), 10**60) for _ in range(5)] for _ in range(80)]
    yield "80×5 of 60 digits", System(digits)
    points = draw.normal(size=(50, 3))[draw.integers(0, 50, 70)]
    yield (
        "70×7 float64, one-hot",
        System(np.c_[points, np.eye(3)[draw.integers(0, 3, 70)], np.ones(70)]),
    )
    yield from mixed_scales(draw)


def mixed_scales(draw):
    """Tables of the size of the plain float64 one."""
    yield "80×5, exp of N(0, 10²)", System(np.exp(10 * draw.normal(size=(80, 5))))
    yield "80×5, exp of N(0, 50²)", System(np.exp(50 * draw.normal(size=(80, 5))))
    odds = np.exp(15 * draw.normal(size=(80, 5)))
    yield "80×5 softmax", System(odds / odds.sum(axis=1, keepdims=True))
    points = draw.normal(size=(80, 4))
    distances = ((points[:, None] - points[None, :4]) ** 2).sum(axis=2)
    yield "80×5 RBF features", System(np.c_[np.exp(-8 * distances), np.ones(80)])
    odds = np.exp(15 * draw.normal(size=(80, 4)))
    yield "80×5 softmax and a bias", System(np.c_[odds / odds.sum(axis=1)[:, None], np.ones(80)])
    sparse = draw.normal(size=(80, 5)) * (draw.random((80, 5)) < 0.7)
    yield "80×5, columns to 1e±300, zeros", System(sparse * [1e-300, 1e-150, 1, 1e150, 1e300])


def peer_rates(lines):
    rows = list(map(list, lattice_rows(lines)))
    random = Random(0)
    bases = [random.sample(range(len(rows)), lines.rank) for _ in range(SAMPLE)]
    _, exact = timed(lambda: [fmpz_mat([rows[i] for i in basis]).det() for basis in bases], 3)
    stack = np.array([[x / max(map(abs, row)) for x in row] for row in rows])[np.array(bases)]
    _, inexact = timed(lambda: np.linalg.det(stack), 3)
    return SAMPLE / exact, SAMPLE / inexact


def main(seed):
    print(f"Seed {seed}.\n")
    print_header("Family", "Bases", "`kappa`", "Bases/s", "× FLINT", "× NumPy", "`ladder`/`kappa`")
    ratios = []
    for name, system in families(seed):
        lines = Lines.of(system)
        bases, (flint, numpy) = comb(len(lines), lines.rank), peer_rates(lines)
        result, seconds = timed(lambda system=system: kappa(system), 5)
        _, climbing = timed(lambda s=system: ladder.bound(Problem(s, StepModel.of(s))), 3)
        assert result.exact
        rate = bases / seconds
        ratios.append(rate / flint)
        speeds = f"{rate:.1e}", f"{rate / flint:,.0f}", f"{rate / numpy:,.0f}"
        print_row(
            name, f"{bases:.1e}", f"{seconds * 1e3:.0f} ms", *speeds, f"{climbing / seconds:.1f}"
        )
    print(f"\nGeometric mean: {geometric_mean(ratios):,.0f} × FLINT.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else randrange(10**6))
