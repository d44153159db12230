"""Wide, sparse and tall input through the command line: time, memory, the time limit and Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, sleep

import numpy as np

from benchmarks.timing import print_header, print_row, timed
from exactbound import System

LIMIT = 2


def write_wide(path, count, random):
    """Points with 50 features each, out of 100,000."""
    with path.open("w") as file:
        for _ in range(count):
            columns = np.sort(random.choice(100_000, 50, replace=False)) + 1
            values = random.integers(1, 1000, 50) / 1000
            print(random.choice([-1, 1]), *map("{}:{}".format, columns, values), file=file)


def write_tall(path, random):
    table = random.integers(0, 256, (60_000, 785), np.uint8)
    table[:, -1] %= 2
    np.save(path, table)


def inputs(folder):
    random = np.random.default_rng(0)
    for count in (400, 2000):
        write_wide(path := Path(folder, f"{count}.libsvm"), count, random)
        yield f"{count:,} × 100,000, sparse", [path]
    write_tall(path := Path(folder, "tall.npy"), random)
    yield "60,000 × 784 bytes", [path, "--label", "785"]


def measured(*arguments, interrupt_after=None):
    """The seconds to the end, from the start or from Ctrl-C, and the peak megabytes."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-m", "exactbound", *arguments], **quiet) as child:
        if interrupt_after:
            sleep(interrupt_after)
            os.kill(child.pid, signal.SIGINT)
        begun = perf_counter()
        _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 3, 130), arguments
    return perf_counter() - begun, usage.ru_maxrss / 1024


def commands():
    print_header(
        "Input", "Command", "Time (s)", "Memory (MB)", f"Under a limit of {LIMIT} s", "Ctrl-C (s)"
    )
    with TemporaryDirectory() as folder:
        for name, arguments in inputs(folder):
            for command in ("certify", "feasible"):
                seconds, memory = measured(command, *arguments)
                limited, _ = measured(command, *arguments, "--time-limit", str(LIMIT))
                stopping, _ = measured(command, *arguments, interrupt_after=seconds / 2)
                figures = f"{seconds:.1f}", f"{memory:.0f}", f"{limited:.1f}", f"{stopping:.2f}"
                print_row(name, command, *figures)


def ranks():
    print_header("Matrix", "Rank", "Building and rank (s)", "÷ NumPy's inexact rank")
    random = np.random.default_rng(0)
    for shape in ((810_000, 9), (20_000, 400)):
        A = random.integers(-99, 100, shape)
        A[:, -1] = A[:, 0] - A[:, 1]
        rank, seconds = timed(lambda A=A: System(A).rank)
        _, theirs = timed(lambda A=A: np.linalg.matrix_rank(A))
        print_row("{:,} × {}".format(*shape), rank, f"{seconds:.2f}", f"{seconds / theirs:.1f}")


if __name__ == "__main__":
    commands()
    print()
    ranks()
