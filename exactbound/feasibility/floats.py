"""A polyhedron in double precision, for the methods that propose."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from gmpy2 import mpq
from numpy.typing import ArrayLike

from exactbound.exact.numbers import Vector
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.matrix.doubles import CompressedRows, Doubles, Indices
from exactbound.support.budget import Work

# HiGHS takes much larger numbers for infinite.
HUGE = 1e15
# A dense matrix of more entries is converted a block at a time, whenever it is needed.
KEPT_ENTRIES, BLOCK_ENTRIES = 10_000_000, 200_000


class Rounded:
    """Each row and right side over the size of its row, and the right sides over `unit` too.

    The same rows are tight after all right sides are scaled alike.
    """

    def __init__(self, polyhedron: Polyhedron, work: Work) -> None:
        self.polyhedron, self.work = polyhedron, work
        self.rows, self.sizes = polyhedron.rows, polyhedron.sizes
        work.spend(len(self.rows) * 1e-6 + min(self.rows.nonzeros, KEPT_ENTRIES) * 3e-8)
        b = [side / size for side, size in zip(polyhedron.b, self.sizes)]
        nonzero = [side for side in b if side]
        sample = sorted(map(abs, nonzero[:: len(nonzero) // 1000 + 1])) or [mpq(1)]
        self.unit = sample[len(sample) // 2]
        self.b = np.clip([_double(side / self.unit) for side in b], -HUGE, HUGE)
        self.equal = np.zeros(len(b), np.bool_)
        self.equal[list(polyhedron.equalities)] = True

    @cached_property
    def compressed(self) -> CompressedRows:
        return self.rows.compressed_doubles(self.sizes)

    @cached_property
    def _whole(self) -> Doubles | None:
        kept = len(self.rows) * self.rows.width <= KEPT_ENTRIES
        return self.rows.doubles(self.sizes) if kept else None

    def dense(self, places: Sequence[int] | Indices) -> Doubles:
        if self._whole is not None:
            return self._whole[places]
        return self.rows.take(list(places)).doubles([self.sizes[i] for i in places])

    def _blocks(self) -> Iterator[Doubles]:
        count, height = len(self.rows), BLOCK_ENTRIES // self.rows.width + 1
        for start in range(0, count, height):
            if self._whole is None:
                self.work.spend(BLOCK_ENTRIES * 3e-9)
                yield self.dense(range(start, min(start + height, count)))
            else:
                yield self._whole[start : start + height]

    def times(self, x: Doubles) -> Doubles:
        """A·x without BLAS, whose rounding, and so the rows chosen, can depend on its threads."""
        if self.rows.is_sparse:
            self.work.spend(2e-5 + self.rows.nonzeros * 1e-8)
            return self.compressed.times(x)
        self.work.spend(2e-5 + len(self.rows) * len(x) * 1e-9)
        return np.concatenate([np.einsum("ij,j", block, x) for block in self._blocks()])

    def column_sizes(self) -> Doubles:
        sizes = np.zeros(self.rows.width)
        if self.rows.is_sparse:
            np.maximum.at(sizes, self.compressed.columns, abs(self.compressed.values))
        else:
            for block in self._blocks():
                sizes = np.maximum(sizes, abs(block).max(axis=0))
        return np.where(sizes > 1e-280, sizes, 1.0)

    def row_lengths(self) -> Indices:
        """The number of nonzeros in each row."""
        if self.rows.is_sparse:
            return np.diff(self.compressed.starts)
        return np.concatenate([np.count_nonzero(block, axis=1) for block in self._blocks()])

    def take(self, places: Indices) -> CompressedRows:
        if self.rows.is_sparse:
            return self.compressed.take(places)
        return CompressedRows.of_dense(self.dense(places))

    def scaled_in(self, x: Doubles) -> Vector | None:
        """For a separation, the point of the polyhedron in about the direction of x, if any."""
        if not self.polyhedron.is_separation:
            return None
        self.work.spend(self.polyhedron.product_seconds())
        return self.polyhedron.on_ray(whole_multiple(x))


def _double(value: mpq) -> float:
    try:
        return float(value)
    except OverflowError:
        return HUGE if value > 0 else -HUGE


def whole_multiple(x: ArrayLike) -> list[int]:
    """Integers that are in proportion to x, to well within the precision of its largest entry."""
    largest = np.abs(x).max(initial=0)
    if not 0 < largest < np.inf:
        return [0] * np.size(x)
    return list(map(int, np.rint(np.divide(x, largest) * 2.0**80).tolist()))
