"""What a page costs beyond `certify`, and how large it gets."""

from functools import partial

from benchmarks.lemmas import random_system
from benchmarks.timing import print_header, print_row, timed
from exactbound import certify, explain

SHAPES = ((4, 2), (40, 2), (12, 3), (9, 5), (120, 5), (2000, 30), (20000, 10))


def page(system):
    result = explain(system)
    return result.summary, result.html()


def main():
    page(random_system(12, 3, 1))  # so that imports and compiled code are not timed
    print_header("Rows", "Dimension", "Page", "kB", "Seconds", "`certify`, seconds", "Ratio")
    for rows, dimension in SHAPES:
        _, base = timed(partial(certify, random_system(rows, dimension, 2)))
        (summary, html), seconds = timed(partial(page, random_system(rows, dimension, 2)))
        kind, size = "summary" if summary else "full", len(html.encode()) // 1000
        times = (f"{seconds:.2f}", f"{base:.2f}", f"{seconds / base:.1f}" if summary else "")
        print_row(f"{rows:,}", dimension, kind, size, *times)


if __name__ == "__main__":
    main()
