"""How fast certificates are written and checked: python -m benchmarks.verify."""

import random
from itertools import product
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import exactbound
from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import System

IRIS = {"label": 5, "positive": "Iris-versicolor", "negative": "Iris-virginica"}
TABLES = {"csv/iris.data": IRIS, "csv/haberman.csv": {"label": 4, "positive": 1}}
LARGE = {
    "csv/sonar.csv": {"label": 61, "positive": "M"},
    "mps/e226.mps": {},
    "mps/highs_gas11.mps": {},
}
SHAPES = [(3000, 2), (400, 3), (60, 5), (32, 7), (22, 10)]


def drawn(rows, dimension, size=999):
    rng = random.Random(rows)
    return System([[rng.randint(-size, size) for _ in range(dimension)] for _ in range(rows)])


def real(files):
    for name, options in files.items():
        if path := data_file(name):
            yield path.stem, exactbound.load(path, **options)


def enumerations(path):
    print_header("Instance", "Claim", "Bases", "Producing, s", "Checking, s", "Millions a second")
    systems = [*real(TABLES), *((f"random {k} × {n}", drawn(k, n)) for k, n in SHAPES)]
    systems.append(("±1, mostly tied, 20 × 6", System([*product((1,), *[(1, -1)] * 5)][:20])))
    for name, system in systems:
        bases = comb(len(set(system.numerators)), system.rank)
        producers = {
            "ladder": lambda s=system: exactbound.certify(s, method="ladder", output=path),
            "kappa": lambda s=system: exactbound.kappa(s, output=path),
        }
        for method, produce in producers.items():
            producing, checking = timed(produce)[1], check(path, method)
            speed = f"{bases / checking / 1e6:.3g}"
            print_row(name, method, f"{bases:,}", f"{producing:.2f}", f"{checking:.2f}", speed)


def polynomial_time(path):
    print_header("Instance", "Size, MB", "Producing, s", "Checking `lattice`, s")
    for name, system in [*real(LARGE), ("random 100,000 × 20", drawn(100_000, 20))]:
        _, producing = timed(lambda s=system: exactbound.certify(s, method="lattice", output=path))
        size = f"{path.stat().st_size / 1e6:.2f}"
        print_row(name, size, f"{producing:.2f}", f"{check(path, 'lattice'):.2f}")


def check(path, method):
    result, seconds = timed(lambda: exactbound.verify(path, method=method))
    assert result.holds
    return seconds


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        enumerations(Path(folder, "certificate.json"))
        print()
        polynomial_time(Path(folder, "certificate.json"))
