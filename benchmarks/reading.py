"""Time and memory of `load`: python -m benchmarks.reading [ROWS].

Each file is read in a fresh process, beside the plain exact way (csv and Fraction) and beside
NumPy's inexact loadtxt.
"""

import csv
import json
import random
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import print_header, print_row, timed

COLUMNS = 20


def decimals(count, spelling="{:.6f}"):
    chance = random.Random(0)
    for _ in range(count):
        yield [spelling.format(chance.uniform(-100, 100)) for _ in range(COLUMNS)]


def table(count, spelling="{:.6f}"):
    return (",".join(row) + "\n" for row in decimals(count, spelling))


def long_table(count):
    return table(count, "{:.18e}")


def labelled_table(count):
    return (",".join([*row, "ab"[i % 2]]) + "\n" for i, row in enumerate(decimals(count)))


def decimal_commas(count):
    return (";".join(row).replace(".", ",") + "\n" for row in decimals(count))


def libsvm(count):
    for i, row in enumerate(decimals(count)):
        yield " ".join([str(i % 2), *(f"{j}:{cell}" for j, cell in enumerate(row, 1))]) + "\n"


def instance(count):
    yield '{"A": ['
    for i, row in enumerate(decimals(count)):
        yield "," * (i > 0) + json.dumps([str(Fraction(cell)) for cell in row])
    yield "]}"


def ine(count):
    yield f"begin\n{count} {COLUMNS} real\n"
    yield from (" ".join(row) + "\n" for row in decimals(count))
    yield "end\n"


def matrix_market(count):
    yield f"%%MatrixMarket matrix coordinate real general\n{count} {COLUMNS} {count * COLUMNS}\n"
    for i, row in enumerate(decimals(count), 1):
        yield from (f"{i} {j} {cell}\n" for j, cell in enumerate(row, 1))


def wide(count):
    """Fifty nonzeros a row among 100,000 columns."""
    chance = random.Random(0)
    for i in range(count):
        indices = sorted(chance.sample(range(1, 100_001), 50))
        yield " ".join([str(i % 2), *(f"{j}:{chance.random():.4f}" for j in indices)]) + "\n"


def images(count):
    """Rows of 784 bytes, of which four fifths are 0, and a label."""
    import numpy as np

    chance = np.random.default_rng(0)
    table = chance.integers(0, 256, (count, 785), np.uint8)
    table *= chance.integers(0, 5, table.shape, np.uint8) == 0
    table[:, -1] = np.arange(count) % 2
    return table


def image_lines(count):
    lines = [",".join(map(str, row)) + "\n" for row in images(1000).tolist()]
    return (lines[i % 1000] for i in range(count))


def normal(count, width):
    import numpy as np

    return np.random.default_rng(0).normal(size=(count, width)), np.arange(count) % 2


def narrow_lines(count):
    X, y = normal(1000, 9)
    lines = [",".join(f"{x:.3f}" for x in row) + f",{label}\n" for row, label in zip(X, y)]
    return (lines[i % 1000] for i in range(count))


def write(path, lines, count):
    with path.open("w") as text:
        text.writelines(lines(count))


def save_images(path, count):
    import numpy as np

    with path.open("wb") as file:
        np.save(file, images(count))


def by_load(path, **options):
    from exactbound import load

    return timed(lambda: load(path, **options))


def by_fraction(path):
    with path.open() as text:
        return timed(lambda: [list(map(Fraction, row)) for row in csv.reader(text)])


def by_loadtxt(path):
    from numpy import loadtxt

    return timed(lambda: loadtxt(path, delimiter=","))


def by_labelled(make):
    from exactbound import labelled

    X, y = make()
    return timed(lambda: labelled(X, y))


def images_apart(count):
    table = images(count)
    return table[:, :-1], table[:, -1]


def measure(reader, *arguments, **options):
    """Seconds, and the peak megabytes of the process."""
    _, seconds = reader(*arguments, **options)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(count):
    usual, tall = f"{count:,} × {COLUMNS}", {"label": 785}
    texts = [
        ("CSV", usual, table, count, by_load, {}),
        ("CSV by csv and Fraction", usual, table, count, by_fraction, {}),
        ("CSV by numpy.loadtxt, inexact", usual, table, count, by_loadtxt, {}),
        ("CSV with labels", usual, labelled_table, count, by_load, {"label": COLUMNS + 1}),
        ("CSV as numpy.savetxt writes it", usual, long_table, count, by_load, {}),
        ("semicolons and decimal commas", usual, decimal_commas, count, by_load, {}),
        ("LIBSVM", usual, libsvm, count, by_load, {}),
        ("JSON of fractions", usual, instance, count, by_load, {}),
        (".ine", usual, ine, count, by_load, {}),
        ("Matrix Market", usual, matrix_market, count, by_load, {}),
        ("wide LIBSVM, 50 nonzeros a row", "2,000 × 100,000", wide, 2000, by_load, {}),
        ("CSV of three decimals", "810,000 × 9", narrow_lines, 810_000, by_load, {"label": 10}),
        ("CSV of bytes", "60,000 × 784", image_lines, 60_000, by_load, tall),
        ("CSV of bytes by numpy.loadtxt", "60,000 × 784", image_lines, 60_000, by_loadtxt, {}),
    ]
    arrays = [
        ("array of bytes", "60,000 × 784", partial(images_apart, 60_000)),
        ("array of float64", "20,000 × 50", partial(normal, 20_000, 50)),
        ("array of float64", "810,000 × 9", partial(normal, 810_000, 9)),
    ]
    print_header("Input", "Size", "Seconds", "Against the first", "Peak MB")
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    times = []

    def report(name, size, *arguments, **options):
        seconds, memory = pool.submit(measure, *arguments, **options).result()
        times.append(seconds)
        print_row(name, size, f"{seconds:.2f}", f"{seconds / times[0]:.2f}×", f"{memory:.0f}")

    with TemporaryDirectory() as folder, pool:
        path = Path(folder, "input")
        for name, size, lines, rows, reader, options in texts:
            write(path, lines, rows)
            report(name, size, reader, path, **options)
        pool.submit(save_images, path, 60_000).result()
        report(".npy of bytes", "60,000 × 784", by_load, path, **tall)
        for name, size, make in arrays:
            report(name, size, by_labelled, make)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50_000)
