"""Radii and all lemmas on random rows, and one radius a flat against the pass over subsets."""

import random
from functools import partial

from benchmarks.timing import print_header, print_row, timed
from exactbound import System, lemmas
from exactbound.gauge import radii
from tests.gauge import reference

# What is timed, rows, dimension, digits an entry, whether b ≠ 0, and the target in seconds.
CASES = (
    (radii, 30, 4, 2, False, 2),
    (radii, 30, 4, 30, False, None),
    (radii, 500, 2, 4, False, None),
    (radii, 13, 13, 2, False, None),
    (lemmas, 12, 4, 2, False, 5),
    (lemmas, 12, 4, 2, True, 5),
    (lemmas, 12, 4, 30, False, None),
    (lemmas, 100, 2, 4, False, None),
    (lemmas, 8, 8, 2, False, None),
    (lemmas, 6, 200, 2, False, None),
)


def random_system(rows, dimension, digits, offsets=False):
    rng = random.Random(rows * dimension)

    def vector(length):
        return [rng.randint(-(10**digits), 10**digits) for _ in range(length)]

    return System([vector(dimension) for _ in range(rows)], vector(rows) if offsets else None)


def main():
    lemmas(random_system(12, 4, 1))  # so that loading the search is not timed
    print_header("Work", "Rows", "Dimension", "Digits", "b", "Flats", "Seconds", "Target")
    for work, rows, dimension, digits, offsets, target in CASES:
        result, seconds = timed(partial(work, random_system(rows, dimension, digits, offsets)))
        assert work is radii or result.holds
        flats = len(result.flats) if work is radii else result.flats
        shape = (rows, dimension, digits, "≠ 0" if offsets else "0", f"{flats:,}")
        print_row(work.__name__, *shape, f"{seconds:.2f}", target or "")
    print()
    print_header("Rows in dimension 4", "Pass over subsets, seconds", "Times slower than `radii`")
    for rows in (6, 8):
        system = random_system(rows, 4, 2)
        _, literal = timed(partial(reference.algorithm_4_1, reference.rows_of(system)))
        _, ours = timed(partial(radii, system), repeats=3)
        print_row(rows, f"{literal:.2f}", f"{literal / ours:,.0f}")


if __name__ == "__main__":
    main()
