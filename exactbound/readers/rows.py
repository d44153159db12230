"""A matrix as a reader finds it, before the options say what its rows mean."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.origin import Origin
from exactbound.support.arrays import check_size
from exactbound.system import System

# Every integer of a row, or those that are not zero, by column.
Integers = Sequence[int] | dict[int, int]


class RightSide(NamedTuple):
    """The vector b, and where it was found. It is `requested` if the option rhs named it."""

    values: Sequence[mpq]
    source: str
    requested: bool = False


@dataclass
class Rows:
    """Row i is `numerators[i]` over `denominators[i]`. `notes` say how they were read."""

    column_names: Sequence[str]
    row_names: list[str] = field(default_factory=list)
    numerators: list[Integers] = field(default_factory=list)
    denominators: list[int] = field(default_factory=list)
    right_side: RightSide | None = None
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.denominators)

    @property
    def width(self) -> int:
        return len(self.column_names)

    def append(self, name: str, integers: Integers, denominator: int) -> None:
        self.row_names.append(name)
        self.numerators.append(integers)
        self.denominators.append(denominator)

    def dense(self, row: int) -> Sequence[int]:
        integers = self.numerators[row]
        if not isinstance(integers, dict):
            return integers
        entries = [0] * self.width
        for column, entry in integers.items():
            entries[column] = entry
        return entries

    def entry(self, row: int, column: int) -> int:
        integers = self.numerators[row]
        return integers.get(column, 0) if isinstance(integers, dict) else int(integers[column])

    def columns_of(self, row: int) -> Iterable[int]:
        """The columns in which a row may be other than zero."""
        integers = self.numerators[row]
        return sorted(integers) if isinstance(integers, dict) else range(self.width)

    def vector(self) -> Sequence[mpq]:
        """The entries of a matrix that has one row or one column."""
        if min(len(self), self.width) != 1:
            raise InputError(f"it holds {len(self):,} × {self.width:,} numbers, not one vector")
        return [
            mpq(entry, denominator)
            for row, denominator in enumerate(self.denominators)
            for entry in self.dense(row)
        ]

    def check_width(self) -> None:
        if not self.width:
            raise InputError("no column is left for the features")

    def system(
        self, b: Sequence[mpq] | None, relations: str | Sequence[str], origin: Origin | None = None
    ) -> System:
        self.check_width()
        check_size(len(self), self.width)
        return System.from_scaled(
            map(self.dense, range(len(self))),
            self.denominators,
            b,
            relations=relations,
            row_names=self.row_names,
            column_names=self.column_names,
            notes=self.notes,
            origin=origin or Origin(),
        )
