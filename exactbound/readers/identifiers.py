"""Knowing a column of record numbers by its values.

Files are often sorted by class. Record numbers then separate the classes, whatever was measured,
and so turn the verdict. They are whole numbers that nearly all differ, and in a way that
measurements seldom do: in order, packed too tightly for chance, or long and in the first column.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from statistics import median_low

from exactbound.readers.rows import Rows

SAMPLE_ROWS = 2000
DISTINCT = 0.85  # not all: a patient can be seen twice
ORDERED = 0.85  # not all: files are put together from batches
FEWEST_ROWS = 20  # a shorter table may have been typed in the order of a feature
MISSING_REPEATS = 5  # chance spares so many expected repeats less than once in e⁵ times
LONG = 100_000


def record_numbers(features: Rows, first_leads: bool) -> int | None:
    """A column that seems to number the rows. `first_leads` if no column was before the first."""
    if features.width < 2:
        return None
    sample = range(min(len(features), SAMPLE_ROWS))
    for column in _varied_columns(features, sample):
        values = [features.entry(row, column) // features.denominators[row] for row in sample]
        if _numbers_records(values, leads=first_leads and column == 0):
            return column
    return None


def _varied_columns(features: Rows, sample: range) -> list[int]:
    """The columns of whole numbers, none negative, that nearly all differ."""
    if not sample:
        return []
    repeats_allowed = (1 - DISTINCT) * len(sample)
    return [
        column
        for column in features.columns_of(sample[-1])
        if _is_varied(features, column, sample, repeats_allowed)
    ]


def _is_varied(features: Rows, column: int, sample: range, repeats_allowed: float) -> bool:
    seen = set()
    for row in sample:
        value, remainder = divmod(features.entry(row, column), features.denominators[row])
        seen.add(value)
        if remainder or value < 0 or row + 1 - len(seen) > repeats_allowed:
            return False
    return True


def _numbers_records(values: Sequence[int], leads: bool) -> bool:
    if _is_packed(values):
        return True
    if len(values) < FEWEST_ROWS:
        return False
    return _is_ordered(values) or (leads and median_low(values) >= LONG)


def _is_packed(values: Sequence[int]) -> bool:
    """Each pair of values drawn from a range of size R is equal with probability 1/R or more."""
    pairs = len(values) * (len(values) - 1) // 2
    size = max(values) - min(values) + 1
    repeats = len(values) - len(set(values))
    return pairs >= MISSING_REPEATS * size * (repeats + 1)


def _is_ordered(values: Iterable[int]) -> bool:
    rises = [before < after for before, after in pairwise(values) if before != after]
    return max(rises.count(True), rises.count(False)) >= ORDERED * len(rises)
