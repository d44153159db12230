"""What a page or a handout is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.bounds.table import Attempts, by_size
from exactbound.exact.numbers import Vector
from exactbound.exact.roots import RootSum
from exactbound.gauge import Body, inclusions
from exactbound.gauge.cylinders import Inclusion
from exactbound.gauge.section5 import InclusionName
from exactbound.gauge.statements import Statement
from exactbound.report.orders import OrderLine
from exactbound.steps import StepModel
from exactbound.system import System
from exactbound.witness import Witness


class Refutation(Protocol):
    """The part of an erratum that can be drawn."""

    @property
    def name(self) -> str: ...
    @property
    def system(self) -> System: ...
    @property
    def iterates(self) -> tuple[Vector, ...]: ...
    @property
    def printed_bound(self) -> RootSum | None: ...
    @property
    def values(self) -> Mapping[str, mpq]: ...


class Rung(NamedTuple):
    """A row of the ladder's highest chain, its u², and R² once it has joined, rounded up."""

    row: int
    overshoot_squared: mpq
    radius_squared: mpq


@dataclass(frozen=True)
class Lesson:
    """One instance, and all that was found about it.

    `reading` and `verdict` say in words what was read, and whether it has a solution.
    If it is too large for its flats to be listed, it has no `body` and no `statements`.
    """

    system: System
    model: StepModel
    reading: str
    verdict: str
    rank: int | None
    attempts: Attempts
    orders: Sequence[OrderLine]
    witness: Witness
    rungs: Sequence[Rung]
    run: Sequence[Vector]
    body: Body | None
    statements: Mapping[str, Statement]
    errata: Sequence[Refutation]

    @property
    def bounds(self) -> list[Bound]:
        """Least first."""
        return sorted(self.attempts.bounds.values(), key=by_size)

    def case(self, name: InclusionName) -> Inclusion | None:
        """One proved inclusion of a statement of §5; where it can, not one about the zero flat."""
        first = None
        for each in inclusions(self.body.radii, name) if self.body else ():
            if each.holds and each.conclusion.flat.rank:
                return each
            first = first or (each if each.holds else None)
        return first
