"""Exact verdicts against SciPy's inexact `linprog`, and against the exact solver QSopt_ex."""

import gzip
import shutil
import subprocess
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

import numpy as np
from scipy.optimize import linprog

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import System, feasible, load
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


def programs(folder):
    """Each linear program at hand, uncompressed, since `esolver` reads no other kind."""
    paths = [*data_file("mps").glob("*.mps"), *data_file("../cases/public").glob("*.mps.gz")]
    for path in sorted(paths, key=lambda path: path.name):
        plain = Path(folder, path.name.removesuffix(".gz"))
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
            plain.write_bytes(file.read())
        yield plain


def esolver(path):
    """What QSopt_ex says, if it reads the file and ends within a few seconds."""
    try:
        ran = subprocess.run(["esolver", path], capture_output=True, text=True, timeout=8)
    except subprocess.TimeoutExpired:
        return None
    answers = {"Problem Solved Exactly": True, "Problem Is Infeasible": False}
    return next((answers[words] for words in answers if words in ran.stdout + ran.stderr), None)


def beside_qsopt():
    """Both read the file. QSopt_ex's time includes starting it, and optimising if it can."""
    print_header("Program", "Size", "Feasible", "Read (s)", "Verdict (s)", "Both ÷ QSopt_ex")
    ratios = []
    with TemporaryDirectory() as folder:
        for path in programs(folder):
            if esolver(path) is None:
                continue
            expected, theirs = timed(partial(esolver, path), 3)
            system, reading = timed(partial(load, path), 3)
            verdict, deciding = min(
                (timed(partial(decide, load(path))) for _ in range(3)), key=lambda pair: pair[1]
            )
            assert verdict.feasible is expected, path
            ratios.append((reading + deciding) / theirs)
            size = f"{len(system):,} × {system.dimension:,}"
            times = f"{reading:.3f}", f"{deciding:.3f}"
            print_row(path.stem, size, expected, *times, f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean {geometric_mean(ratios):.2f}, worst {max(ratios):.1f}.")


if __name__ == "__main__":
    verdicts()
    if data_file("") and shutil.which("esolver"):
        print()
        beside_qsopt()
