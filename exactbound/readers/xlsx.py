"""Excel workbooks.

A number cell holds a binary float, saved with noise in its last digits: 5.1 as
5.0999999999999996. Its shortest decimal is what was typed, so that is what it means here.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from exactbound.errors import ExactboundError, InputError, import_extra, quoted
from exactbound.readers.interpretation import interpret
from exactbound.readers.layout import SAMPLE_ROWS, find_table
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.source import File, check_bytes
from exactbound.readers.spelling import is_number
from exactbound.readers.table import Record
from exactbound.support.arrays import check_size
from exactbound.support.budget import watched

MAX_ROWS = 2**20  # Excel's own limit


def recognises(file: File) -> bool:
    return file.data.startswith(b"PK\x03\x04")


def read(file: File, options: ReadOptions) -> Points | Rows:
    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions that go unread
            sheet = _choose(_open(file, values=False), options.get("sheet"))
            grid = _grid(watched(_with_values(sheet, file), "reading"))
    except ExactboundError:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each raise many kinds
        raise InputError(f"not an xlsx workbook, or damaged: {str(error)[:100]}") from None
    table = find_table(grid, options, unit="row")
    table.notes.append(f"sheet {sheet.title}")
    return interpret(table, options)


def _open(file: File, values: bool) -> Any:
    openpyxl = import_extra("openpyxl", "xlsx")
    return openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=values)


def _choose(book: Any, wanted: str | int | None) -> Any:
    sheets = book.worksheets
    if wanted is None:
        found = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_data(sheet)]
        if len(found) > 1:
            titles = listed(sheet.title for sheet in found)
            raise InputError(f"several sheets hold numbers ({titles}): choose one with --sheet")
        return (found or sheets)[0]
    by_name = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    by_name |= {sheet.title: sheet for sheet in sheets}
    if str(wanted) not in by_name:
        titles = listed(sheet.title for sheet in sheets)
        raise InputError(f"--sheet: there is no sheet {quoted(wanted)}; the sheets are {titles}")
    return by_name[str(wanted)]


def _has_data(sheet: Any) -> bool:
    sheet.reset_dimensions()
    rows = sheet.iter_rows(max_row=SAMPLE_ROWS, values_only=True)
    return any(is_number(_text(value)) for row in rows for value in row if value is not None)


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # some programs record them wrongly
    return enumerate(sheet.iter_rows(values_only=True), 1)


def _with_values(sheet: Any, file: File) -> Iterator[tuple[int, Any]]:
    """The rows, each formula replaced by its saved value. That takes a second pass, begun late."""
    saved = None
    for number, row in _rows(sheet):
        formulas = [j for j, value in enumerate(row) if value and _is_formula(value)]
        if not formulas:
            yield number, row
            continue
        saved = saved or _rows(_open(file, values=True)[sheet.title])
        values = next(values for place, values in saved if place == number)
        for j in formulas:
            if values[j] is None:
                raise InputError(
                    f"row {number}, column {j + 1}: the formula has no saved value; "
                    "open the workbook in a spreadsheet and save it"
                )
        yield number, values


def _is_formula(value: object) -> bool:
    return value.startswith("=") if isinstance(value, str) else hasattr(value, "ref")


def _grid(rows: Iterator[tuple[int, Any]]) -> list[Record]:
    grid: list[Record] = []
    width = characters = 0
    for number, row in rows:
        if number > MAX_ROWS:
            raise InputError(f"its rows are past the limit of {MAX_ROWS:,}")
        if row:
            cells = ["" if value is None else _text(value) for value in row]
            grid.append((number, cells))
            width = max(width, len(cells))
            characters += sum(map(len, cells))
            check_size(len(grid), width)
            check_bytes(characters)
    for _, cells in grid:
        cells += [""] * (width - len(cells))
    return grid


def _text(value: object) -> str:
    text = str(value)
    # A fourth decimal keeps 1.234 from being read as thousands beside text with decimal commas.
    return text + "0" if isinstance(value, float) and re.search(r"\.\d{3}$", text) else text
