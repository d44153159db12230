"""What a certificate is about: the rows, and the runs that they allow.

A run starts at x₀ and moves x to x + ηa, each time on a side that x violates. The size η is
anything in [0, U] for bounded steps, U for constant steps, and λ(b − a·x)/|a|² for projections.
The order says which violated side may be taken.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import lcm

from .arithmetic import Integers, Vector, dot, in_lowest_terms
from .errors import require

RELATIONS = (">", ">=", "=")
STEPS = ("bounded", "constant", "projection")
ORDERS = ("any", "epochs", "most-violated", "random")


@dataclass(frozen=True)
class Row:
    """a·x > b, a·x ≥ b or a·x = b, with only the nonzero entries of a stored."""

    index: int  # its place in the file, from 0, which the two sides of an equality share
    dimension: int
    columns: Integers  # where a is not zero, in rising order
    values: Vector  # the entries of a there
    relation: str
    b: Fraction

    @cached_property
    def a(self) -> Vector:
        """The whole of a, with its zeros."""
        numerators = [0] * self.dimension
        for column, numerator in zip(self.columns, self.values.numerators):
            numerators[column] = numerator
        return Vector(tuple(numerators), self.values.denominator)

    @cached_property
    def norm_squared(self) -> Fraction:
        """|a|²."""
        return self.values.norm_squared()

    def dot(self, x: Vector) -> Fraction:
        """a·x."""
        met = [x.numerators[column] for column in self.columns]
        numerator = dot(self.values.numerators, met)
        return Fraction(numerator, self.values.denominator * x.denominator)

    def is_violated(self, x: Vector) -> bool:
        if self.relation == ">":
            return self.dot(x) <= self.b
        if self.relation == ">=":
            return self.dot(x) < self.b
        return self.dot(x) != self.b

    def sides(self) -> Iterator["Row"]:
        """The inequalities that a step can use: none for a zero row, and two for an equality."""
        if not self.columns:
            return
        if self.relation != "=":
            yield self
            return
        negated = Vector(tuple(-x for x in self.values.numerators), self.values.denominator)
        yield Row(self.index, self.dimension, self.columns, self.values, ">=", self.b)
        yield Row(self.index, self.dimension, self.columns, negated, ">=", -self.b)


@dataclass(frozen=True)
class Instance:
    rows: list[Row]  # in the order of the file, with repeated rows and zero rows
    column_names: list[str] | None
    start: Vector  # x₀
    step: str
    step_bound: Fraction  # U, which plays no part in projections
    relaxation: Fraction  # λ, which plays no part in other steps
    order: str
    updates: int | None  # T, for the random order alone
    failure_probability: Fraction | None  # δ, likewise

    @property
    def dimension(self) -> int:
        return len(self.start.numerators)

    @cached_property
    def sides(self) -> list[Row]:
        return [side for row in self.rows for side in row.sides()]

    def is_homogeneous(self) -> bool:
        return all(row.b == 0 for row in self.rows)

    def is_over_relaxed(self) -> bool:
        return self.step == "projection" and self.relaxation > 1

    def size_past_wall(self) -> Fraction:
        """W: unless it is over-relaxed, a step ends at a·x ≤ b + W|a|²."""
        return Fraction(0) if self.step == "projection" else self.step_bound

    def require_step(self, *covered: str) -> None:
        require(self.step in covered, f"the method does not cover {self.step} steps")

    def require_order(self, *covered: str) -> None:
        require(self.order in covered, f"the method does not cover the order {self.order}")

    def combination(self, terms: Iterable[tuple[Fraction, Row]]) -> Vector:
        """Σ y·a over the pairs (y, row), in a time that follows their nonzero entries."""
        scaled = [(y / row.values.denominator, row) for y, row in terms if y]
        denominator = lcm(*{y.denominator for y, _ in scaled})
        numerators = [0] * self.dimension
        for y, row in scaled:
            factor = y.numerator * (denominator // y.denominator)
            for column, numerator in zip(row.columns, row.values.numerators):
                numerators[column] += factor * numerator
        return in_lowest_terms(numerators, denominator)
