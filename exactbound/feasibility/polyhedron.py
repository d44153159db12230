"""Closed polyhedra with integer rows: the form in which the solvers take a system."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest

from flint import fmpz_mat
from gmpy2 import mpq, mpz

from exactbound.exact.linear import IntegerRows
from exactbound.exact.numbers import Vector, scaled
from exactbound.support.budget import Work


@dataclass(frozen=True)
class Polyhedron:
    """The points with rows[i]·x ≥ b[i], and with equality where i is in `equalities`."""

    rows: IntegerRows
    b: Sequence[mpq]
    equalities: frozenset[int] = frozenset()

    @property
    def dimension(self) -> int:
        return len(self.rows[0])

    @cached_property
    def matrix(self) -> fmpz_mat:
        return fmpz_mat(list(self.rows))

    @cached_property
    def sizes(self) -> list[int]:
        """The largest entry of each row, as a stand-in for its length."""
        return [max(max(row), -min(row), 1) for row in self.rows]

    def part(self, places: Sequence[int]) -> "Polyhedron":
        return Polyhedron(
            [self.rows[i] for i in places],
            [self.b[i] for i in places],
            frozenset(new for new, old in enumerate(places) if old in self.equalities),
        )

    def seen_from(self, origin: Vector) -> "Polyhedron":
        """The same set, in coordinates that put `origin` at 0."""
        _, denominator = scaled(origin)
        b = [-slack / denominator for slack in self.slacks(origin)]
        return Polyhedron(self.rows, b, self.equalities)

    def products(self, integers: Iterable[mpq | int]) -> list[int]:
        """Each row·x, for a vector of whole numbers."""
        column = fmpz_mat(self.dimension, 1, list(map(int, integers)))
        return list(map(int, (self.matrix * column).entries()))

    def slacks(self, x: Iterable[mpq]) -> list[mpq]:
        """Each row·x − b, times the common denominator of x."""
        numerators, denominator = scaled(x)
        scale = mpz(denominator)
        return [product - b * scale for product, b in zip(self.products(numerators), self.b)]

    def violations(self, x: Vector, work: Work) -> dict[int, mpq]:
        """The rows that x violates, each with a measure of its distance from x."""
        words = max(map(bits, x)) / 64
        work.spend(len(self.rows) * (1e-6 + self.dimension * (1e-8 + words * 5e-10)))
        return {
            i: abs(slack) / self.sizes[i]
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


def integer_rows(matrix: fmpz_mat) -> list[list[int]]:
    return [list(map(int, row)) for row in matrix.tolist()]


def combination(weights: Iterable[mpq], rows: IntegerRows, dimension: int) -> Vector:
    """Σ weights[i]·rows[i]."""
    numerators, denominator = scaled(weights)
    used = [row for row, weight in zip(rows, numerators) if weight]
    if not used:
        return (mpq(0),) * dimension
    total = fmpz_mat([list(filter(None, numerators))]) * fmpz_mat(used)
    return tuple(mpq(int(entry), denominator) for entry in total.entries())
