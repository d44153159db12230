"""The numbers in one row of a table, and what is wrong with a cell that is none."""

import re
from typing import Any

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.readers.columns import Columns
from exactbound.readers.numerals import Numerals, ScaledRow
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.spelling import Spelling, is_missing


class RowReader:
    """Reads the chosen columns of each row, and names the cell at fault."""

    def __init__(
        self,
        unit: str,
        columns: Columns,
        chosen: list[int],
        spelling: Spelling,
        options: ReadOptions,
    ) -> None:
        self._unit, self._columns, self._chosen, self._spelling = unit, columns, chosen, spelling
        self._numerals = Numerals(options.get("floats") or "binary")
        self._may_drop = bool(options.get("drop_incomplete"))
        self._labelled = options.get("label") is not None
        self.dropped: list[int] = []

    def read(self, line: int, cells: list[Any]) -> ScaledRow | None:
        """None for an incomplete row that may be dropped."""
        picked = self._spelling.plain_row([cells[j] for j in self._chosen])
        return self._numerals.quick_row(picked) or self._carefully(line, cells)

    def incomplete(self, line: int, column: int, cell: object) -> None:
        if not self._may_drop:
            empty = cell is None or str(cell) == ""
            what = "the cell is empty" if empty else f"{quoted(cell)} is missing or NaN"
            raise InputError(
                f"{self._place(line, column)}: {what}; --drop-incomplete leaves out such rows"
            )
        self.dropped.append(line)

    def finish(self) -> list[str]:
        """Check the spelling as a whole, and say what was done."""
        notes = self._spelling.finish()
        if self.dropped:
            where = f"{self._unit} {listed(sorted(self.dropped), 3)}"
            notes.append(f"{len(self.dropped):,} incomplete dropped ({where})")
        return notes

    def _carefully(self, line: int, cells: list[Any]) -> ScaledRow | None:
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
        return f"{self._unit} {line}, column {self._columns.shown(column)}"
