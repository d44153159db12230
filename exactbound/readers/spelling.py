"""How tables spell numbers and gaps: decimal commas, thousands separators, NA."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from exactbound.errors import InputError, quoted

MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null"))
TRUTH_VALUES = {"true": "1", "false": "0"}

_SPACES = " \u00a0\u2009\u202f'’"
_NAMES = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+−]?(?=[{mark}]?\d)(?:[1-9]\d?\d?([{other}{_SPACES}])\d{{3}}(?:\1\d{{3}})*+|\d*+)"
        rf"(?:[{mark}]\d*+)?(?:[eEdD][-+−]?\d+)?"
    )
    for mark, other in _OTHER.items()
}
_PLAIN = {mark: str.maketrans(mark, ".", other + _SPACES) for mark, other in _OTHER.items()}
_OTHER_NUMBERS = re.compile(r"[-+−]?(?:\d+\s*/\s*\d+|inf|infinity|∞|nan)|true|false", re.I)


def is_missing(cell: object) -> bool:
    return (
        cell.strip().lower() in MISSING if isinstance(cell, str) else cell is None or cell != cell
    )


def is_number(cell: str) -> bool:
    """Whether the cell was meant as a number, under any convention."""
    return any(form.fullmatch(cell) for form in (*_WRITTEN_WITH.values(), _OTHER_NUMBERS))


@dataclass(frozen=True)
class Spelling:
    """A table's decimal mark, None if no cell tells, and the reason to give for it."""

    mark: str | None = "."
    reason: str = "the decimal mark is a point"
    usual: str | None = None

    @classmethod
    def given(cls, mark: str) -> "Spelling":
        for symbol, name in _NAMES.items():
            if mark in (symbol, name):
                return cls(symbol, f"--decimal asks for a {name}")
        raise InputError(f"--decimal is point or comma, not {quoted(mark)}")

    @classmethod
    def shown_by(cls, rows: Iterable[tuple[str, list[str]]], usual: str | None) -> "Spelling":
        """Follow the first cell that has one reading only, such as 0,125 or 1,234.5."""
        for place, cells in rows:
            if not re.search("[.,]", "".join(cells)):
                continue
            for cell in map(str.strip, cells):
                marks = [mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(cell)]
                if len(marks) == 1:
                    name = _NAMES[marks[0]]
                    return cls(marks[0], f"{quoted(cell)} on {place} calls for a decimal {name}")
        return cls(None, usual=usual)

    def plain(self, cell: str) -> str:
        """Respell a number as `parse_rational` reads it, and leave other text alone.

        >>> Spelling(",").plain("1.234,5"), Spelling(".").plain("1,234")
        ('1234.5', '1234')
        """
        cell = cell.strip()
        readings = {
            mark: cell.translate(_PLAIN[mark])
            for mark, form in _WRITTEN_WITH.items()
            if form.fullmatch(cell)
        }
        if not readings:
            return TRUTH_VALUES.get(cell.lower(), cell)
        if self.mark in readings:
            return readings[self.mark]
        if self.mark:
            raise InputError(f"{quoted(cell)} has the other decimal mark: {self.reason}")
        if readings.get(".") == readings.get(",") or (self.usual == "." and "," not in cell):
            return readings["."]
        raise InputError(
            f"{quoted(cell)} is ambiguous: it could be {readings.get('.')} (--decimal point) "
            f"or {readings.get(',')} (--decimal comma)"
        )

    def plain_row(self, cells: list[str]) -> list[str]:
        """Respell a row in one pass. A cell that needs more care comes out as no plain number."""
        if self.mark == "." or self.usual == ".":
            return cells
        return [cell.replace(".", "?").replace(",", "." if self.mark else "?") for cell in cells]
