"""A table of cells as a system: which columns count, and the numbers in them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from typing import Any

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.readers.columns import Columns
from exactbound.readers.labels import Classes
from exactbound.readers.numerals import Numerals, Scaled
from exactbound.readers.options import CLASS_OPTIONS, ReadOptions, listed, refuse_options
from exactbound.readers.points import Points
from exactbound.readers.rows import RightSide, Rows
from exactbound.readers.spelling import Spelling, is_missing
from exactbound.support.arrays import MAX_ENTRIES, check_size

Record = tuple[int, list[Any]]

_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.I)


@dataclass
class Table:
    """Rows of one width, each with its number in the file. A column with no name has "".

    `blank` are columns with nothing in them. Unless `may_have_marks`, no cell is text with a
    decimal mark, and cells may be Python's numbers.
    """

    names: list[str]
    records: Iterator[Record]
    unit: str = "row"
    notes: list[str] = field(default_factory=list)
    blank: Sequence[int] = ()
    point_is_usual: bool = True
    may_have_marks: bool = True

    def columns(self) -> Columns:
        first = list(islice(self.records, 20))
        self.records = chain(first, self.records)
        return Columns(self.names, self.blank, [cells for _, cells in first])

    def spelling(self, columns: Sequence[int], decimal: str | None = None) -> Spelling:
        spelling = Spelling(self.point_is_usual)
        if decimal is not None:
            spelling.obey(decimal)
        elif self.may_have_marks:
            self.records, ahead = tee(self.records)
            spelling.learn(
                (f"{self.unit} {line}", [cells[j] for j in columns]) for line, cells in ahead
            )
        return spelling


def interpret(table: Table, options: ReadOptions) -> Points | Rows:
    """Points if there is a label column; otherwise A, with b from a column headed b."""
    check_size(1, len(table.names))
    columns = table.columns()
    if options.get("label") is None:
        refuse_options(options, CLASS_OPTIONS, "is for labelled data: name the column with --label")
        return _unlabelled(table, columns, options)
    label = columns.find(options["label"], "--label")
    points = labelled_points(table, columns, label, options)
    if options.get("columns") is None:
        columns.refuse_record_numbers(points.features)
    return points


def labelled_points(table: Table, columns: Columns, label: int, options: ReadOptions) -> Points:
    features = columns.features(options, label)
    reader = _RowReader(table, columns, features, options)
    classes = Classes(options, f"column {columns.shown(label)}")
    rows, labels = Rows([columns.name(j) for j in features]), []
    for line, cells in table.records:
        place, value = f"{table.unit} {line}", cells[label]
        if is_missing(value) and not classes.is_named(value):
            reader.incomplete(line, label, value)
            continue
        found = classes.admit(value, place)
        if found is not None and (row := reader.read(line, cells)):
            rows.append(place, *row)
            labels.append(found)
    rows.notes = [*columns.notes, *reader.finish(), *table.notes]
    return Points(rows, labels, classes)


def _unlabelled(table: Table, columns: Columns, options: ReadOptions) -> Rows:
    side = columns.right_side(options)
    features = columns.features(options, side)
    reader = _RowReader(table, columns, features if side is None else [*features, side], options)
    rows, b = Rows([columns.name(j) for j in features]), []
    for line, cells in table.records:
        if row := reader.read(line, cells):
            integers, denominator = row
            rows.append(f"{table.unit} {line}", integers[: len(features)], denominator)
            if side is not None:
                b.append(mpq(integers[-1], denominator))
    if side is not None:
        rows.right_side = RightSide(b, f"column {side + 1}")
    rows.notes = [*columns.notes, *reader.finish(), *table.notes]
    return rows


class _RowReader:
    """Reads the chosen columns of each row, and names the cell at fault."""

    def __init__(
        self, table: Table, columns: Columns, chosen: list[int], options: ReadOptions
    ) -> None:
        self._unit, self._columns, self._chosen = table.unit, columns, chosen
        self._spelling = table.spelling(chosen, options.get("decimal"))
        self._numerals = Numerals(options.get("floats") or "binary")
        self._shown = [columns.shown(j) for j in range(len(table.names))]
        self._may_drop = bool(options.get("drop_incomplete"))
        self._labelled = options.get("label") is not None
        self._dropped: list[int] = []
        self._count = 0
        self._last: Record = (0, [])

    def read(self, line: int, cells: list[Any]) -> Scaled | None:
        """None for an incomplete row that may be dropped."""
        picked = self._spelling.plain_row([cells[j] for j in self._chosen])
        row = self._numerals.quick_row(picked) or self._carefully(line, cells)
        if row is not None:
            self._count += 1
            self._last = line, cells
            if self._count * len(picked) > MAX_ENTRIES:
                check_size(self._count, len(picked))
        return row

    def incomplete(self, line: int, column: int, cell: object) -> None:
        if not self._may_drop:
            empty = cell is None or str(cell) == ""
            what = "the cell is empty" if empty else f"{quoted(cell)} is missing or NaN"
            raise InputError(
                f"{self._place(line, column)}: {what}; --drop-incomplete leaves out such rows"
            )
        self._dropped.append(line)

    def finish(self) -> list[str]:
        """Check the table as a whole, and say what was done to it."""
        line, cells = self._last
        if self._dropped and not self._count:
            raise InputError("every row is incomplete; --ignore leaves out a column")
        if not self._count and not self._labelled:
            raise InputError("it holds no row of numbers")
        if any(isinstance(cell, str) and _TOTAL.fullmatch(cell) for cell in cells):
            raise InputError(f"{self._unit} {line} is a row of totals, not of data: delete it")
        notes = self._spelling.finish()
        if self._dropped:
            where = f"{self._unit} {listed(self._dropped, 3)}"
            notes.append(f"{len(self._dropped):,} incomplete dropped ({where})")
        return notes

    def _carefully(self, line: int, cells: list[Any]) -> Scaled | None:
        for j in self._chosen:
            if is_missing(cells[j]):
                self.incomplete(line, j, cells[j])
                return None
        plain = [self._plain(line, j, cells[j]) for j in self._chosen]
        if row := self._numerals.quick_row(plain):
            return row
        values = [self._value(line, j, cell) for j, cell in zip(self._chosen, plain)]
        with at(f"{self._unit} {line}"):
            return self._numerals.row(values)

    def _plain(self, line: int, column: int, cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return self._spelling.plain(cell, self._place(line, column))

    def _value(self, line: int, column: int, cell: Any) -> mpq:
        try:
            return self._numerals.one(cell)
        except InputError as error:
            hint = ""
            if re.search("is not a (rational )?number$", str(error)):
                hint = f"; --ignore {self._columns.option_for(column)} leaves the column out"
                hint += "" if self._labelled else ", and --label takes it for the class"
            raise InputError(f"{self._place(line, column)}: {error}{hint}") from None

    def _place(self, line: int, column: int) -> str:
        return f"{self._unit} {line}, column {self._shown[column]}"
