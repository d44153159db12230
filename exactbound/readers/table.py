"""A table of cells, from text, a workbook or memory, before any column has a part to play."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, tee
from typing import Any, NamedTuple

from exactbound.matrix import IntegerMatrix
from exactbound.readers.columns import Columns
from exactbound.readers.spelling import Spelling

Record = tuple[int, list[Any]]


class BulkRequest(NamedTuple):
    """What to read in bulk: the `chosen` columns as numbers, and the column of labels.

    `mark` is the decimal mark, if one is allowed. Any row that is not plain is handed to
    `leaves_out`, which drops it, raises, or says that it counts after all.
    """

    chosen: list[int]
    label: int | None
    mark: str | None
    leaves_out: Callable[[Record], bool]


class Bulk(NamedTuple):
    """The plain rows of a table, with their numbers in it, their labels, and the last in full."""

    matrix: IntegerMatrix
    denominators: Sequence[int]
    lines: Sequence[int]
    labels: Sequence[str | None]
    last: Record


@dataclass
class Table:
    """Rows of one width, each with its number in the file. A column with no name has "".

    `blank` are columns with nothing in them. Unless `may_have_marks`, no cell is text with a
    decimal mark, and cells may be Python's numbers. `read_bulk` is a quicker way to the same
    rows, and gives None if it cannot read them all.
    """

    names: list[str]
    records: Iterator[Record]
    unit: str = "row"
    notes: list[str] = field(default_factory=list)
    blank: Sequence[int] = ()
    point_is_usual: bool = True
    may_have_marks: bool = True
    read_bulk: Callable[["Table", BulkRequest], Bulk | None] | None = None

    def first(self, count: int) -> list[Record]:
        first = list(islice(self.records, count))
        self.records = chain(first, self.records)
        return first

    def columns(self) -> Columns:
        sample = [cells for _, cells in self.first(20)] if any(self.names) else None
        return Columns(self.names, self.blank, sample)

    def spelling(
        self, columns: Sequence[int], decimal: str | None = None, rows: int | None = None
    ) -> Spelling:
        """How the numbers are written, going by the option, or else by at most so many rows."""
        spelling = Spelling(self.point_is_usual)
        if decimal is not None:
            spelling.obey(decimal)
        elif self.may_have_marks:
            self.records, ahead = tee(self.records)
            spelling.learn(
                (f"{self.unit} {line}", [cells[j] for j in columns])
                for line, cells in islice(ahead, rows)
            )
        return spelling
