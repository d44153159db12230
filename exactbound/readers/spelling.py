"""How tables spell numbers and gaps: decimal commas, thousands separators, NA."""

import re
from collections.abc import Iterable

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
    if hasattr(cell, "denominator"):
        return False
    return cell is None or str(cell).strip().lower() in MISSING


def is_number(cell: str) -> bool:
    """Whether the cell was meant as a number, under any convention."""
    return any(form.fullmatch(cell) for form in (*_WRITTEN_WITH.values(), _OTHER_NUMBERS))


class Spelling:
    """How one table writes its numbers. The decimal mark is None until a cell or option tells."""

    def __init__(self, point_is_usual: bool = True) -> None:
        self.mark: str | None = None
        self._point_is_usual = point_is_usual
        self._reason = "a point is expected"
        self._groups = self._groups_surely = False
        self._doubt: str | None = None

    def obey(self, option: str) -> None:
        marks = [mark for mark, name in _NAMES.items() if option in (mark, name)]
        if not marks:
            raise InputError(f"--decimal is point or comma, not {quoted(option)}")
        self.mark, self._reason = marks[0], f"--decimal asks for a {_NAMES[marks[0]]}"
        self._groups_surely = True

    def learn(self, rows: Iterable[tuple[str, list[str]]]) -> None:
        """Follow the first cell that has one reading only, such as 0,125 or 1,234.5."""
        for place, cells in rows:
            text = "".join(cells)
            for cell in cells if "." in text or "," in text else ():
                if len(readings := _readings(cell)) == 1:
                    [self.mark] = readings
                    name = _NAMES[self.mark]
                    self._reason = f"{quoted(cell)} on {place} calls for a decimal {name}"
                    return

    def plain(self, cell: str, place: str) -> str:
        """Respell a number as `parse_rational` reads it, and leave other text alone."""
        if not (readings := _readings(cell)):
            return TRUTH_VALUES.get(cell.lower(), cell)
        mark = self.mark or "."
        if mark not in readings:
            raise InputError(f"{place}: {quoted(cell)} has the other decimal mark; {self._reason}")
        grouped = _OTHER[mark] in cell
        self._groups |= grouped
        self._groups_surely |= grouped and len(readings) == 1
        unsure = grouped or not (self.mark or self._point_is_usual)
        if unsure and self._doubt is None and len(set(readings.values())) == 2:
            self._doubt = (
                f"{place}: {quoted(cell)} is ambiguous: it could be {readings['.']} "
                f"(--decimal point) or {readings[',']} (--decimal comma)"
            )
        return readings[mark]

    def finish(self) -> list[str]:
        """Refuse 1,234 as thousands unless a cell such as 1,234.5 has shown that it is."""
        if self._doubt and not self._groups_surely:
            raise InputError(self._doubt)
        return ["decimal commas"] * (self.mark == ",") + ["thousands separators"] * self._groups

    def plain_row(self, cells: list[str]) -> list[str]:
        """Respell a row in one pass. A cell that needs more care comes out as no plain number."""
        if self.mark == "." or (self.mark is None and self._point_is_usual):
            return cells
        return [cell.replace(".", "?").replace(",", "." if self.mark else "?") for cell in cells]


def _readings(cell: str) -> dict[str, str]:
    """What the cell says under each decimal mark that suits it.

    >>> _readings("1,234"), _readings("1.234,5")
    ({'.': '1234', ',': '1.234'}, {',': '1234.5'})
    """
    return {
        mark: cell.translate(_PLAIN[mark])
        for mark, form in _WRITTEN_WITH.items()
        if form.fullmatch(cell)
    }
