"""What a search looks for. Every decision about a subset is made here, exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest, nsmallest
from itertools import accumulate
from math import lcm, prod
from operator import mul
from typing import NamedTuple

from gmpy2 import mpq, mpz

from exactbound.volumes.lines import MAX_LATTICE_WORK, Lines, Subset

# With a longer numerator than this, the gap below a record is far too fine for the filter to see.
MAX_TIE_BITS = 128


class BestSubset(NamedTuple):
    """The best subset so far. Lower values are better."""

    value: mpq
    subset: Subset


@dataclass(frozen=True)
class SmallestBasis:
    """Find the basis of least nonzero det(PPᵀ)·∏ weights, P being its integer vectors."""

    lines: Lines
    weights: Sequence[mpq]

    def weighted_gram(self, subset: Sequence[int], gram: int | None = None) -> mpq:
        gram = self.lines.gram(subset) if gram is None else gram
        return prod(map(self.weights.__getitem__, subset), start=mpq(gram))

    def record(self, subset: Subset) -> BestSubset:
        """The record that an independent subset sets."""
        return BestSubset(self.weighted_gram(subset), subset)

    def identity(self) -> list[object]:
        """All that the answer depends on, by which a checkpoint knows its search."""
        vectors = [[mpq(entry) for entry in vector] for vector in self.lines.vectors]
        return [vectors, self.weights, self.sizes]

    def first(self) -> BestSubset:
        lines = self.lines
        if lines.rank > 100 and lines.gram_work(lines.rank) > MAX_LATTICE_WORK:
            # Even one basis is out of reach. For unit vectors, a line is no smaller than a basis.
            return self.record((0,))
        return self.record(lines.basis)

    def improve(self, best: BestSubset, subset: Subset, gram: int | None = None) -> BestSubset:
        value = self.weighted_gram(subset, gram)
        return BestSubset(value, subset) if 0 < value < best.value else best

    def limit(self, best: BestSubset) -> mpq:
        """A subset of larger `weighted_gram` cannot beat `best`.

        Distinct fractions with denominators q and q' differ by 1/qq' or more, and by 1/L if both
        divide L. So the limit lies that far below `best`, and the filter can discard ties.
        """
        if best.value.numerator.bit_length() > MAX_TIE_BITS:
            return best.value
        largest, common = self._denominators
        step = best.value.denominator * largest
        return best.value - mpq(1, step if common is None else min(step, mpz(common)))

    def floor(self, size: int) -> mpq:
        """No independent subset of this size has a smaller `weighted_gram`."""
        return self._gram_floors[size] * self._weight_floors[size]

    @property
    def sizes(self) -> Sequence[int]:
        return [self.lines.rank]

    def open_sizes(self, best: BestSubset) -> list[int]:
        """The sizes at which a better subset may yet be found."""
        # If the record holds every line, no other subset has that size.
        whole = len(best.subset) if len(best.subset) == len(self.lines) else None
        return [size for size in self.sizes if size != whole and self.floor(size) < best.value]

    @cached_property
    def _denominators(self) -> tuple[int, int | None]:
        """The largest denominator of a value, and a multiple of them all unless it is huge."""
        denominators, rank = [int(weight.denominator) for weight in self.weights], self.lines.rank
        largest, common = prod(nlargest(rank, denominators)), 1
        for denominator in denominators:
            if (common := lcm(common, denominator)) > largest:
                return largest, None
        return largest, common**rank

    @cached_property
    def _weight_floors(self) -> list[mpq]:
        return list(accumulate(nsmallest(self.lines.rank, self.weights), mul, initial=mpq(1)))

    @cached_property
    def _gram_floors(self) -> list[mpq]:
        # A Gram determinant is a whole number. Also, a subset grows to a basis by lines of the
        # shortest basis, and each one multiplies the volume by its length at most.
        lines = self.lines
        lengths = accumulate((lines.norms[i] for i in lines.basis), mul, initial=1)
        smallest = lines.lattice.covolume_squared if lines.lattice_work <= MAX_LATTICE_WORK else 1
        return [max(mpq(1), mpq(smallest, length)) for length in lengths][::-1]


class SmallestSubset(SmallestBasis):
    """The same among the subsets of every size."""

    def first(self) -> BestSubset:
        shortest = min(range(len(self.lines)), key=self._lengths.__getitem__)
        return min(self.record((shortest,)), super().first())

    @cached_property
    def sizes(self) -> Sequence[int]:
        # `first` settles size 1. A subset that grows to a basis by rows whose lengths multiply
        # to 1 or less is no smaller than that basis.
        rank = self.lines.rank
        longest = sorted((self._lengths[i] for i in self.lines.basis), reverse=True)
        growth = list(accumulate(longest, mul, initial=mpq(1)))
        return [size for size in range(2, rank + 1) if size == rank or growth[rank - size] > 1]

    @cached_property
    def _lengths(self) -> list[mpq]:
        return list(map(mul, self.weights, self.lines.norms))


def settled(goals: Sequence[SmallestBasis], records: Sequence[BestSubset]) -> bool:
    """Whether every record has reached its floor, so that the search can stop."""
    return not any(goal.open_sizes(best) for goal, best in zip(goals, records))


def unit_weights(lines: Lines) -> list[mpq]:
    """The weights that make each line a unit vector."""
    return [mpq(1, norm) for norm in lines.norms]


def row_weights(lines: Lines) -> list[mpq]:
    """The weights that make each line the shortest row on it."""
    return [lines.shortest(line)[1] ** 2 for line in range(len(lines))]
