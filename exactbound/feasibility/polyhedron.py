"""Closed polyhedra with integer rows: the form in which the solvers take a system."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import nlargest
from operator import truediv

from gmpy2 import mpq, mpz

from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import shorten
from exactbound.matrix import IntegerMatrix
from exactbound.support.budget import Work

ZERO = mpq(0)
# Up to this rank and size the exact methods end sooner than NumPy loads.
SMALL_RANK, SMALL_ROWS = 16, 10_000
# The operations of a dense factorisation that are always affordable. Gradients converge slowly on
# a tall matrix, so there many more are.
DENSE_WORK = 10**8


@dataclass(frozen=True)
class Polyhedron:
    """The points with rows[i]·x ≥ b[i], and with equality where i is in `equalities`."""

    rows: IntegerMatrix
    b: Sequence[mpq]
    equalities: frozenset[int] = frozenset()

    @property
    def dimension(self) -> int:
        return self.rows.width

    @property
    def is_small(self) -> bool:
        return min(self.rows.shape) <= SMALL_RANK and len(self.rows) <= SMALL_ROWS

    @property
    def is_too_wide_to_factor(self) -> bool:
        """Whether it is sparse, and dense factors of its tight rows would dwarf it."""
        count, width = self.rows.shape
        limit = DENSE_WORK if count < width else 30 * DENSE_WORK
        return self.rows.is_sparse and min(count, width) ** 2 * width > limit

    @cached_property
    def sizes(self) -> list[int]:
        """The largest entry of each row, as a stand-in for its length."""
        return [size or 1 for size in self.rows.sizes]

    @cached_property
    def homogeneous(self) -> bool:
        return not any(self.b)

    @cached_property
    def is_separation(self) -> bool:
        """Whether each row asks for a·x ≥ b > 0. Then any x with every a·x > 0 can be scaled in."""
        return not self.equalities and min(self.b) > 0

    def part(self, places: Sequence[int]) -> "Polyhedron":
        return Polyhedron(
            self.rows.take(places),
            [self.b[i] for i in places],
            frozenset(new for new, old in enumerate(places) if old in self.equalities),
        )

    def seen_from(self, origin: Vector) -> "Polyhedron":
        """The same set, in coordinates that put `origin` at 0."""
        if not any(origin):
            return self
        _, denominator = scaled(origin)
        return replace(self, b=[mpq(-slack, denominator) for slack in self.slacks(origin)])

    def slacks(self, x: Iterable[mpq]) -> Sequence[mpq | int]:
        """Each row·x − b, times the common denominator of x."""
        numerators, denominator = scaled(x)
        products, scale = self.rows.times(numerators), mpz(denominator)
        if self.homogeneous:
            return products
        return [product - b * scale for product, b in zip(products, self.b)]

    def on_ray(self, direction: Sequence[int]) -> Vector | None:
        """A multiple of `direction` just inside the inequalities, if every row·direction > 0."""
        products = self.rows.times(direction)
        if min(products) <= 0:
            return None
        factor = shorten(max(map(truediv, self.b, products)), "up")
        return tuple(factor * entry for entry in direction)

    def combination(self, weights: Mapping[int, mpq]) -> Vector:
        """Σ weights[i]·rows[i]."""
        numerators, denominator = scaled(weights.values())
        total = self.rows.combination(zip(weights, numerators))
        return tuple(mpq(entry, denominator) if entry else ZERO for entry in total)

    def product_seconds(self, words: float = 1) -> float:
        """The work of taking each row·x, where the entries of x have so many words."""
        return len(self.rows) * 5e-7 * (1 + words / 20) + self.rows.nonzeros * (3 + words) * 2e-9

    def violations(self, x: Vector, work: Work) -> dict[int, mpq]:
        """The rows that x violates, each with a measure of its distance from x."""
        work.spend(self.dimension * 3e-7 + self.product_seconds(max(map(bits, x), default=0) / 64))
        return {
            i: abs(mpq(slack, self.sizes[i]))
            for i, slack in enumerate(self.slacks(x))
            if slack < 0 or (slack and i in self.equalities)
        }


class Pricing:
    """Finds violated rows in a shortlist, which grows only when all of it is satisfied."""

    def __init__(self, polyhedron: Polyhedron, work: Work) -> None:
        self.polyhedron, self.work = polyhedron, work
        self.places: list[int] = []
        self.shortlist: Polyhedron | None = None

    def violations(self, x: Vector) -> dict[int, mpq]:
        """Some of the violated rows, if there are any."""
        if self.shortlist and (found := self.shortlist.violations(x, self.work)):
            return {self.places[i]: distance for i, distance in found.items()}
        found = self.polyhedron.violations(x, self.work)
        worst = nlargest(2 * self.polyhedron.dimension + 20, found, key=found.__getitem__)
        if worst:
            self.places += worst
            self.shortlist = self.polyhedron.part(self.places)
        return {i: found[i] for i in worst}


def bits(value: mpq) -> int:
    return int(value.numerator.bit_length() + value.denominator.bit_length())


def embedded(entries: Iterable[mpq], places: Iterable[int], dimension: int) -> Vector:
    """The vector with these entries in these places, and 0 elsewhere."""
    vector = [ZERO] * dimension
    for place, entry in zip(places, entries):
        vector[place] = entry
    return tuple(vector)
