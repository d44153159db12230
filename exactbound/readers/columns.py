"""Choosing columns by name or number, and knowing row numbers from features."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any
from unicodedata import normalize

from exactbound.errors import InputError, quoted
from exactbound.readers.identifiers import record_numbers
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.rows import Rows

# What pandas and R call an index that has been saved and read again; then what people call one.
_INDEX_NAMES = re.compile(r"unnamed: 0(\.\d+)?|row\.?names|\.\.\.1|#", re.I)
_COUNTER_NAMES = re.compile(r"index|level_0|row(id)?|(s[lr]?[. _]*)?no\.?|nr\.?|obs", re.I)
_ID_NAMES = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*)|.*[a-z]I[Dd]")
_COORDINATES = re.compile(r"(i,j|rows?,col(umn)?s?),(?!k$|b$)\w+", re.I)


class Columns:
    """The columns of a table, from 0. `notes` gathers what was chosen.

    Given a `sample` of rows, it looks for columns of row names.
    """

    def __init__(
        self,
        names: Sequence[str],
        blank: Sequence[int] = (),
        sample: Sequence[list[Any]] | None = None,
    ) -> None:
        self.names = names
        self.notes: list[str] = []
        self._filled = sorted(set(range(len(names))) - set(blank))
        self._features: list[int] = []
        self._row_names: list[int] = []
        self._identifiers: list[int] = []
        if sample is not None and len(self._filled) > 1 and any(names):
            self._row_names = [j for j in self._filled if self._names_rows(j, sample)]
            self._identifiers = [j for j in self._filled if _ID_NAMES.fullmatch(names[j])]

    def name(self, column: int) -> str:
        return self.names[column] or f"x{column + 1}"

    def shown(self, column: int) -> str:
        name = self.names[column]
        return f"{column + 1} ({listed([name])})" if name else str(column + 1)

    def option_for(self, column: int) -> str:
        """A way to name the column that is safe to paste into a shell."""
        name = self.names[column]
        plain = re.fullmatch(r"\w{1,30}", name) and self.names.count(name) == 1
        return name if plain else str(column + 1)

    def find(self, wanted: object, option: str) -> int:
        """An exact name comes first, then a number from 1, then a name in any case."""
        text = str(wanted).strip()
        found = [j for j, name in enumerate(self.names) if name and name == text]
        if not found and re.fullmatch(r"[0-9]{1,9}", text) and 0 < int(text) <= len(self.names):
            return int(text) - 1
        found = found or [j for j in self._filled if _folded(self.name(j)) == _folded(text)]
        if len(found) == 1:
            return found[0]
        if found:
            numbers = listed(j + 1 for j in found)
            raise InputError(f"{option}: columns {numbers} are all {quoted(text)}; give a number")
        known = f" ({listed(self.names, 12)})" if any(self.names) else ", with no header"
        raise InputError(
            f"{option}: there is no column {quoted(text)}; "
            f"the columns are 1 to {len(self.names)}{known}"
        )

    def right_side(self, options: ReadOptions) -> int | None:
        """The column headed b, unless an option gives it another part."""
        taken = {*self._all(options.get("columns"), "--columns"), *self._ignored(options)}
        free = [j for j in self._filled if j not in taken]
        sides = [j for j in free if self.names[j] == "b"]
        if len(free) == 1 and not taken and self.names[free[0]].lower() in ("b", "rhs"):
            return free[0]
        if len(sides) > 1:
            raise InputError(f"columns {listed(j + 1 for j in sides)} are all headed b")
        if options.get("columns") is None and _COORDINATES.fullmatch(",".join(self.names)):
            raise InputError(
                f"the columns {listed(self.names)} could list the entries of a sparse matrix, "
                "which is read as Matrix Market; if they are A's own, give --columns 1-3"
            )
        if sides and options.get("columns") is None and {"a", "c"} <= set(self.names):
            raise InputError(
                f"among the columns a, b and c, column {self.shown(sides[0])} could be the right "
                "side or part of A: name the columns of A in --columns"
            )
        if sides or "A" in self.names:
            return sides[0] if sides else None
        for j in free:
            if self.names[j].lower() in ("b", "rhs"):
                raise InputError(
                    f"column {self.shown(j)} could be the right side or part of A: "
                    "head it b, or name it in --columns or --ignore"
                )
        return None

    def features(self, options: ReadOptions, apart: int | None = None) -> list[int]:
        """The columns of A, given the one that holds the label or the right side."""
        ignored = set(self._ignored(options))
        if options.get("columns") is not None:
            chosen = self._all(options["columns"], "--columns")
            if apart in chosen:
                raise InputError(f"--columns: column {self.shown(apart)} is the label")
            if len(set(chosen)) < len(chosen):
                raise InputError("--columns names a column twice")
        else:
            others = {apart, *ignored, *self._row_names}
            chosen = self._features = [j for j in self._filled if j not in others]
            if not options.get("unasked"):
                self._refuse_identifier_names(chosen)
        chosen = self._features = [j for j in chosen if j not in ignored]
        self.notes.append(f"columns {listed(self.names[j] or j + 1 for j in chosen)}")
        if unused := sorted(set(self._row_names) - {*chosen, apart}):
            self.notes.append(f"column {listed(map(self.shown, unused))} left out as row names")
        return chosen

    def refuse_record_numbers(self, rows: Rows) -> None:
        """Ask about a feature whose values seem to number the rows."""
        names = enumerate(self.names[j] for j in self._features)
        counters = {place for place, name in names if _COUNTER_NAMES.fullmatch(name)}
        first_leads = self._features[:1] == self._filled[:1]
        if (found := record_numbers(rows, first_leads, counters)) is not None:
            raise self._identifier(
                self._features[found], "holds whole numbers that seldom repeat, like record numbers"
            )

    def _refuse_identifier_names(self, chosen: list[int]) -> None:
        if found := set(self._identifiers).intersection(chosen):
            raise self._identifier(min(found), "looks like an identifier")

    def _identifier(self, column: int, evidence: str) -> InputError:
        return InputError(
            f"column {self.shown(column)} {evidence}: leave it out with "
            f"--ignore {self.option_for(column)}, "
            f"or keep it with --columns {_ranges(self._features, self.names)}"
        )

    def _ignored(self, options: ReadOptions) -> list[int]:
        return self._all(options.get("ignore"), "--ignore")

    def _all(self, wanted: Any, option: str) -> list[int]:
        if wanted is None:
            return []
        if isinstance(wanted, str) and wanted not in self.names:
            wanted = [part for part in wanted.split(",") if part.strip()]
        elif isinstance(wanted, str) or not hasattr(wanted, "__iter__"):
            wanted = [wanted]
        return [j for part in wanted for j in self._span(part, option)]

    def _span(self, part: object, option: str) -> range:
        ends = re.fullmatch(r"\s*([0-9]{1,9})-([0-9]{1,9})\s*", str(part))
        if ends and part not in self.names and 0 < int(ends[1]) <= int(ends[2]) <= len(self.names):
            return range(int(ends[1]) - 1, int(ends[2]))
        column = self.find(part, option)
        return range(column, column + 1)

    def _names_rows(self, column: int, sample: Sequence[list[Any]]) -> bool:
        """As a feature, such a column can make any data separable."""
        name, first = self.names[column], column == self._filled[0]
        if first and (not name or _INDEX_NAMES.fullmatch(name)):
            return True
        if not any(form.fullmatch(name) for form in (_INDEX_NAMES, _COUNTER_NAMES, _ID_NAMES)):
            return False
        cells = [str(row[column]).strip() for row in sample]
        counts = any(cells == [str(i + start) for i in range(len(cells))] for start in (0, 1))
        return counts or name.lower().startswith("unnamed: 0")


def _ranges(columns: Sequence[int], names: Sequence[str]) -> str:
    """Columns as --columns takes them. A lone number would lose to a column of that name.

    >>> _ranges([0, 1, 2, 4], []), _ranges([0], ["0", "1"])
    ('1-3,5', '1-1')
    """
    ranges = []
    for _, run in groupby(enumerate(columns), key=lambda pair: pair[1] - pair[0]):
        numbers = [str(column + 1) for _, column in run]
        alone = len(numbers) == 1 and numbers[0] not in names
        ranges.append(numbers[0] if alone else f"{numbers[0]}-{numbers[-1]}")
    return ",".join(ranges)


def _folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
