"""How thin can a subset of the rows be?"""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.table import attempt
from exactbound.certificate import bound_claim, kappa_claim, write_certificate
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.exact.symbolic import square_root
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.system import System
from exactbound.volumes import Kappa, bit_length, least_volumes
from exactbound.volumes.cluster import connected

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from sympy import Expr


@dataclass(frozen=True)
class Squares:
    squared: mpq
    normalised_squared: mpq


@dataclass(frozen=True)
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

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.exact else Status.NOT_DECIDED

    @property
    def expression(self) -> "Expr | None":
        """κ(A) in SymPy."""
        return square_root(self.squared) if self.exact else None

    @property
    def normalised_expression(self) -> "Expr | None":
        """κ(Â) in SymPy."""
        return square_root(self.normalised_squared) if self.exact else None


def kappa(
    source: Source,
    *,
    time_limit: float | None = None,
    output: FilePath | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> KappaResult:
    """Find κ, the reciprocal of the least nonzero volume, for the rows and for their unit vectors.

    >>> result = kappa(System([[1, 0], [1, 1]]))
    >>> result.expression, result.normalised_expression
    (1, sqrt(2))
    """
    budget = Budget.of(time_limit)
    system = as_system(source, **reading)
    with connected(system, executor, scheduler, checkpoint) as cluster:
        raw, unit = least_volumes(system, budget, cluster)
    facts = (raw.rows, unit.rows, unit.rank, bit_length(system))
    if shortfall := raw.shortfall or unit.shortfall:
        enclosure = Squares(raw.lower, unit.lower), Squares(raw.upper, unit.upper)
        return KappaResult(False, None, None, *facts, *enclosure, shortfall)
    if output is not None:
        _write(output, system, raw, unit)
    return KappaResult(True, raw.squared, unit.squared, *facts)


def _write(output: FilePath, system: System, raw: Kappa, unit: Kappa) -> None:
    model = StepModel.of(system)
    claims = [
        kappa_claim(raw.squared, raw.rows, normalised=False),
        kappa_claim(unit.squared, unit.rows, normalised=True),
        *map(bound_claim, attempt(Problem(system, model), ["lattice"]).bounds.values()),
    ]
    write_certificate(output, system, model, claims)
