"""The ladder's recursion along ordered bases, and the goal of finding its largest value.

A line with overshoot u joins a flat of radius R at an angle with cosine c and sine s, and gives

    R'² = (R² + 2ucR + u²)/s²,  where u = u₀ + qR.

R' grows with R, so the best order of a set of lines extends a best order of one of its subsets.
`bounds/ladder.py` has the theorem that this serves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from heapq import nlargest

from gmpy2 import mpq, mpz

from exactbound.errors import NotDecided
from exactbound.exact.rounding import shorten, sqrt
from exactbound.support.budget import Budget
from exactbound.volumes.goals import BestSubset, SmallestBasis
from exactbound.volumes.lines import Subset

# The filter may discard a basis whose R² beats the best by this factor at most.
SLACK = 1 + mpq(1, 2**21)
MAX_EXACT_RANK = 15
MAX_REMEMBERED = 1 << 16
# Far longer fractions are rounded to this many bits, on the side that raises R.
LONG_BITS = 256


def closed_form_factor(overshoots: Sequence[mpq], growth: mpq, rank: int) -> mpq:
    """A K with R²·vol(B̂)² ≤ K for every ordered basis B, from the u₀² and q²."""
    if rank > 1 and not growth:
        return mpq(rank, rank - 1) ** (rank - 1) * sum(nlargest(rank, overshoots))
    ratio, total = 1 + sqrt(growth, "up"), mpq(0)
    for _ in range(rank):
        total = shorten(total * ratio + 1, "up")
    return max(overshoots) * total**2


def _quotient(numerator: int, denominator: int) -> mpq:
    """A fraction of at most 1, rounded down if it would be slow to reduce."""
    if denominator.bit_length() <= 8 * LONG_BITS:
        return mpq(numerator, denominator)
    shift = LONG_BITS + denominator.bit_length() - numerator.bit_length()
    return mpq((mpz(numerator) << shift) // denominator, mpz(1) << shift)


@dataclass(frozen=True)
class Chain(SmallestBasis):
    """Find the ordered basis of largest R, given unit weights, each line's u₀², and q².

    A record holds 1/R², rounded down, and the lines in order. Some overshoot must be positive.
    """

    overshoots: Sequence[mpq]
    growth: mpq
    _grams: dict[frozenset[int], int] = field(default_factory=dict, repr=False, compare=False)

    @cached_property
    def factor(self) -> mpq:
        return closed_form_factor(self.overshoots, self.growth, self.lines.rank)

    def record(self, subset: Subset) -> BestSubset:
        return BestSubset(1 / self._along(subset), subset)

    def first(self) -> BestSubset:
        highest = max(range(len(self.lines)), key=self.overshoots.__getitem__)
        return self.record((highest,))  # a chain only grows as it is extended

    def identity(self) -> list[object]:
        return [*super().identity(), self.overshoots, self.growth]

    def improve(self, best: BestSubset, subset: Subset, gram: int | None = None) -> BestSubset:
        if not 0 < self.weighted_gram(subset, gram) < self.factor * best.value:
            return best
        if len(subset) > MAX_EXACT_RANK:
            raise NotDecided(f"{len(subset)} rows have too many orders to compare exactly")
        radius, order = self._best_order(frozenset(subset), {})
        return BestSubset(1 / radius, order) if radius * best.value > 1 else best

    def may_beat(self, best: BestSubset, basis: Subset, height: mpq) -> bool:
        """Whether a basis may beat the record by over SLACK, if R²·vol² ≤ height·K in any order."""
        return bool(0 < self.weighted_gram(basis) < height * self.limit(best))

    def limit(self, best: BestSubset) -> mpq:
        return self.factor * best.value / SLACK

    def open_sizes(self, best: BestSubset) -> list[int]:
        return [size for size in self.sizes if self.floor(size) < self.factor * best.value]

    def _along(self, order: Subset) -> mpq:
        radius = mpq(0)
        for place, line in enumerate(order):
            radius = self._joined(radius, frozenset(order[:place]), line)
        return radius

    def _best_order(
        self, flat: frozenset[int], known: dict[frozenset[int], tuple[mpq, Subset]]
    ) -> tuple[mpq, Subset]:
        if flat not in known:
            Budget.of(None).check()
            best: tuple[mpq, Subset] = (mpq(0), ())
            for line in flat:
                radius, order = self._best_order(below := flat - {line}, known)
                best = max(best, (self._joined(radius, below, line), (*order, line)))
            known[flat] = best
        return known[flat]

    def _joined(self, radius: mpq, flat: frozenset[int], line: int) -> mpq:
        """R'² from R², rounded up. Only squares are kept, so a rational answer stays exact."""
        sine = _quotient(self._gram(flat | {line}), self._gram(flat) * self.lines.norms[line])
        overshoot = shorten(self.overshoots[line], "up", LONG_BITS)
        if extra := self.growth * radius:
            overshoot += sqrt(4 * overshoot * extra, "up") + extra
        cross = sqrt(4 * overshoot * (1 - sine) * radius, "up")
        return shorten((radius + cross + overshoot) / sine, "up")

    def _gram(self, flat: frozenset[int]) -> int:
        gram = self._grams.get(flat)
        if gram is None:
            if len(self._grams) > MAX_REMEMBERED:
                self._grams.clear()
            gram = self._grams[flat] = self.lines.gram(tuple(flat))
        return gram
