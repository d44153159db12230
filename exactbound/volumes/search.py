"""Choosing how to search: subset by subset, through the filter, or not at all."""

from collections.abc import Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from exactbound.errors import NotDecided
from exactbound.support.budget import NUMBA_SECONDS, Budget, progress
from exactbound.volumes.chains import Chain
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.cost import MAX_RANK, NOMINAL_CORES, Cost
from exactbound.volumes.goals import BestSubset, SmallestBasis, settled
from exactbound.volumes.shards import SECOND, SHORTEST_SHARD

# The filter's logarithms fit up to this size.
MAX_BITS = 1 << 21
# For a Chain, the filter keeps a table of every subset of a basis.
MAX_CHAIN_RANK = 20
# Below this much work, setting the filter up costs more than it saves.
SMALL_WORK = SECOND // 400


class SearchOutcome(NamedTuple):
    """The best subsets, one a goal; or the best found, if `shortfall` says why not all."""

    records: list[BestSubset]
    shortfall: str | None = None
    filtered: bool = False


def search(goals: Sequence[SmallestBasis], budget: Budget, cluster: Cluster) -> SearchOutcome:
    """Search once for goals that share their lines. A Chain, if there is one, comes first."""
    records = [goal.first() for goal in goals]
    if goals[0].lines.rank == 1 or settled(goals, records):
        return SearchOutcome(records)
    sizes = sorted({size for goal, best in zip(goals, records) for size in goal.open_sizes(best)})
    cost, allowance = Cost.of(goals, sizes), budget.seconds * SECOND
    small = cost.plain <= max(SMALL_WORK, cost.setup) and cost.orders <= NUMBA_SECONDS * SECOND
    loadable = budget.seconds >= NUMBA_SECONDS or cluster.unbudgeted
    if loadable and not small and _filter_applies(goals):
        return _filter(goals, records, cost, budget, cluster)
    if cost.plain + cost.orders > allowance:
        return SearchOutcome(records, cost.refusal(cost.plain + cost.orders))
    return _try_each(goals, records, sizes, cost, budget)


def _filter_applies(goals: Sequence[SmallestBasis]) -> bool:
    lines = goals[0].lines
    weights = (w.numerator * w.denominator for goal in goals for w in goal.weights)
    bits = lines.rank * max(lines.norms[0].bit_length(), max(weights).bit_length())
    most = MAX_CHAIN_RANK if isinstance(goals[0], Chain) else MAX_RANK
    return bool(lines.rank <= most and bits <= MAX_BITS)


def _try_each(
    goals: Sequence[SmallestBasis],
    records: list[BestSubset],
    sizes: list[int],
    cost: Cost,
    budget: Budget,
) -> SearchOutcome:
    lines = goals[0].lines
    with progress(f"trying {cost.size}", cost.subsets) as advance:
        for size in sizes:
            wanting = [place for place, goal in enumerate(goals) if size in goal.sizes]
            for subset in combinations(range(len(lines)), size):
                if budget.expired():
                    return SearchOutcome(records, "time ran out")
                gram = lines.gram(subset)
                for place in wanting:
                    records[place] = goals[place].improve(records[place], subset, gram)
                advance(1)
    return SearchOutcome(records)


def _filter(
    goals: Sequence[SmallestBasis],
    records: list[BestSubset],
    cost: Cost,
    budget: Budget,
    cluster: Cluster,
) -> SearchOutcome:
    cores = cluster.workers if budget.timed else NOMINAL_CORES
    allowance, setup_allowance = budget.seconds * SECOND * cores, budget.seconds * SECOND
    affordable = cluster.unbudgeted or (
        cost.filtered <= allowance and cost.setup <= setup_allowance
    )
    refusal = cost.refusal(cost.setup + (cost.filtered - cost.setup) // NOMINAL_CORES)
    # Where the estimate says no, pruning by the lattice may still end the search at once.
    probe = SHORTEST_SHARD // 4 if affordable else min(SECOND, budget.seconds * SECOND / 10)
    if not affordable and cost.setup > probe:
        return SearchOutcome(records, refusal)

    from exactbound.support.compiled import announcing
    from exactbound.volumes.driver import Driver

    try:
        driver = Driver(goals, budget, cluster)
    except NotDecided as reason:
        return SearchOutcome(records, str(reason))
    task = f"searching {cost.size}"
    with announcing() as compiled:
        if driver.probe(probe, task):
            return SearchOutcome(driver.records, filtered=True)
        if not affordable:
            return SearchOutcome(driver.records, refusal)
        if driver.finish(inf if budget.timed or cluster.unbudgeted else allowance, task):
            return SearchOutcome(driver.records, filtered=True)
    if budget.timed and compiled():
        advice = "one run with no time limit compiles it for good"
        return SearchOutcome(driver.records, f"time ran out on compiling the search; {advice}")
    if budget.timed:
        share = 100 * driver.done // len(driver.shards)
        return SearchOutcome(
            driver.records, f"time ran out {share}% of the way through {cost.size}"
        )
    projected = driver.spent * len(driver.shards) // (driver.done + 1)
    return SearchOutcome(driver.records, f"{cost.refusal(projected // NOMINAL_CORES)}, or more")
