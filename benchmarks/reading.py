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


def measure(reader, path, options):
    """Seconds, and the peak megabytes of the process."""
    if reader == "load":
        from exactbound import load

        _, seconds = timed(lambda: load(path, **options))
    elif reader == "Fraction":
        with path.open() as text:
            _, seconds = timed(lambda: [list(map(Fraction, row)) for row in csv.reader(text)])
    else:
        from numpy import loadtxt

        _, seconds = timed(lambda: loadtxt(path, delimiter=","))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(count):
    cases = [
        ("CSV", count, table, "load", {}),
        ("CSV, a tenth of the rows", count // 10, table, "load", {}),
        ("CSV by csv and Fraction", count, table, "Fraction", {}),
        ("CSV by numpy.loadtxt, inexact", count, table, "loadtxt", {}),
        ("CSV with labels", count, labelled_table, "load", {"label": COLUMNS + 1}),
        ("CSV as numpy.savetxt writes it", count, lambda n: table(n, "{:.18e}"), "load", {}),
        ("semicolons and decimal commas", count, decimal_commas, "load", {}),
        ("LIBSVM", count, libsvm, "load", {}),
        ("JSON of fractions", count, instance, "load", {}),
        (".ine", count, ine, "load", {}),
    ]
    print_header("Input", "Size", "Seconds", "Against the first", "Peak MB")
    first = None
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, pool:
        path = Path(folder, "input")
        for name, rows, write, reader, options in cases:
            with path.open("w") as text:
                text.writelines(write(rows))
            seconds, memory = pool.submit(measure, reader, path, options).result()
            first = first or seconds
            size = f"{rows:,} × {COLUMNS}"
            print_row(name, size, f"{seconds:.2f}", f"{seconds / first:.2f}×", f"{memory:.0f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)
