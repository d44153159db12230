"""κ and κ̂: the reciprocals of the least nonzero volumes."""

from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.linear import null_vectors
from exactbound.support.budget import Budget
from exactbound.system import System
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.exchange import local_minima
from exactbound.volumes.goals import (
    BestSubset,
    SmallestBasis,
    SmallestSubset,
    row_weights,
    unit_weights,
)
from exactbound.volumes.lines import MAX_LATTICE_WORK, Lines
from exactbound.volumes.search import SearchOutcome, search
from exactbound.volumes.shards import SECOND

# Past this rank the filter loses accuracy, so few lines beyond the rank are searched in the dual.
DUAL_RANK = 20


class Kappa(NamedTuple):
    """`lower` ≤ κ² ≤ `upper`, where `rows` attain `lower`. `shortfall` says why they differ."""

    lower: mpq
    upper: mpq
    rows: tuple[int, ...]
    rank: int
    shortfall: str | None = None

    @property
    def squared(self) -> mpq | None:
        return self.lower if self.lower == self.upper else None


def find_kappas(
    system: System, budget: Budget, cluster: Cluster | None = None
) -> tuple[Kappa, Kappa]:
    """κ(A)², over subsets of every size, and κ(Â)². Both are 1 if no row is nonzero."""
    lines, cluster = Lines.of(system).sharpened(), cluster or Cluster()
    if not lines:
        return (Kappa(mpq(1), mpq(1), (), 0),) * 2
    raw, unit = SmallestSubset(lines, row_weights(lines)), SmallestBasis(lines, unit_weights(lines))
    if _dual_is_better(lines, budget.share(0.45)):
        unit_outcome = search_bases(unit, budget.share(0.45), cluster)
        raw_outcome = search([raw], budget.share(0.45), cluster)
    else:
        raw_outcome = unit_outcome = search([raw, unit], budget.share(0.9), cluster)
    return (
        _enclosure(raw, raw_outcome.records[0], raw_outcome.shortfall, budget.share(0.01)),
        _enclosure(unit, unit_outcome.records[-1], unit_outcome.shortfall, budget.share(0.01)),
    )


def search_bases(goal: SmallestBasis, budget: Budget, cluster: Cluster) -> SearchOutcome:
    """Search for one least basis, through its complement if that is the smaller."""
    lines = goal.lines
    if not _dual_is_better(lines, budget):
        return search([goal], budget, cluster)
    # Let the columns of N span the dependencies among the lines. Then |det| of a basis is
    # a constant times |det| of the rows of N outside it.
    dependencies = null_vectors(list(zip(*lines.vectors)))
    dual = Lines.spanned_by(zip(*dependencies), [1] * len(lines))
    lightest = [min((t * t / goal.weights[i], i) for i, t in members) for members in dual.members]
    outcome = search([SmallestBasis(dual, [weight for weight, _ in lightest])], budget, cluster)
    outside = {lightest[line][1] for line in outcome.records[0].subset}
    basis = tuple(line for line in range(len(lines)) if line not in outside)
    return outcome._replace(records=[goal.record(basis)])


def thin_bases(system: System, count: int, budget: Budget) -> list[tuple[int, ...]]:
    """Up to `count` bases of rows that are nearly dependent, the thinnest first."""
    if not (lines := Lines.of(system)):
        return []
    found = local_minima(SmallestBasis(lines, unit_weights(lines)), count, budget)
    return [lines.rows(record.subset) for record in found]


def _dual_is_better(lines: Lines, budget: Budget) -> bool:
    spare = len(lines) - lines.rank
    allowance = min(MAX_LATTICE_WORK, budget.seconds * SECOND)
    return 0 < spare <= DUAL_RANK < lines.rank and lines.lattice_work <= allowance


def _enclosure(
    goal: SmallestBasis, best: BestSubset, shortfall: str | None, budget: Budget
) -> Kappa:
    floor = best.value
    if shortfall and goal.open_sizes(best):
        with suppress(NotDecided):  # the time limit has passed, and the record will do
            best = min(best, local_minima(goal, 20, budget)[0])
        floor = min(map(goal.floor, goal.open_sizes(best)), default=best.value)
    rows = goal.lines.rows(best.subset)
    shortfall = shortfall if floor < best.value else None
    return Kappa(1 / best.value, 1 / floor, rows, goal.lines.rank, shortfall)
