"""Refusing, before any work, a system with too many flats."""

from dataclasses import dataclass
from math import comb

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.rounding import decimal
from exactbound.gauge.flats import nonzero_lines
from exactbound.support.budget import Budget
from exactbound.system import System

MAX_FLATS = 50_000
MAX_COVERS = 1_500_000
FIRST_ROWS = 64

_ADVICE = "Try fewer rows or columns; `certify` bounds the iterates without listing flats"


@dataclass(frozen=True)
class Size:
    """The most flats, covers and nested pairs of flats that a system can have.

    Rows in general position attain these counts. `weight` is the cost of arithmetic on this
    system's numbers, relative to short ones.
    """

    flats: int
    covers: int
    nested: int
    rank: int
    dimension: int
    weight: float

    @classmethod
    def of(cls, system: System) -> "Size":
        """The counts for a system. Past the stated limits it raises NotDecided."""
        _refuse_by_the_first_rows(system)
        return cls._counted(system)

    @classmethod
    def _counted(cls, system: System) -> "Size":
        lines, rank = nonzero_lines(system), system.rank
        counts = [1]
        for j in range(1, rank):
            counts.append(counts[-1] * (len(lines) - j + 1) // j)
        flats = sum(counts) + 1
        covers = sum(count * (len(lines) - j) for j, count in enumerate(counts))
        for count, limit, noun in (
            (flats, MAX_FLATS, "flats"),
            (covers, MAX_COVERS, f"pairs of a row and one of {_shown(flats)} flats"),
        ):
            if count > limit:
                raise NotDecided(
                    f"{len(lines):,} directions of rank {rank} give up to {_shown(count)} {noun}, "
                    f"past the limit of {limit:,}. {_ADVICE}"
                )
        nested = sum(comb(len(lines), j) * 2**j for j in range(rank))
        sizes, contents = system.matrix.sizes, system.matrix.contents
        bits = max((sizes[rows[0]] // contents[rows[0]]).bit_length() for rows in lines)
        return cls(flats, covers, nested, rank, system.dimension, 1 + (rank * bits / 250) ** 1.3)

    def radii_seconds(self) -> float:
        return self.covers * (3 + self.dimension / 2 + self.rank**2 / 20) * 1e-6

    def lemma_seconds(self, steps: int) -> float:
        inclusions = self.covers * (130 + (self.rank + 1) ** 2) + self.nested * 20
        gauges = 6 * (steps + 50) * (self.flats + 20) * (1 + self.dimension / 20)
        return 3 * self.radii_seconds() + (inclusions + gauges) * 1e-6

    def afford(self, seconds: float, budget: Budget) -> None:
        """Refuse work that would take `seconds` on short numbers, if it is past the budget."""
        if (needed := seconds * self.weight) > budget.seconds:
            raise NotDecided(
                f"up to {self.flats:,} flats would take about {needed:,.0f} s, past the limit of "
                f"{budget.seconds:g} s, which --time-limit sets. {_ADVICE}"
            )


def _refuse_by_the_first_rows(system: System) -> None:
    """More rows never give fewer flats, so a large system is refused without its rank."""
    count = FIRST_ROWS
    while 2 * count < len(system):
        first = System.from_scaled(system.matrix.take(range(count)), system.denominators[:count])
        if first.nonzero_rows:
            try:
                Size._counted(first)
            except NotDecided as error:
                raise NotDecided(f"in the first {count:,} rows alone, {error}") from None
        count *= 4


def _shown(count: int) -> str:
    return f"{count:,}" if count < 10**12 else decimal(mpq(count), "up")
