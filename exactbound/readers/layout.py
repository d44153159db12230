"""Finding the table in a grid of text: past titles, comments and empty rows and columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from exactbound.errors import InputError
from exactbound.readers.header import Head, filled_width
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.table import Record, Table
from exactbound.readers.titles import check_titles
from exactbound.support.arrays import check_size

SAMPLE_ROWS = 100
SAMPLE_CELLS = 20_000


def find_table(
    grid: Iterable[Record], options: ReadOptions, unit: str = "line", spaced: bool = False
) -> Table:
    """`spaced` says that blanks part the cells, so that any title looks like a row of names."""
    rest = _filled(grid)
    comments, sample, whole = _sample(rest, spaced)
    head = Head(sample, unit, spaced, whole)
    header = head.header(options)
    start = head.first_data() if header is None else header + 1
    names = head.commented_names(comments, options) if header is None else sample[header][1]
    names = names[: head.width] or [""] * head.width
    notes = [] if any(names) else ["no header"]
    titles = sample[: start if header is None else header]
    above = sample[:start] if spaced else titles
    check_titles([*comments, *above], options, unit, spaced, has_header=header is not None)
    if titles:
        notes.append(f"title skipped ({unit} {listed((line for line, _ in titles), 3)})")
    body = [cells for _, cells in sample[start:] if head.fits(cells)]
    blank = [j for j, name in enumerate(names) if not name and not any(row[j] for row in body)]
    table = Table(names, iter(()), unit, notes, blank)
    table.records = _data(chain(sample[start:], rest), table, spaced)
    return table


def rows_of(grid: Iterable[Record], table: Table, spaced: bool) -> Iterator[Record]:
    """The records that some lines below a table's head would add to it."""
    return _data(_filled(grid), table, spaced)


def _data(records: Iterable[Record], table: Table, spaced: bool) -> Iterator[Record]:
    uncommented = (record for record in records if not _is_comment(record[1], spaced))
    return _checked(uncommented, len(table.names), table.blank, table.unit)


def _filled(grid: Iterable[Record]) -> Iterator[Record]:
    stripped = ((line, list(map(str.strip, cells))) for line, cells in grid)
    return (record for record in stripped if any(record[1]))


def _sample(records: Iterator[Record], spaced: bool) -> tuple[list[Record], list[Record], bool]:
    """The comments above all else, the first other rows, and whether no more are left."""
    comments: list[Record] = []
    sample: list[Record] = []
    size = 0
    for line, cells in records:
        if not _is_comment(cells, spaced):
            check_size(1, len(cells))
            sample.append((line, cells))
            size += len(cells)
        elif not sample:
            comments.append((line, cells))
        if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CELLS and len(sample) > 4):
            return comments, sample, False
    return comments, sample, True


def _is_comment(cells: list[str], spaced: bool) -> bool:
    """Data can start with #, as a spreadsheet's #N/A, a colour and a column headed # do."""
    first = cells[0]
    if first[:1] != "#" or re.fullmatch(r"#N/A|#[A-Z/0]+[!?]", first):
        return False
    return spaced or len(cells) == 1 or first.startswith(("# ", "##"))


def _checked(
    records: Iterable[Record], width: int, blank: Sequence[int], unit: str
) -> Iterator[Record]:
    for line, cells in records:
        if len(cells) < width or any(cells[width:]):
            size = len(cells) if len(cells) < width else filled_width(cells)
            raise InputError(
                f"{unit} {line}, column {min(size, width) + 1}: the row is ragged, with a width "
                f"of {size} where the table's is {width}"
            )
        for j in blank:
            if cells[j]:
                raise InputError(
                    f"{unit} {line}, column {j + 1}: the column has no name, and is empty above"
                )
        yield line, cells
