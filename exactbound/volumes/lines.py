"""One integer vector for each line that the rows span.

A subset with two rows of one line has no volume, and a row's length only scales the volumes
that it is in. So every search runs on lines, with a weight for each.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isqrt, prod
from operator import mul

from gmpy2 import mpq

from exactbound.exact.lattice import Lattice
from exactbound.exact.linear import gram_determinant, independent_rows, primitive
from exactbound.exact.numbers import scaled
from exactbound.system import System

Subset = tuple[int, ...]
# Past this much work, all that is known of the covolume is that it is at least 1.
MAX_LATTICE_WORK = 3 * 10**9
# Sharpening helps only a search that is within reach, on short decimals.
MAX_SHARPENED_RANK, MAX_SHARPENED_LINES, MAX_DENOMINATOR = 20, 20_000, 10**6


@dataclass(frozen=True)
class Lines:
    """Integer vectors p, primitive unless `sharpened`, longest first, with |p|² in `norms`.

    `members` lists, for each line, the rows on it as (row, t), where the row is t·p.
    """

    vectors: tuple[tuple[int, ...], ...]
    norms: tuple[int, ...]
    members: tuple[list[tuple[int, mpq]], ...]

    @classmethod
    def of(cls, system: System) -> "Lines":
        return cls.spanned_by(system.numerators, system.denominators)

    @classmethod
    def spanned_by(cls, rows: Iterable[tuple[int, ...]], denominators: Iterable[int]) -> "Lines":
        members: dict[tuple[int, ...], list[tuple[int, mpq]]] = {}
        for place, (row, denominator) in enumerate(zip(rows, denominators)):
            if any(row):
                vector, multiple = primitive(row)
                members.setdefault(vector, []).append((place, mpq(multiple, denominator)))
        return cls._sorted(members)

    @classmethod
    def _sorted(cls, members: dict[tuple[int, ...], list[tuple[int, mpq]]]) -> "Lines":
        norms = {vector: sum(map(mul, vector, vector)) for vector in members}
        vectors = tuple(sorted(norms, key=norms.__getitem__, reverse=True))
        return cls(
            vectors, tuple(map(norms.__getitem__, vectors)), tuple(members[p] for p in vectors)
        )

    def sharpened(self) -> "Lines":
        """These lines, or the same as rows over one denominator, if that lattice bounds κ̂ better.

        In a table of tenths with a bias, each determinant is a multiple of the bias. A few rows
        with a common factor hide that from the primitive vectors, and so spoil all pruning.
        """
        if not 1 < self.rank <= MAX_SHARPENED_RANK or len(self) > MAX_SHARPENED_LINES:
            return self
        sizes = [abs(self.shortest(line)[1]) for line in range(len(self))]
        if len(set(sizes)) == 1 or any(MAX_DENOMINATOR % size.denominator for size in sizes):
            return self
        multiples, _ = primitive(scaled(sizes)[0])
        rescaled = self._sorted(
            {
                tuple(n * entry for entry in p): [(row, t / n) for row, t in members]
                for n, p, members in zip(multiples, self.vectors, self.members)
            }
        )
        return min(self, rescaled, key=lambda lines: lines.kappa_squared_bound)

    @property
    def kappa_squared_bound(self) -> mpq:
        """κ̂² is at most this: a basis spans a sublattice, and so has at least the covolume."""
        return mpq(prod(self.norms[: self.rank]), self.lattice.covolume_squared)

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def basis(self) -> Subset:
        """The shortest basis, longest line first."""
        return tuple(sorted(len(self) - 1 - i for i in independent_rows(self.vectors[::-1])))

    @property
    def rank(self) -> int:
        return len(self.basis)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(self.vectors, [self.vectors[i] for i in self.basis])

    @property
    def lattice_work(self) -> int:
        """Roughly the most nanoseconds that a basis of the lattice takes, in all its columns."""
        bits = self.rank * (self.norms[0].bit_length() // 2 + 1)
        return self.rank * bits * (self.rank**2 + 100 * (len(self.vectors[0]) - self.rank))

    def gram(self, subset: Sequence[int]) -> int:
        return gram_determinant([self.vectors[i] for i in subset])

    def gram_work(self, size: int) -> int:
        """Roughly the nanoseconds that it takes to judge one subset exactly."""
        words = size * self.norms[0].bit_length() // 128
        return 6000 + 150 * size * len(self.vectors[0]) + size**3 * (10 + words * isqrt(words))

    def rows(self, subset: Sequence[int]) -> tuple[int, ...]:
        """The shortest row on each line."""
        return tuple(sorted(self.shortest(line)[0] for line in subset))

    def shortest(self, line: int) -> tuple[int, mpq]:
        return min(self.members[line], key=lambda member: abs(member[1]))
