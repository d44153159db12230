"""How closely `certify --tight` brackets the worst case: python -m benchmarks.tight [COUNT [SEED]]

COUNT instances are drawn for each line of the table, from a fresh seed unless one is given.
"""

import random
import secrets
import sys
from statistics import median

import exactbound
from benchmarks.timing import data_file, print_header, print_row, timed

# The dimension, and the least and most rows.
SHAPES = [(2, 3, 50), (3, 4, 12), (4, 5, 8), (5, 6, 10), (8, 12, 16)]
TABLES = [
    ("iris.data", "Iris-setosa", None),
    ("iris.data", "Iris-versicolor", "Iris-virginica"),
    ("haberman.csv", "1", None),
]


def random_system(rng, dimension, count, with_b):
    A = [[rng.randint(-4, 4) for _ in range(dimension)] for _ in range(count)]
    return exactbound.System(A, [rng.randint(-4, 4) * with_b for _ in A])


def ratio(upper, lower):
    """Of the norms, from their squares."""
    if not lower:
        return float("inf") if upper else 1.0
    return float(upper / lower) ** 0.5


def measure(source, **options):
    """The best bound over the witness, the best quick bound over the best, its method, seconds."""
    result, seconds = timed(lambda: exactbound.certify(source, tight=True, **options))
    best, methods = result.bound.norm_squared, result.methods
    quick = min(methods[m].norm_squared for m in ("lattice", "ladder", "fejer") if m in methods)
    return (
        ratio(best, result.witness.norm_squared),
        ratio(quick, best),
        result.bound.method,
        seconds,
    )


def random_table(rng, count):
    titles = "median", "90th percentile", "largest", "median gain of --tight", "longest (s)"
    print_header("dimension", "rows", "b", *titles)
    for dimension, least, most in SHAPES:
        for with_b in (False, True):
            sizes = [rng.randint(least, most) for _ in range(count)]
            systems = [random_system(rng, dimension, size, with_b) for size in sizes]
            ratios, gains, _, seconds = zip(*map(measure, systems))
            ninetieth = sorted(ratios)[(9 * count - 1) // 10]
            figures = median(ratios), ninetieth, max(ratios), median(gains), max(seconds)
            cells = dimension, f"{least} to {most}", "yes" if with_b else "no"
            print_row(*cells, *(f"{figure:.3g}" for figure in figures))


def real_table():
    print_header("table", "classes", "bound / witness", "method", "seconds")
    for name, positive, negative in TABLES:
        if path := data_file(f"csv/{name}"):
            label = "5" if name == "iris.data" else "4"
            gap, _, method, seconds = measure(
                path, label=label, positive=positive, negative=negative
            )
            classes = f"{positive} against {negative or 'the rest'}"
            print_row(name, classes, f"{gap:.3g}", method, f"{seconds:.0f}")


def main(count=10, seed=None):
    seed = secrets.randbelow(10**6) if seed is None else seed
    print(f"Upper bound / witness, on {count} instances a line with entries in −4…4; seed {seed}\n")
    random_table(random.Random(seed), count)
    print()
    real_table()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
