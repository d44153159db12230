"""Finding the table in a grid of text: past titles and comments, with or without a header.

The first rows decide. Whatever holds numbers where the data does counts as data, so that a typo
in the first row is reported and never taken for a header.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from exactbound.errors import InputError, quoted
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.spelling import is_missing, is_number
from exactbound.readers.table import Record, Table

SAMPLE_ROWS = 100
SAMPLE_CELLS = 50_000

_STARTS_AS_NUMBER = re.compile(r"[-+−(]?[.,]?\d")
_EITHER = "give --header or --no-header"


def find_table(
    grid: Iterable[Record], options: ReadOptions, unit: str = "line", spaced: bool = False
) -> Table:
    """`spaced` says that blanks part the cells, so that any title looks like a row of names."""
    rest = (record for record in grid if any(map(str.strip, record[1])))
    first = list(islice(rest, 5))
    widest = max((len(cells) for _, cells in first), default=1)
    first += islice(rest, min(SAMPLE_ROWS, SAMPLE_CELLS // widest))
    head = _Head([(line, [cell.strip() for cell in cells]) for line, cells in first], unit, spaced)
    header = head.header(options)
    start = head.first_data() if header is None else header + 1
    names = [""] * head.width if header is None else head.names(header)
    notes = ["no header"] if header is None else []
    if above := [line for line, _ in first[: start if header is None else header]]:
        notes.append(f"title skipped ({unit} {listed(above, 3)})")
    body = [cells for _, cells in head.sample[start:] if head.fits(cells)]
    blank = [j for j, name in enumerate(names) if not name and not any(row[j] for row in body)]
    records = _checked(chain(first[start:], rest), head.width, blank, unit)
    return Table(names, records, unit, notes, blank)


class _Head:
    """The first rows, with the width and the numeric columns that most of them have."""

    def __init__(self, sample: list[Record], unit: str, spaced: bool) -> None:
        self.sample, self.unit, self.spaced = sample, unit, spaced
        rows = [cells for _, cells in sample if not _is_comment(cells)]
        data = [cells for cells in rows if any(map(is_number, cells))]
        if not data:
            raise InputError("it holds no row of numbers")
        votes, widths = Counter(map(len, data)), Counter(map(len, rows))
        usual = max(votes, key=lambda width: (votes[width], widths[width]))
        self.width = max(_filled_width(cells) for cells in rows if len(cells) == usual)
        self.data = [cells for cells in data if self.fits(cells)]
        self.numeric = [
            j
            for j, column in zip(range(self.width), zip(*self.data))
            if 2 * sum(map(is_number, column)) >= len(column)
        ]

    def fits(self, cells: list[str]) -> bool:
        return _filled_width(cells) <= self.width <= len(cells)

    def header(self, options: ReadOptions) -> int | None:
        """The place of the header in the sample."""
        if options.get("header") is False:
            return None
        if (found := self._row_of_names()) is not None:
            return found
        start = self.first_data()
        line, cells = self.sample[start]
        if not self.fits(cells):
            return None
        label = str(options.get("label", ""))
        if options.get("header") or self._is_pandas_header(cells):
            return start
        if label in cells and not label.isdigit() and label and self._is_odd(cells, label):
            return start
        if doubt := self._doubt(cells):
            raise InputError(f"{self.unit} {line}{doubt}; {_EITHER}")
        return None

    def names(self, header: int) -> list[str]:
        cells = self.sample[header][1]
        return (cells if self.fits(cells) and cells[0][:2] != "# " else _uncommented(cells))[
            : self.width
        ]

    def first_data(self) -> int:
        """The place of the first row that is not a title."""
        for place, (line, cells) in enumerate(self.sample):
            if _is_comment(cells):
                continue
            if not self._is_title(cells):
                return place
            if self._is_ragged_header(place):
                raise InputError(
                    f"{self.unit} {line} has {len(cells)} names, but the rows below it have "
                    f"{self.width} cells"
                )
        raise InputError("it holds no row of numbers")

    def _row_of_names(self) -> int | None:
        found = None
        for place, (line, cells) in enumerate(self.sample):
            if self._is_whole_data(cells):
                break
            if not self._is_names(_uncommented(cells)) and not self._is_names(cells):
                continue
            # Of two rows of names that touch, the second holds units or bad data: it is reported.
            if found is not None and not self.spaced:
                earlier, names = self.sample[found]
                if line - earlier == place - found and not _is_comment(names):
                    continue
            found = place
        return found

    def _is_whole_data(self, cells: list[str]) -> bool:
        return self.fits(cells) and all(is_number(cells[j]) for j in self.numeric)

    def _is_names(self, cells: list[str]) -> bool:
        if not self.fits(cells) or _is_comment(cells):
            return False
        named = [cells[j] for j in self.numeric if not is_missing(cells[j])]
        lone_title = self.width > 1 and _filled_width(cells) == 1
        if lone_title or any(map(is_number, named)):
            return False
        return not all(map(_STARTS_AS_NUMBER.match, named))

    def _is_title(self, cells: list[str]) -> bool:
        words = re.findall(r"[^\s,;|]+", " ".join(cells))
        numbers = sum(bool(_STARTS_AS_NUMBER.match(word)) for word in words)
        if 2 * numbers > len(words) or is_missing(cells[0]) or _STARTS_AS_NUMBER.match(cells[0]):
            return False
        if _filled_width(cells) == 1:
            return True
        in_place = any(is_number(cells[j]) for j in self.numeric if j < len(cells))
        return _filled_width(cells) != self.width and (0 in self.numeric or not in_place)

    def _is_ragged_header(self, place: int) -> bool:
        cells = self.sample[place][1]
        if _filled_width(cells) == 1 or self.fits(cells) or place + 1 == len(self.sample):
            return False
        if not self._is_whole_data(self.sample[place + 1][1]):
            return False
        row_numbers = _counts_from(1, [row[0] for row in self.data]) and len(self.data) > 2
        near = abs(len(cells) - self.width) == 1
        return "b" in cells or (near and (row_numbers or not self.spaced))

    def _is_pandas_header(self, cells: list[str]) -> bool:
        """The names of a frame made from an array: nothing over the index, then 0, 1, 2…"""
        numbers = [cell for cell in cells[1:] if is_number(cell)]
        indexed = all(row[0].isdigit() for row in self.data[1:])
        return not cells[0] and indexed and len(numbers) > 1 and _counts_from(0, numbers)

    def _is_odd(self, cells: list[str], text: str) -> bool:
        j = cells.index(text)
        return all(row[j] != text for row in self.data if row is not cells)

    def _doubt(self, cells: list[str]) -> str | None:
        """Why the first row might as well be a header as data."""
        below = list(zip(*(row for row in self.data if row is not cells)))
        numbers = [cell for cell in cells if is_number(cell)]
        ascending = all(map(str.isdigit, numbers)) and _ascend(numbers)
        for j, (cell, column) in enumerate(zip(cells, below)):
            if is_number(cell) or is_missing(cell):
                continue
            if all(is_number(other) or is_missing(other) for other in column) and any(column):
                return f", column {j + 1}: {quoted(cell)} is not a number, or else is in a header"
            counts = Counter(column)
            if ascending and cell not in counts and len(counts) > 1 and min(counts.values()) > 1:
                return f" could be a header, as {quoted(cell)} is in no other row"
        unlike = below and len(below[0]) > 2 and not any(map(str.isdigit, below[0]))
        if below and _counts_from(0, numbers) and len(numbers) > (1 if unlike else 5):
            return f" could be data or the column numbers {listed(numbers, 4)}"
        return None


def _checked(
    records: Iterable[Record], width: int, blank: list[int], unit: str
) -> Iterator[Record]:
    for line, cells in records:
        if cells[0][:1] == "#" and (_is_comment(cells) or len(cells) < width):
            continue
        if len(cells) < width or any(map(str.strip, cells[width:])):
            size = len(cells) if len(cells) < width else _filled_width(cells)
            raise InputError(
                f"{unit} {line}, column {min(size, width) + 1}: the row has {size} cells, "
                f"where the table has {width}"
            )
        for j in blank:
            if cells[j].strip():
                raise InputError(f"{unit} {line}, column {j + 1}: the cells above this are empty")
        yield line, cells


def _filled_width(cells: Sequence[str]) -> int:
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1].strip()), 0)


def _is_comment(cells: list[str]) -> bool:
    """A cell may start with #, as a colour or #N/A does; a comment has a blank next."""
    return cells[0] == "#" or cells[0].startswith(("# ", "##"))


def _uncommented(cells: list[str]) -> list[str]:
    """NumPy writes its header as a comment."""
    if cells[0] == "#":
        return cells[1:] or [""]
    return [cells[0].removeprefix("# "), *cells[1:]]


def _counts_from(start: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _ascend(digits: list[str]) -> bool:
    return len(digits) > 1 and digits == sorted(set(digits), key=lambda text: (len(text), text))
