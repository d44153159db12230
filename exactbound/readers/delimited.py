"""Tables in text, their cells parted by commas, semicolons, tabs, bars or blanks."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from exactbound.errors import InputError
from exactbound.readers.interpretation import interpret
from exactbound.readers.layout import find_table, rows_of
from exactbound.readers.options import ReadOptions, SideOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.source import File, lines
from exactbound.readers.spelling import is_number
from exactbound.readers.table import Bulk, BulkRequest, Record, Table
from exactbound.support.arrays import MAX_DIMENSION, MAX_ENTRIES, check_size
from exactbound.support.budget import repays_numba
from exactbound.support.files import FilePath

DELIMITERS = ",;\t| "
SAMPLE_LINES = 50
SECONDS_PER_CHARACTER = 2e-7  # that the compiled scan saves
_OCTAVE_VARIABLE = re.compile(r"# name: \w+\n# type: ")
_UNUSUAL = re.compile(r"[^-+\d./eE]")


def read(file: File, options: ReadOptions) -> Points | Rows:
    text = file.only_text()
    if len(_OCTAVE_VARIABLE.findall(text)) > 1:
        raise InputError("it holds several of Octave's variables as text; save them with -v7")
    return interpret(_table(text, options), options)


def read_cells(source: File | FilePath) -> tuple[list[str], Iterator[Record]]:
    """The column names of a table of numbers, and its rows as text for `parse_rational`."""
    options = SideOptions(unasked=True)
    table = _table((source if isinstance(source, File) else File(source)).text, options)
    columns = table.columns().features(options)
    spelling = table.spelling(columns)

    def rows() -> Iterator[Record]:
        for line, cells in table.records:
            picked = [cells[j] for j in columns]
            if spelling.plain_row(picked) != picked or _UNUSUAL.search("".join(picked)):
                picked = [spelling.plain(cell, f"line {line}") for cell in picked]
            yield line, picked
        spelling.finish()

    return [table.names[j] for j in columns], rows()


def _table(text: str, options: ReadOptions) -> Table:
    uncommented = (line for line in lines(text) if line[0] != "#" and not line.isspace())
    sample = [line.lstrip(" ")[:500] for line in islice(uncommented, SAMPLE_LINES)]
    delimiter = max(DELIMITERS, key=lambda each: sum(_score(line, each) for line in sample))
    if delimiter != " " and text.count(delimiter) > MAX_ENTRIES:
        raise InputError(f"its cells are past the limit of {MAX_ENTRIES:,}")
    grid = _records(text, delimiter)
    if _lacks_corner(text, delimiter):
        grid = ((line, ["", *cells] if line == 1 else cells) for line, cells in grid)
    table = find_table(grid, options, spaced=delimiter == " ")
    table.point_is_usual = delimiter != ";"  # where semicolons are usual, 1.234 is a whole number
    # Looking ahead for a decimal mark that never comes would hold every cell in memory.
    table.may_have_marks = "." in text or ("," in text and (delimiter != "," or '"' in text))
    if repays_numba(len(text) * SECONDS_PER_CHARACTER):
        table.read_bulk = partial(_read_bulk, text, delimiter)
    return table


def _read_bulk(text: str, delimiter: str, table: Table, request: BulkRequest) -> Bulk | None:
    from exactbound.readers.bulk import DataLines

    def records(number: int, line: str) -> list[Record]:
        return list(rows_of(_records(line, delimiter, number), table, spaced=delimiter == " "))

    for first, _ in table.first(1):
        start = sum(map(len, islice(lines(text), first - 1)))
        body = DataLines(text, start, first, delimiter, len(table.names), table.blank, records)
        return body.read(request)
    return None


def _records(text: str, delimiter: str, first: int = 1) -> Iterator[Record]:
    source = lines(text)
    if delimiter == " ":
        source = map(_single_blanks, source)
    reader = csv.reader(source, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        cause = "a cell is too long" if "limit" in str(error) else "the quotes do not pair up"
        raise InputError(f"line {line}: {cause} ({error})") from None


def _single_blanks(line: str) -> str:
    words = line.split(maxsplit=MAX_DIMENSION)
    check_size(1, len(words))
    return " ".join(words)


def _score(line: str, delimiter: str) -> int:
    """How many digits end up in numbers; only the right delimiter leaves them all so."""
    cells = line.split(delimiter.strip(" ") or None)
    if '"' in line:
        cells = next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True))
    if len(cells) < 2:
        return 0
    # In "1,5 200,5" a blank parts two cells; it does not group the thousands of 5 200.
    cells = [cell for cell in map(str.strip, cells) if delimiter != "," or " " not in cell]
    return sum(map(str.isdigit, "".join(filter(is_number, cells))))


def _lacks_corner(text: str, delimiter: str) -> bool:
    """R's write.table quotes its row names and leaves no cell for them in the header."""
    if not re.match(r'".*"\n"', text):
        return False
    with suppress(InputError, ValueError):
        (_, header), (_, row) = islice(_records(text, delimiter), 2)
        return len(header) == len(row) - 1 and (len(header) > 1 or row[0] == "1")
    return False
