"""What a search would cost, by each route, in nominal nanoseconds of one core."""

from collections.abc import Sequence
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.rounding import decimal
from exactbound.volumes.chains import Chain
from exactbound.volumes.goals import SmallestBasis
from exactbound.volumes.shards import SECOND, walk_work

# Estimates speak of a machine with this many cores.
NOMINAL_CORES = 2
# The filter's error bound is proved up to this rank.
MAX_RANK = 40
# With up to so many lines the screen does most of the walk, and is so many times as fast.
SCREENED_COUNT, SCREEN_GAIN = 80, 3


def _binomials(count: int, most: int) -> list[int]:
    """C(count, 0) to C(count, most). One from the last is far quicker than each afresh."""
    binomials = [1]
    for size in range(most):
        binomials.append(binomials[-1] * (count - size) // (size + 1))
    return binomials


class Cost(NamedTuple):
    subsets: int
    plain: int  # judging every subset in Python
    orders: int  # comparing the orders of one basis in Python, if a goal needs that
    setup: int  # preparing the filter
    filtered: int  # that and the walk, if nothing is pruned

    @classmethod
    def of(cls, goals: Sequence[SmallestBasis], sizes: Sequence[int]) -> "Cost":
        lines = goals[0].lines
        count, rank, judging = len(lines), lines.rank, lines.gram_work(lines.rank)
        setup = 2 * count * judging
        counts = _binomials(count, max(sizes))
        depths = range(min(max(sizes), rank - 1)) if rank <= MAX_RANK else ()
        walk = sum(walk_work(count, depth) for depth in depths)
        return cls(
            sum(counts[size] for size in sizes),
            sum(counts[size] * lines.gram_work(size) for size in sizes),
            rank * judging << (rank - 1) if isinstance(goals[0], Chain) else 0,
            setup,
            setup + (walk // SCREEN_GAIN if count <= SCREENED_COUNT else walk),
        )

    @property
    def size(self) -> str:
        if self.subsets < 10**12:
            return f"{self.subsets:,} subset{'s' * (self.subsets != 1)}"
        return f"about {decimal(mpq(self.subsets), 'up', 2)} subsets"

    def refusal(self, work: int) -> str:
        """Why a search of this much work was not made, or not finished."""
        amount, unit = mpq(work, SECOND), "seconds"
        for larger, factor in (("minutes", 60), ("hours", 60), ("days", 24), ("years", 365)):
            if amount < 2 * factor:
                break
            amount, unit = amount / factor, larger
        task = f"searching {self.size}{' in every order' if self.orders else ''}"
        return f"{task} would take roughly {decimal(amount, 'up', 2)} {unit}"
