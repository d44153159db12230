"""A matrix as a reader finds it, before the options say what its rows mean."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.matrix import IntegerMatrix, sparse_matrix
from exactbound.origin import Origin
from exactbound.system import System

# The integers of a row that are not zero, by column, and their denominator.
SparseScaled = tuple[Mapping[int, int], int]


class RightSide(NamedTuple):
    """The vector b, and where it was found. It is `requested` if the option rhs named it."""

    values: Sequence[mpq]
    source: str
    requested: bool = False


@dataclass
class Rows:
    """Row i is `matrix[i]` over `denominators[i]`. `notes` say how they were read."""

    matrix: IntegerMatrix
    denominators: Sequence[int]
    row_names: Sequence[str]
    column_names: Sequence[str]
    right_side: RightSide | None = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of_sparse(
        cls, rows: Iterable[SparseScaled], row_names: Sequence[str], column_names: Sequence[str]
    ) -> "Rows":
        denominators = []

        def numerators() -> Iterable[Mapping[int, int]]:
            for integers, denominator in rows:
                denominators.append(denominator)
                yield integers

        matrix = sparse_matrix(numerators(), len(column_names))
        return cls(matrix, denominators, row_names, column_names)

    def __len__(self) -> int:
        return len(self.denominators)

    def vector(self) -> Sequence[mpq]:
        """The entries of a matrix that has one row or one column."""
        if min(self.matrix.shape) != 1:
            raise InputError(
                f"it holds {len(self):,} × {self.matrix.width:,} numbers, not one vector"
            )
        rows = zip(self.matrix, self.denominators)
        return [mpq(entry, denominator) for row, denominator in rows for entry in row]

    def system(
        self, b: Sequence[mpq] | None, relations: str | Sequence[str], origin: Origin
    ) -> System:
        if not self.matrix.width:
            raise InputError("no column is left for the features")
        return System.from_scaled(
            self.matrix,
            self.denominators,
            b,
            relations=relations,
            row_names=self.row_names,
            column_names=self.column_names,
            notes=self.notes,
            origin=origin,
        )
