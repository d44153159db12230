"""One integer vector for each line that the rows span.

A subset with two rows of one line has no volume, and a row's length only scales the volumes
that it is in. So every search runs on lines, with a weight for each.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from math import isqrt, prod

from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.lattice import Lattice
from exactbound.exact.linear import gram_determinant, primitive
from exactbound.exact.numbers import scaled
from exactbound.matrix import IntegerMatrix, integer_matrix
from exactbound.matrix.rank import row_basis
from exactbound.support.budget import watched
from exactbound.system import System

Subset = tuple[int, ...]
# Past this much work, all that is known of the covolume is that it is at least 1.
MAX_LATTICE_WORK = 3 * 10**9
# Sharpening helps only a search that is within reach, on short decimals.
MAX_SHARPENED_RANK, MAX_SHARPENED_LINES, MAX_DENOMINATOR = 20, 20_000, 10**6
MAX_SHARPENED_SIDE = 500
MAX_PRODUCT_WORK = 3 * 10**8  # multiplications, at most


def group_by_line(matrix: IntegerMatrix) -> list[list[int]]:
    """The places of the nonzero rows, grouped by the line that they span, in order."""
    primitives, _ = matrix.primitive()
    return _equal_rows(primitives, matrix.contents)


def _equal_rows(matrix: IntegerMatrix, contents: Sequence[int]) -> list[list[int]]:
    groups: dict[Hashable, list[int]] = {}
    for place, key in compress(
        enumerate(matrix.keys()), watched(contents, "grouping the rows into lines")
    ):
        groups.setdefault(key, []).append(place)
    return list(groups.values())


@dataclass(frozen=True)
class Lines:
    """Integer vectors p, primitive unless `sharpened`, longest first, with |p|² in `norms`.

    `members` lists, for each line, the rows on it as (row, t), where the row is t·p.
    """

    matrix: IntegerMatrix
    norms: tuple[int, ...]
    members: tuple[list[tuple[int, mpq]], ...]

    @classmethod
    def of(cls, system: System) -> "Lines":
        return cls.spanned_by(system.matrix, system.denominators)

    @classmethod
    def spanned_by(
        cls, rows: IntegerMatrix | Iterable[Sequence[int]], denominators: Sequence[int]
    ) -> "Lines":
        matrix = integer_matrix(rows)
        contents, squares = matrix.contents, matrix.norms_squared

        def norm(group: list[int]) -> int:
            return squares[group[0]] // contents[group[0]] ** 2

        primitives, _ = matrix.primitive()
        groups = sorted(_equal_rows(primitives, contents), key=norm, reverse=True)
        members = (
            [(row, mpq(contents[row], denominators[row])) for row in group]
            for group in watched(groups, "grouping the rows into lines")
        )
        vectors = primitives.take([group[0] for group in groups])
        return cls(vectors, tuple(map(norm, groups)), tuple(members))

    @property
    def vectors(self) -> tuple[tuple[int, ...], ...]:
        """The matrix written out, for a search that is within reach."""
        return self.matrix.rows

    @property
    def dimension(self) -> int:
        return self.matrix.width

    def sharpened(self) -> "Lines":
        """These lines, or the same as rows over one denominator, if that lattice bounds κ̂ better.

        In a table of tenths with a bias, each determinant is a multiple of the bias. A few rows
        with a common factor hide that from the primitive vectors, and so spoil all pruning.
        """
        if len(self) > MAX_SHARPENED_LINES or min(self.matrix.shape) > MAX_SHARPENED_SIDE:
            return self
        sizes = [abs(self.shortest(line)[1]) for line in range(len(self))]
        if len(set(sizes)) == 1 or any(MAX_DENOMINATOR % size.denominator for size in sizes):
            return self
        if not 1 < self.rank <= MAX_SHARPENED_RANK:
            return self
        multiples, _ = primitive(scaled(sizes)[0])
        norms = [n * n * norm for n, norm in zip(multiples, self.norms)]
        order = sorted(range(len(self)), key=norms.__getitem__, reverse=True)
        rescaled = Lines(
            self.matrix.multiplied(multiples).take(order),
            tuple(norms[line] for line in order),
            tuple([(row, t / multiples[line]) for row, t in self.members[line]] for line in order),
        )
        return min(self, rescaled, key=lambda lines: lines.kappa_squared_bound)

    @property
    def kappa_squared_bound(self) -> mpq:
        """κ̂² is at most this: a basis spans a sublattice, and so has at least the covolume."""
        return mpq(prod(self.norms[: self.rank]), self.lattice.covolume_squared)

    def __len__(self) -> int:
        return len(self.norms)

    @property
    def basis(self) -> Subset:
        """A basis, longest line first. Unless the matrix is large, it is the shortest."""
        if isinstance(self._basis, NotDecided):
            raise self._basis
        return self._basis

    @cached_property
    def _basis(self) -> Subset | NotDecided:
        """A failure is kept too, since every method would try again."""
        try:
            rising = self.matrix.take(range(len(self))[::-1])
            return tuple(sorted(len(self) - 1 - i for i in row_basis(rising)))
        except NotDecided as reason:
            return reason

    @property
    def rank(self) -> int:
        return len(self.basis)

    @cached_property
    def lattice(self) -> Lattice:
        return Lattice(self.matrix, [self.matrix[i] for i in self.basis])

    @property
    def lattice_work(self) -> int:
        """Roughly the most nanoseconds that a basis of the lattice takes, in all its columns."""
        bits = self.rank * (self.norms[0].bit_length() // 2 + 1)
        return self.rank * bits * (self.rank**2 + 100 * (self.dimension - self.rank))

    def gram(self, subset: Sequence[int]) -> int:
        """The Gram determinant of these lines."""
        if len(subset) <= 1:
            return prod(self.norms[i] for i in subset)
        if not self._are_few_and_long:
            return gram_determinant([self.matrix[i] for i in subset])
        return int(fmpz_mat([[self._products[i][j] for j in subset] for i in subset]).det())

    @cached_property
    def _are_few_and_long(self) -> bool:
        """Then all their inner products are worth finding once."""
        few = len(self) * self.matrix.nonzeros <= MAX_PRODUCT_WORK
        return few and self.dimension > 2 * len(self)

    @cached_property
    def _products(self) -> list[tuple[int, ...]]:
        return self.matrix.inner_products()

    def gram_work(self, size: int) -> int:
        """Roughly the nanoseconds that it takes to judge one subset exactly."""
        words = size * self.norms[0].bit_length() // 128
        length = size if self._are_few_and_long else self.dimension
        return 6000 + 150 * size * length + size**3 * (10 + words * isqrt(words))

    def rows(self, subset: Sequence[int]) -> tuple[int, ...]:
        """The shortest row on each line."""
        return tuple(sorted(self.shortest(line)[0] for line in subset))

    def shortest(self, line: int) -> tuple[int, mpq]:
        return min(self.members[line], key=lambda member: abs(member[1]))
