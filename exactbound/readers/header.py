"""Telling a table's title, header and first row of data apart.

Whatever holds numbers where the data does counts as data, so that a typo in the first row is
reported and never skipped. A row that could be either stops the reading.
"""

import re
from collections import Counter
from collections.abc import Sequence

from exactbound.errors import InputError, quoted
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.spelling import is_missing, is_number
from exactbound.readers.table import Record

# A number, or one spoilt by a symbol or a stray byte-order mark before it, or by l or O in it.
_STARTS_AS_NUMBER = re.compile(r"(?:ï»¿)?[^\w\s]{0,3}\d|[-+−]?[lIO]+[.,]?\d*[.,]\d")


class Head:
    """The first rows, with the width and the numeric columns that most of them have.

    They are `whole` if no row follows them.
    """

    def __init__(self, sample: list[Record], unit: str, spaced: bool, whole: bool) -> None:
        self.sample, self.unit, self.spaced, self.whole = sample, unit, spaced, whole
        rows = [cells for _, cells in sample]
        data = [cells for cells in rows if any(map(is_number, cells))]
        if not data:
            raise InputError("it holds no row of numbers")
        votes, widths = Counter(map(len, data)), Counter(map(len, rows))
        usual = max(votes, key=lambda width: (votes[width], widths[width]))
        self.width = max(filled_width(cells) for cells in rows if len(cells) == usual)
        self.data = [cells for cells in data if self.fits(cells)]
        self.columns = list(zip(*self.data))[: self.width]
        self.numeric = [
            j
            for j, column in enumerate(self.columns)
            if 2 * sum(map(is_number, column)) >= len(column)
        ]

    def fits(self, cells: list[str]) -> bool:
        return filled_width(cells) <= self.width <= len(cells)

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
        below = list(zip(*(row for row in self.data if row is not cells)))
        label = str(options.get("label"))
        names_label = any(
            cell == label and not is_number(cell) and cell not in column
            for cell, column in zip(cells, below)
        )
        if options.get("header") or names_label or _is_pandas_header(cells, below):
            return start
        if options.get("unasked"):
            return None
        if doubt := _odd_text(cells, below) or _odd_numbers(cells, below):
            raise InputError(f"{self.unit} {line}{doubt}; give --header or --no-header")
        if self.spaced and options.get("label") is None and self._is_size(start):
            raise InputError(
                f"{self.unit} {line} could be data, or the size of what follows: give --no-header "
                "if it is data; otherwise delete it, or add the line of %%MatrixMarket above it"
            )
        return None

    def commented_names(self, comments: list[Record], options: ReadOptions) -> list[str]:
        """NumPy writes its header as a comment."""
        if options.get("header") is not False:
            for _, (first, *others) in reversed(comments):
                names = [*filter(None, [first.lstrip("# ")]), *others]
                if self._is_names(names):
                    return names
        return []

    def first_data(self) -> int:
        """The place of the first row that is not a title."""
        for place, (line, cells) in enumerate(self.sample):
            if not self._is_title(cells):
                return place
            if self._is_ragged_header(cells, self.sample[place + 1 : place + 2]):
                raise InputError(
                    f"{self.unit} {line} looks like a header, but has a width of {len(cells)} "
                    f"where the table's is {self.width}"
                )
        raise InputError("it holds no row of numbers")

    def _is_size(self, start: int) -> bool:
        """Whether a row gives the rows and columns of a matrix below, or its number of entries."""
        first, *below = (cells for _, cells in self.sample[start:])
        if len(below) < 3 or not all(re.fullmatch("[0-9]{1,9}", cell) for cell in first):
            return False
        match list(map(int, first)):
            case [count, 2]:
                fits = self.whole
            case [height, width, count]:
                fits = all(
                    len(row) == 3 and _is_index(row[0], height) and _is_index(row[1], width)
                    for row in below
                )
            case _:
                return False
        return fits and (count == len(below) or (not self.whole and count > len(below)))

    def _row_of_names(self) -> int | None:
        found = None
        for place, (line, cells) in enumerate(self.sample):
            if self._is_whole_data(cells):
                break
            # Of two rows of names that touch, the second holds units or bad data: it is reported.
            touches = found is not None and line - self.sample[found][0] == place - found
            if self._is_names(cells) and (self.spaced or not touches):
                found = place
        return found

    def _is_whole_data(self, cells: list[str]) -> bool:
        return self.fits(cells) and all(is_number(cells[j]) for j in self.numeric)

    def _is_names(self, cells: list[str]) -> bool:
        if not self.fits(cells) or filled_width(cells) == 1 < self.width:
            return False
        if any(cell and cell in column for cell, column in zip(cells, self.columns)):
            return False
        named = [cells[j] for j in self.numeric if not is_missing(cells[j])]
        return not any(map(is_number, named)) and not all(map(_STARTS_AS_NUMBER.match, named))

    def _is_title(self, cells: list[str]) -> bool:
        words = _words(cells)
        if 2 * sum(bool(_STARTS_AS_NUMBER.match(word)) for word in words) > len(words):
            return False
        filled = [cell for cell in cells if cell]
        if len(filled) == 1 and not is_missing(filled[0]):
            return not any(filled[0] in column for column in self.columns)
        if is_missing(cells[0]) or _STARTS_AS_NUMBER.match(cells[0]):
            return False
        in_place = any(is_number(cells[j]) for j in self.numeric if j < len(cells))
        return filled_width(cells) != self.width and (0 in self.numeric or not in_place)

    def _is_ragged_header(self, cells: list[str], following: list[Record]) -> bool:
        """Skipped as a title, it would turn b, or R's row numbers, into a feature."""
        if not any(self._is_whole_data(row) for _, row in following):
            return False
        words = _words(cells)
        if "b" in words and abs(len(words) - self.width) <= 1:
            return True
        row_numbers = len(self.data) > 2 and _counts_from("1", self.columns[0])
        near = filled_width(cells) > 1 and abs(len(cells) - self.width) == 1
        return near and (row_numbers or not self.spaced)


def filled_width(cells: Sequence[str]) -> int:
    return next((j for j in range(len(cells), 0, -1) if cells[j - 1]), 0)


def _is_pandas_header(cells: list[str], below: list[tuple[str, ...]]) -> bool:
    """The names of a frame made from an array: nothing over the index, then 0, 1, 2…"""
    numbers = list(filter(is_number, cells))
    indexed = bool(below) and not cells[0] and all(map(str.isdigit, below[0]))
    return indexed and bool(numbers) and _counts_from("0", numbers)


def _odd_text(cells: list[str], below: list[tuple[str, ...]]) -> str | None:
    """Text that sets the first row apart, as in "country,2019,2020"."""
    ascending = _ascend(list(filter(is_number, cells)))
    for j, (cell, column) in enumerate(zip(cells, below), 1):
        if is_number(cell) or is_missing(cell):
            continue
        if any(column) and all(is_number(other) or is_missing(other) for other in column):
            return f", column {j}: {quoted(cell)} is not a number, unless the row is a header"
        others = set(column)
        if ascending and cell not in others and 1 < len(others) < len(column):
            return f" could be a header, as {quoted(cell)} is in no other row"
    return None


def _odd_numbers(cells: list[str], below: list[tuple[str, ...]]) -> str | None:
    """Whole numbers that name the columns, as pandas's 0, 1, 2 do, or years above decimals."""
    numbers = list(filter(is_number, cells))
    if not numbers or not below:
        return None
    height = len(below[0])
    decimals = height > 1 and any(all(re.search("[.,]", cell) for cell in each) for each in below)
    alone = height > 9 and not any(cell in column for cell, column in zip(cells, below))
    unlike = decimals or alone
    if _counts_from("0", numbers):
        odd = len(numbers) == len(cells) or len(numbers) > 2 or (len(numbers) > 1 and unlike)
    elif numbers[-1] == "0" and _counts_from("0", numbers[:-1]):  # X and y, joined by pandas
        odd = len(numbers) > 3 or (len(numbers) > 2 and unlike)
    elif len(numbers) > 2 and _counts_from(numbers[0], numbers):
        odd = unlike
    else:
        odd = _ascend(numbers) and decimals and height > 4
    return f" could be data or the column names {listed(numbers, 4)}" if odd else None


def _ascend(numbers: list[str]) -> bool:
    in_order = sorted(set(numbers), key=lambda text: (len(text), text))
    return len(numbers) > 1 and all(map(str.isdigit, numbers)) and numbers == in_order


def _is_index(cell: str, size: int) -> bool:
    return bool(re.fullmatch("[0-9]{1,9}", cell)) and 0 < int(cell) <= size


def _words(cells: list[str]) -> list[str]:
    return re.findall(r"[^\s,;|]+", " ".join(cells))


def _counts_from(start: str, cells: Sequence[str]) -> bool:
    if not re.fullmatch("[0-9]{1,9}", start):
        return False
    return all(cell == str(number) for number, cell in enumerate(cells, int(start)))
