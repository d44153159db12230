"""Every command on fresh small, usual and ten-times-usual tables, from the shell and from Python.

    python -m benchmarks.commands

The shell's figures include start-up and reading, with compiled code cached. Python's are of a
second call on a system that is read already.
"""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import exactbound
from benchmarks.timing import from_shell, print_header, print_row, timed

# Rows and features. Two overlapping classes of decimals, as in most real tables.
SIZES = {"small": (8, 2), "usual": (150, 3), "ten times": (1500, 3)}


def write_table(path, rows, features):
    draw = np.random.default_rng()
    labels = np.arange(rows) % 2
    points = draw.normal(5, 1, (rows, features)) + labels[:, None] / 2
    np.savetxt(path, np.c_[points, labels], ["%.1f"] * features + ["%d"], ",")


def shell(*arguments):
    """Seconds, peak memory and any status but 0, as a cell."""
    status, _, seconds, megabytes = from_shell(*arguments)
    return f"{seconds:.2f} s, {megabytes:.0f} MB" + f", exit {status}" * bool(status)


def python(function, *arguments, **options):
    def call():
        try:
            return function(*arguments, **options)
        except exactbound.NotDecided:
            return None

    _, seconds = timed(call)
    return f"{(timed(call)[1] if seconds < 3 else seconds) * 1e3:,.1f} ms"


def measure(folder, rows, features):
    table, trace, proof = folder / "table.csv", folder / "trace.csv", folder / "proof.json"
    write_table(table, rows, features)
    system = exactbound.load(table, label=features + 1)
    exactbound.run(system, steps=10 * rows, trace=trace)
    exactbound.certify(system, method="lattice", output=proof)
    jobs = {
        "certify": ([], {}),
        "kappa": ([], {}),
        "feasible": ([], {}),
        "run": ([], {"steps": 1000 * rows}),
        "audit": ([trace], {}),
        "lemmas": ([], {}),
        "explain": ([], {"output": folder / "page.html"}),
        "convert": ([], {"output": folder / "instance.json"}),
    }
    for name, (extra, options) in jobs.items():
        flags = [word for key, value in options.items() for word in (f"--{key}", value)]
        called = python(getattr(exactbound, name), system, *extra, **options)
        yield name, shell(name, table, *extra, "--label", features + 1, *flags), called
    yield "verify", shell("verify", proof), python(exactbound.verify, proof)


def main():
    with TemporaryDirectory() as folder:
        results = [list(measure(Path(folder), *size)) for size in SIZES.values()]
        titles = [f"{name}, {rows}×{features + 1}" for name, (rows, features) in SIZES.items()]
        print_header("Command: shell; Python", *titles)
        for cells in zip(*results):
            print_row(f"`{cells[0][0]}`", *(f"{spawned}; {called}" for _, spawned, called in cells))
        print(f"\n`--help`: {shell('--help')}. `errata`: {shell('errata')}.")
        os.environ["NUMBA_CACHE_DIR"] = folder
        write_table(table := Path(folder, "table.csv"), 100, 4)
        print(f"The first `certify`, which compiles: {shell('certify', table, '--label', 5)}.")


if __name__ == "__main__":
    main()
