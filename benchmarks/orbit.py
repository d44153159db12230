"""The orbit search at ten million states, and the witness on the real tables."""

import random
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from operator import add, mul

from benchmarks.timing import data_file, print_header, print_row, timed
from exactbound import StepModel, System, load
from exactbound.exact.rounding import root_decimal
from exactbound.support.budget import Budget
from exactbound.witness import find_witness
from exactbound.witness.orbit import search

TABLES = {
    "iris.data": {"label": 5, "positive": "Iris-versicolor", "negative": "Iris-virginica"},
    "haberman.csv": {"label": 4, "positive": "1"},
    "sonar.csv": {"label": 61, "positive": "M"},
}


def box(dimension, step):
    """Its orbit has (2·step)^dimension states."""
    axes = range(dimension)
    return [[size * (i == j) for j in axes] for i in axes for size in (step, 1 - step)]


def dense(count, dimension, size):
    rng = random.Random(1)
    return [[rng.randint(-size, size) for _ in range(dimension)] for _ in range(count)]


ORBITS = {
    "XOR": [[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]],
    "a box in 3-D": box(3, 108),
    "a box in 7-D": box(7, 5),
    "a wedge, one state a level": [[2237, 1], [-2237, 0], [0, -1]],
    "12 random rows in 4-D": dense(12, 4, 9),
    "50 random rows in 3-D": dense(50, 3, 30),
}


def with_a_set(rows, limit):
    """The obvious search, as a yardstick: the number of states met before it stops."""
    queue = [(0,) * len(rows[0])]
    seen = set(queue)
    for x in queue:
        for row in rows:
            if sum(map(mul, row, x)) <= 0 and (y := tuple(map(add, x, row))) not in seen:
                seen.add(y)
                queue.append(y)
        if len(seen) >= limit:
            break
    return len(seen)


def measure(rows):
    system = System(rows)
    model = StepModel.of(system, step="constant")
    orbit, seconds = timed(lambda: search(system, model, Budget().share(2 / 3)))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    states, yardstick = timed(lambda: with_a_set(rows, 200_000))
    ratio = orbit.states / seconds / (states / yardstick)
    closed = "yes" if orbit.complete else "no"
    return f"{orbit.states:,}", closed, f"{seconds:.2f}", megabytes, f"{ratio:.1f}"


def orbits():
    print_header("Instance", "States", "Closed", "Seconds", "Peak MB", "Speed / a Python set")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name, cells in zip(ORBITS, fresh.map(measure, ORBITS.values())):
            print_row(name, *cells)


def witnesses():
    print_header("Table", "Norm reached", "Steps", "Moves stored", "Seconds")
    for name, options in TABLES.items():
        if path := data_file(f"csv/{name}"):
            system = load(path, **options)
            found, seconds = timed(lambda s=system: find_witness(s, StepModel.of(s), Budget()))
            moves = sum(len(block.moves) for block in found.run)
            norm = root_decimal(found.norm_squared, "down")
            print_row(name, norm, f"{found.steps:.1e}", moves, f"{seconds:.1f}")


if __name__ == "__main__":
    orbits()
    print()
    witnesses()
