"""Tables in text, their cells parted by commas, semicolons, tabs, bars or blanks."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from exactbound.errors import InputError, at
from exactbound.files import FilePath
from exactbound.readers.layout import SAMPLE_ROWS, find_table
from exactbound.readers.options import ReadOptions
from exactbound.readers.source import HEAD_CHARACTERS, File, lines, read_text
from exactbound.readers.spelling import is_number
from exactbound.readers.table import Record, Table, to_system
from exactbound.system import System

DELIMITERS = ",;\t| "


def read(file: File, options: ReadOptions) -> System:
    return to_system(_table(file.text, options), options)


def read_cells(path: FilePath) -> tuple[list[str], Iterator[Record]]:
    """The column names of a table of numbers, and its rows as text for `parse_rational`."""
    table = _table(read_text(path), {})
    columns = table.columns().features({})
    spelling = table.spelling_in(columns)

    def rows() -> Iterator[Record]:
        for line, cells in table.records:
            picked = [cells[j] for j in columns]
            if spelling.plain_row(picked) != picked or re.search(r"[^-+\d./eE]", "".join(picked)):
                with at(f"line {line}"):
                    picked = list(map(spelling.plain, picked))
            yield line, picked

    return [table.names[j] for j in columns], rows()


def _table(text: str, options: ReadOptions) -> Table:
    sample = "".join(islice(lines(text), SAMPLE_ROWS))[:HEAD_CHARACTERS]
    delimiter = max(DELIMITERS, key=lambda candidate: _score(sample, candidate))
    grid = _records(text, delimiter)
    if _lacks_corner(sample, delimiter):
        grid = ((line, ["", *cells] if line == 1 else cells) for line, cells in grid)
    table = find_table(grid, options, spaced=delimiter == " ")
    if delimiter == ";":  # the delimiter of places where 1.234 is a whole number
        table.usual_mark = None
    return table


def _records(text: str, delimiter: str) -> Iterator[Record]:
    source = lines(text)
    if delimiter == " ":
        source = (line.replace("\t", " ").replace("\u00a0", " ").strip() for line in source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = "a cell is past the limit of digits" if "limit" in str(error) else "bad quotes"
        raise InputError(f"line {line}: {cause} ({error})") from None


def _score(sample: str, delimiter: str) -> int:
    """How many digits end up in whole numbers; only the right delimiter leaves them all so."""
    digits = 0
    with suppress(InputError):
        for _, cells in _records(sample, delimiter):
            if len(cells) > 1:
                numbers = filter(is_number, map(str.strip, cells))
                digits += sum(map(str.isdigit, "".join(numbers)))
    return digits


def _lacks_corner(sample: str, delimiter: str) -> bool:
    """R's write.table quotes its row names and leaves no cell for them in the header."""
    if not re.match(r'".*"\n"', sample):
        return False
    with suppress(InputError, ValueError):
        (_, header), (_, row) = islice(_records(sample, delimiter), 2)
        return len(header) == len(row) - 1 and (len(header) > 1 or row[0] == "1")
    return False
