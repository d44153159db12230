"""A table as labelled points, or as A and b."""

import re
from collections.abc import Sequence
from itertools import compress

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.matrix import integer_matrix
from exactbound.readers.cells import RowReader
from exactbound.readers.columns import Columns
from exactbound.readers.labels import Classes, Label
from exactbound.readers.numerals import ScaledRow
from exactbound.readers.options import CLASS_OPTIONS, ReadOptions, refuse_options
from exactbound.readers.points import Points
from exactbound.readers.rows import RightSide, Rows
from exactbound.readers.spelling import Spelling, is_missing
from exactbound.readers.table import Bulk, BulkRequest, Record, Table
from exactbound.support.arrays import MAX_ENTRIES, Numbered, check_size

SPELLING_ROWS = 100  # that settle the decimal mark for reading in bulk

_TOTAL = re.compile(r"(grand |sub)?totals?:?", re.I)


def interpret(table: Table, options: ReadOptions) -> Points | Rows:
    """Points if there is a label column; otherwise A, with b from a column headed b."""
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
    rows, gatherer = _gather(table, columns, columns.features(options, label), label, options)
    return Points(rows, gatherer.labels, gatherer.classes)


def _unlabelled(table: Table, columns: Columns, options: ReadOptions) -> Rows:
    side = columns.right_side(options)
    features = columns.features(options, side)
    chosen = features if side is None else [*features, side]
    rows, _ = _gather(table, columns, chosen, None, options)
    if side is not None:
        last = rows.matrix.take_columns([len(features)])
        b = [mpq(entry, denominator) for (entry,), denominator in zip(last, rows.denominators)]
        rows.right_side = RightSide(b, f"column {side + 1}")
        rows.matrix = rows.matrix.take_columns(range(len(features)))
        rows.column_names = rows.column_names[:-1]
    return rows


def _gather(
    table: Table, columns: Columns, chosen: list[int], label: int | None, options: ReadOptions
) -> tuple[Rows, "_Gatherer"]:
    if not chosen:
        raise InputError("no column is left for the features")
    if table.read_bulk is not None:
        spelling = table.spelling(chosen, options.get("decimal"), SPELLING_ROWS)
        gatherer = _Gatherer(table, columns, chosen, label, spelling, options)
        mark = spelling.mark or ("." if table.point_is_usual else None)
        if bulk := table.read_bulk(table, BulkRequest(chosen, label, mark, gatherer.leaves_out)):
            return gatherer.in_bulk(bulk), gatherer
    spelling = table.spelling(chosen, options.get("decimal"))
    gatherer = _Gatherer(table, columns, chosen, label, spelling, options)
    return gatherer.row_by_row(), gatherer


class _Gatherer:
    """One pass over a table, which keeps the complete rows of the chosen classes."""

    def __init__(
        self,
        table: Table,
        columns: Columns,
        chosen: list[int],
        label: int | None,
        spelling: Spelling,
        options: ReadOptions,
    ) -> None:
        self._table, self._columns, self._chosen, self._label = table, columns, chosen, label
        self._reader = RowReader(table.unit, columns, chosen, spelling, options)
        self.classes = Classes(options, "" if label is None else f"column {columns.shown(label)}")
        self.labels: list[Label] = []

    def leaves_out(self, record: Record) -> bool:
        return self._read(*record) is None

    def row_by_row(self) -> Rows:
        numerators, denominators, lines = [], [], []
        for line, cells in self._table.records:
            if row := self._read(line, cells):
                numerators.append(tuple(row[0]))
                denominators.append(row[1])
                lines.append(line)
                last = line, cells
                if len(lines) * len(self._chosen) > MAX_ENTRIES:
                    check_size(len(lines), len(self._chosen))
        if not lines:
            raise self._nothing_left()
        return self._rows(Bulk(integer_matrix(numerators), denominators, lines, (), last))

    def in_bulk(self, bulk: Bulk) -> Rows:
        if self._label is None:
            return self._rows(bulk)
        known: dict[str | None, Label] = {}
        kept = []
        for value, line in zip(bulk.labels, bulk.lines):
            found = known.get(value)
            if found is None and (found := self._class_of(line, self._label, value)) is not None:
                known[value] = found
            kept.append(found is not None)
        self.labels = [known[value] for value in compress(bulk.labels, kept)]
        if not self.labels:
            raise self._nothing_left()
        if len(self.labels) < len(kept):
            bulk = bulk._replace(
                matrix=bulk.matrix.take(list(compress(range(len(kept)), kept))),
                denominators=list(compress(bulk.denominators, kept)),
                lines=list(compress(bulk.lines, kept)),
            )
        return self._rows(bulk)

    def _read(self, line: int, cells: list[object]) -> ScaledRow | None:
        if self._label is None:
            return self._reader.read(line, cells)
        found = self._class_of(line, self._label, cells[self._label])
        if found is None or (row := self._reader.read(line, cells)) is None:
            return None
        self.labels.append(found)
        return row

    def _class_of(self, line: int, column: int, value: object) -> Label | None:
        if is_missing(value) and not self.classes.is_named(value):
            self._reader.incomplete(line, column, value)
            return None
        return self.classes.admit(value, f"{self._table.unit} {line}")

    def _nothing_left(self) -> InputError:
        if self._reader.dropped:
            return InputError("every row is incomplete; --ignore leaves out a column")
        self.classes.check_named()
        return InputError("it holds no row of numbers")

    def _rows(self, bulk: Bulk) -> Rows:
        unit, (line, cells) = self._table.unit, bulk.last
        if line == bulk.lines[-1] and _has_total(cells):
            raise InputError(f"{unit} {line} is a row of totals, not of data: delete it")
        return Rows(
            bulk.matrix,
            bulk.denominators,
            Numbered(f"{unit} ", bulk.lines),
            [self._columns.name(j) for j in self._chosen],
            notes=[*self._columns.notes, *self._reader.finish(), *self._table.notes],
        )


def _has_total(cells: Sequence[object]) -> bool:
    return any(isinstance(cell, str) and _TOTAL.fullmatch(cell) for cell in cells)
