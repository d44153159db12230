"""The lattice that integer rows generate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import prod

from flint import fmpz_mat

from exactbound.exact.linear import (
    IntegerRows,
    gram_determinant,
    independent_rows,
    integer_rows,
    solve,
)

BATCH_ENTRIES = 50_000


@dataclass(frozen=True)
class Lattice:
    """The lattice of `rows`, given independent rows among them, `spanning`, with the same span.

    The work is done on as many columns as the rank: FLINT's Hermite form is slow on any more.

    >>> lattice = Lattice([[2, 0, 2], [0, 2, 2], [1, 1, 2]], [[2, 0, 2], [0, 2, 2]])
    >>> lattice.basis(), lattice.covolume_squared
    ([[1, 1, 2], [0, 2, 2]], 12)
    """

    rows: Iterable[Sequence[int]]
    spanning: IntegerRows

    @cached_property
    def columns(self) -> list[int]:
        """The first coordinates that tell the vectors of the span apart."""
        return independent_rows(list(zip(*self.spanning)))

    def projected(self, rows: IntegerRows) -> list[list[int]]:
        return [[row[j] for j in self.columns] for row in rows]

    @cached_property
    def index(self) -> int:
        """The covolume of the lattice's image on `columns`."""
        return prod(row[j] for j, row in enumerate(self._hermite))

    @cached_property
    def covolume_squared(self) -> int:
        if len(self.columns) == len(self.spanning[0]):
            return self.index**2
        minor = int(fmpz_mat(self.projected(self.spanning)).det())
        return gram_determinant(self.spanning) * self.index**2 // minor**2

    def basis(self) -> list[list[int]]:
        """The Hermite form."""
        if len(self.columns) == len(self.spanning[0]):
            return self._hermite
        whole = fmpz_mat([list(row) for row in self.spanning])
        lift, denominator = solve(fmpz_mat(self.projected(self.spanning)), whole)
        return integer_rows(fmpz_mat(self._hermite) * lift / denominator)

    @cached_property
    def _hermite(self) -> list[list[int]]:
        # A few rows nearly always generate the whole lattice, and testing a row for membership
        # is far cheaper than reducing it. So rows join in growing batches, if they are new.
        rank, waiting = len(self.spanning), iter(self.rows)
        form = _hermite_form(self.projected([*self.spanning, *islice(waiting, 8)]), rank)
        size, batch = rank + 8, list[list[int]]()
        while any(row[j] != 1 for j, row in enumerate(form)):
            if not (batch := batch or self.projected(list(islice(waiting, size)))):
                break
            solved, denominator = solve(fmpz_mat(form).transpose(), fmpz_mat(batch).transpose())
            if denominator == 1:
                size, batch = min(2 * size, BATCH_ENTRIES // rank + 1), []
            else:
                pairs = zip(batch, integer_rows(solved.transpose()))
                batch = [row for row, point in pairs if any(x % denominator for x in point)]
                form = _hermite_form(form + batch[: rank + 8], rank)
        return form


def _hermite_form(rows: list[list[int]], rank: int) -> list[list[int]]:
    return integer_rows(fmpz_mat(rows).hnf())[:rank]
