"""Knowing a column of record numbers by its values.

Files are often sorted by class. Record numbers then separate the classes, whatever was measured,
and so turn the verdict. They are whole numbers that nearly all differ, and in a way that
measurements seldom do: in order, packed too tightly for chance, or long and in the first column.
A small sample of them looks like any measurement, and then only its heading can give it away.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import floordiv, mod
from statistics import median_low
from typing import TypeVar

from exactbound.matrix import IntegerMatrix
from exactbound.readers.rows import Rows

SAMPLE_ROWS = 2000
DISTINCT = 0.85  # not all: a patient can be seen twice
ORDERED = 0.85  # not all: files are put together from batches
FEWEST_ROWS = 20  # a shorter table may have been typed in the order of a feature
MISSING_REPEATS = 5  # chance spares so many expected repeats less than once in e⁵ times
LONG = 100_000

Sortable = TypeVar("Sortable", int, str)


def record_numbers(features: Rows, first_leads: bool, counters: Container[int]) -> int | None:
    """A column that seems to number the rows.

    `first_leads` if no column was before the first. `counters` are headed `index` or the like.
    """
    if features.matrix.width < 2:
        return None
    sample = range(min(len(features), SAMPLE_ROWS))
    # A few rows rule out most columns of a wide table.
    first_rows = features.matrix.take(sample[:FEWEST_ROWS])
    candidates = [
        column
        for column, entries in _columns(first_rows, first_rows.used_columns)
        if _varied_whole_numbers(entries, features.denominators, DISTINCT / 2)
    ]
    for column, entries in _columns(features.matrix.take(sample), candidates):
        values = _varied_whole_numbers(entries, features.denominators, DISTINCT)
        leads = first_leads and column == 0
        if values and (column in counters or _numbers_records(values, leads)):
            return column
    return None


def _columns(matrix: IntegerMatrix, columns: list[int]) -> Iterator[tuple[int, Sequence[int]]]:
    return zip(columns, matrix.take_columns(columns).transposed()) if columns else iter(())


def _varied_whole_numbers(
    entries: Sequence[int], denominators: Sequence[int], distinct: float
) -> list[int] | None:
    """The values of a column if they are whole, none is negative, and that share of them differ."""
    if min(entries) < 0 or any(map(mod, entries, denominators)):
        return None
    values = list(map(floordiv, entries, denominators))
    return values if len(set(values)) >= distinct * len(values) else None


def _numbers_records(values: Sequence[int], leads: bool) -> bool:
    if _is_packed(values):
        return True
    if len(values) < FEWEST_ROWS:
        return False
    ordered = _is_ordered(values) or _is_ordered(map(str, values))  # some are sorted as text
    return ordered or (leads and median_low(values) >= LONG)


def _is_packed(values: Sequence[int]) -> bool:
    """Each pair of values drawn from a range of size R is equal with probability 1/R or more."""
    pairs = len(values) * (len(values) - 1) // 2
    size = max(values) - min(values) + 1
    repeats = len(values) - len(set(values))
    return pairs >= MISSING_REPEATS * size * (repeats + 1)


def _is_ordered(values: Iterable[Sortable]) -> bool:
    rises = [before < after for before, after in pairwise(values) if before != after]
    return max(rises.count(True), rises.count(False)) >= ORDERED * len(rises)
