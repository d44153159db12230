"""Choosing how to search: subset by subset, through the filter, or not at all."""

from collections.abc import Sequence
from itertools import combinations
from math import comb, inf
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.budget import Budget, progress
from exactbound.exact.rounding import decimal
from exactbound.volumes.chains import Chain
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.goals import Record, Volume, settled
from exactbound.volumes.lines import Lines
from exactbound.volumes.shards import SECOND, SHORTEST_SHARD, walk_work

# The filter's error bound is proved up to this rank, and its logarithms fit up to this size.
MAX_RANK, MAX_BITS = 40, 1 << 22
# A table of every subset of one basis must fit in memory.
MAX_CHAIN_RANK = 20
# Below this much work, setting the filter up costs more than it saves.
SMALL_WORK = SECOND // 400
NOMINAL_CORES = 2


class Outcome(NamedTuple):
    """The best subsets found, one a goal. They are the best there are unless `shortfall` says why."""

    records: list[Record]
    shortfall: str | None = None
    filtered: bool = False


def search(goals: Sequence[Volume], budget: Budget, cluster: Cluster) -> Outcome:
    """Search once for goals that share their lines. A Chain, if there is one, comes first."""
    lines, records = goals[0].lines, [goal.first() for goal in goals]
    if lines.rank == 1 or settled(goals, records):
        return Outcome(records)
    sizes = sorted({size for goal, best in zip(goals, records) for size in goal.open_sizes(best)})
    subsets = sum(comb(len(lines), size) for size in sizes)
    plain_work = sum(comb(len(lines), size) * lines.gram_work(size) for size in sizes)
    is_chain = isinstance(goals[0], Chain)
    if is_chain and lines.rank > MAX_CHAIN_RANK:
        orders = lines.rank * lines.gram_work(lines.rank) << lines.rank
        return Outcome(records, _too_long(subsets, walk_work(len(lines), lines.rank - 2) + orders))
    setup = len(lines) * lines.gram_work(lines.rank) // 2 if _filter_applies(goals) else inf
    if plain_work <= max(SMALL_WORK, setup) and not (is_chain and lines.rank > 10):
        if plain_work <= budget.seconds * SECOND:
            return _try_each(goals, records, sizes, budget)
        return Outcome(records, _too_long(subsets, plain_work))
    if setup == inf:
        return Outcome(records, "its numbers are too long")
    depth = min(sizes[-1] - 1, lines.rank - 2)
    work = int(setup) + sum(walk_work(len(lines), level) for level in range(depth + 1))
    cores = NOMINAL_CORES if budget.deadline == inf else cluster.workers
    affordable = cluster.patient or work <= budget.seconds * SECOND * cores
    glance = min(SECOND, budget.seconds * SECOND / 10)
    if not affordable and setup > glance:
        return Outcome(records, _too_long(subsets, work // NOMINAL_CORES))

    from exactbound.volumes.driver import Driver  # Numba takes half a second to load

    driver = Driver(goals, budget, cluster)
    # Where the estimate says no, pruning by the lattice may still end the search at a glance.
    if driver.scout(SHORTEST_SHARD // 2 if affordable else glance):
        return Outcome(driver.records, filtered=True)
    if not affordable:
        return Outcome(driver.records, _too_long(subsets, work // NOMINAL_CORES))
    counted = budget.deadline == inf and not cluster.patient
    allowance = budget.seconds * SECOND * cores if counted else inf
    if driver.finish(allowance, f"searching {_about(subsets)} subsets"):
        return Outcome(driver.records, filtered=True)
    share = 100 * driver.done // len(driver.shards)
    return Outcome(driver.records, f"time ran out {share}% through {_about(subsets)} subsets")


def _filter_applies(goals: Sequence[Volume]) -> bool:
    lines = goals[0].lines
    weights = (w.numerator * w.denominator for goal in goals for w in goal.weights)
    longest = max(lines.norms[0], max(weights)).bit_length()
    return bool(lines.rank <= MAX_RANK and lines.rank * longest <= MAX_BITS)


def _try_each(
    goals: Sequence[Volume], records: list[Record], sizes: list[int], budget: Budget
) -> Outcome:
    lines: Lines = goals[0].lines
    with progress("trying every subset", sum(comb(len(lines), size) for size in sizes)) as advance:
        for size in sizes:
            wanting = [place for place, goal in enumerate(goals) if size in goal.sizes]
            for subset in combinations(range(len(lines)), size):
                if budget.expired():
                    return Outcome(records, "time ran out")
                gram = lines.gram(subset)
                for place in wanting:
                    records[place] = goals[place].improve(records[place], subset, gram)
                advance(1)
    return Outcome(records)


def _about(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"about {decimal(mpq(count), 'up', 2)}"


def _too_long(subsets: int, work: int) -> str:
    amount, unit = mpq(work, SECOND), "seconds"
    for larger, factor in (("minutes", 60), ("hours", 60), ("days", 24), ("years", 365)):
        if amount < 2 * factor:
            break
        amount, unit = amount / factor, larger
    return (
        f"searching {_about(subsets)} subsets would take roughly {decimal(amount, 'up', 2)} {unit}"
    )
