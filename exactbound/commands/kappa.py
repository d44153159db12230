"""How thin can a subset of the rows be?"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Unpack

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.table import attempt
from exactbound.certificate import bound_claim, kappa_claim, write_certificate
from exactbound.commands.accounts.kappa import account
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.exact.symbolic import square_root
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.arrays import Labels
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.support.keywords import public
from exactbound.system import System
from exactbound.volumes import Kappa, bit_length, find_kappas
from exactbound.volumes.cluster import DaskClient, connected

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from sympy import Expr


@dataclass(frozen=True)
class Squares:
    squared: mpq
    normalised_squared: mpq


@dataclass(frozen=True, repr=False)
class KappaResult(Result):
    """κ(A)² and κ(Â)², with the rows, counted from 0, whose volumes are the least.

    If either is not `exact`, both are None; then `lower` and `upper` enclose them, the rows attain
    `lower`, and `shortfall` gives the reason. By Lemma 3.1(iv), κ(A) ≤ 2^`bit_length`.
    """

    exact: bool
    squared: mpq | None
    normalised_squared: mpq | None
    subset: tuple[int, ...]
    normalised_subset: tuple[int, ...]
    rank: int
    bit_length: int
    lower: Squares | None = None
    upper: Squares | None = None
    shortfall: str | None = None
    output: FilePath | None = field(default=None, repr=False, compare=False)

    def lines(self) -> Iterator[str]:
        assert self.system is not None
        return account(self, self.system)

    @property
    def enclosure(self) -> tuple[Squares, Squares]:
        """Bounds from below and from above, which are equal if the result is exact."""
        if self.lower and self.upper:
            return self.lower, self.upper
        assert self.squared is not None
        assert self.normalised_squared is not None
        return (Squares(self.squared, self.normalised_squared),) * 2

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.exact else Status.NOT_DECIDED

    @property
    def expression(self) -> "Expr | None":
        """κ(A) in SymPy."""
        return None if self.squared is None else square_root(self.squared)

    @property
    def normalised_expression(self) -> "Expr | None":
        """κ(Â) in SymPy."""
        return None if self.normalised_squared is None else square_root(self.normalised_squared)


@public
def kappa(
    source: Source,
    y: Labels | None = None,
    *,
    time_limit: float | None = None,
    output: FilePath | None = None,
    executor: "Executor | DaskClient | None" = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> KappaResult:
    """Find κ, the reciprocal of the least nonzero volume, for the rows and for their unit vectors.

    >>> result = kappa([[1, 0], [1, 1]])
    >>> result.expression, result.normalised_expression
    (1, sqrt(2))

    source: a system, a file or a matrix; or points, with their labels in `y`.
    time_limit: seconds after which to stop with an enclosure. Without one, a search that is
        estimated at over a minute is not begun.
    output: where to write a certificate, if the result is exact.
    executor: a `concurrent.futures` executor or a Dask client, to run the search on.
    scheduler: the address of a Dask scheduler, to run the search on.
    checkpoint: a file in which to save the search's place, and from which to resume.
    """
    budget = Budget.of(time_limit)
    system = as_system(source, y, **reading)
    with connected(system, executor, scheduler, checkpoint) as cluster:
        raw, unit = find_kappas(system, budget, cluster)
    facts = (raw.rows, unit.rows, unit.rank, bit_length(system))
    if shortfall := raw.shortfall or unit.shortfall:
        enclosure = Squares(raw.lower, unit.lower), Squares(raw.upper, unit.upper)
        return KappaResult(False, None, None, *facts, *enclosure, shortfall, output, system=system)
    if output is not None:
        _write(output, system, raw, unit)
    return KappaResult(True, raw.squared, unit.squared, *facts, output=output, system=system)


def _write(output: FilePath, system: System, raw: Kappa, unit: Kappa) -> None:
    model = StepModel.of(system)
    claims = [
        kappa_claim(raw.lower, raw.rows, normalised=False),
        kappa_claim(unit.lower, unit.rows, normalised=True),
        *map(bound_claim, attempt(Problem(system, model), ["lattice"]).bounds.values()),
    ]
    write_certificate(output, system, model, claims)
