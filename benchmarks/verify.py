"""How fast certificates are written and checked: python -m benchmarks.verify."""

import random
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import exactbound
from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import StepModel, System
from exactbound.certificate import write_certificate
from exactbound.checker import parser
from exactbound.commands.checking_time import seconds_to_check

IRIS = {"label": 5, "positive": "Iris-versicolor", "negative": "Iris-virginica"}
TABLES = {
    "csv/iris.data": IRIS,
    "csv/haberman.csv": {"label": 4},
    "csv/transfusion.data": {"label": 5},
}
SEARCHED_SHAPES = [(3000, 2), (60, 5), (22, 10)]
LARGE_SHAPES = [(20_000, 11, 11), (4600, 58, 58), (2441, 1024, 1024), (2000, 100_000, 50)]


def drawn(rows, dimension, nonzeros, size=999, denominator=1):
    rng = random.Random(rows)
    numerators = [
        {j: rng.randint(-size, size) or 1 for j in sorted(rng.sample(range(dimension), nonzeros))}
        for _ in range(rows)
    ]
    return System.from_sparse(numerators, dimension, [denominator] * rows)


def searched_systems():
    for name, options in TABLES.items():
        if path := data_file(name):
            yield path.stem, exactbound.load(path, **options)
    yield "150 × 5 in tenths", drawn(150, 5, 5, size=50, denominator=10)
    for rows, dimension in SEARCHED_SHAPES:
        yield f"random {rows} × {dimension}", drawn(rows, dimension, dimension)
    yield "±1, mostly tied, 20 × 6", System([*product((1,), *[(1, -1)] * 5)][:20])


def searches(path):
    print_header("Instance", "Producing the ladder, s", "Checking, s", "Estimate, s")
    for name, system in searched_systems():
        _, producing = timed(lambda s=system: exactbound.certify(s, method="ladder", output=path))
        checking = check(path, "ladder")
        (claim,) = (claim for claim in parser.read(path).claims if claim.method == "ladder")
        print_row(name, f"{producing:.2f}", f"{checking:.2f}", f"{seconds_to_check(claim):.2f}")


def large_files(path):
    print_header("Instance", "Nonzeros a row", "MB", "Writing, s", "Reading and checking, s")
    claims = [{"method": "bitlength", "norm_squared": None, "log2_norm": 10**30}]
    for rows, dimension, nonzeros in LARGE_SHAPES:
        system = drawn(rows, dimension, nonzeros, denominator=1000)
        model = StepModel.of(system)
        _, writing = timed(lambda s=system, m=model: write_certificate(path, s, m, claims))
        size, checking = path.stat().st_size / 1e6, check(path, "bitlength")
        times = f"{writing:.2f}", f"{checking:.2f}"
        print_row(f"{rows:,} × {dimension:,}", f"{nonzeros:,}", f"{size:.1f}", *times)


def check(path, method):
    result, seconds = timed(lambda: exactbound.verify(path, method=method))
    result.require()
    return seconds


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        searches(Path(folder, "certificate.json"))
        print()
        large_files(Path(folder, "certificate.json"))
