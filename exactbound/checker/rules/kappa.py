"""`kappa`: the value of κ².

κ² is the largest 1/det(BBᵀ) over the nonempty independent sets B of rows, or 1 if every row is
zero. If `normalised`, the rows are first scaled to length 1, which gives κ̂². The claim holds if
`rows` attain the value and no independent set exceeds it.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from ..arithmetic import Integers, Vector, dot, primitive
from ..claim import Claim
from ..errors import require
from ..fields import Fields
from ..gram import gram_determinant
from ..progress import Report
from ..subsets import Search
from ..words import enclosed


class Kappa(Claim):
    method = "kappa"

    def read(self, fields: Fields) -> None:
        self.normalised = fields["normalised"].boolean()
        self.squared = fields["squared"].rational()
        self.rows = fields["rows"].counts()

    def statement(self) -> str:
        value = f"κ² is {enclosed(self.squared)}"
        return f"{value}, once the rows are scaled to length 1" if self.normalised else value

    def check(self, report: Report) -> None:
        instance = self.instance
        require(bool(self.rows) or not instance.sides, "it names no row")
        require(len(self.rows) <= instance.dimension, "it names too many rows")
        require(all(i < len(instance.rows) for i in self.rows), "it names a row that is not there")

        named = [instance.rows[i].a for i in self.rows]
        determinant = gram_determinant([a.numerators for a in named])
        require(determinant > 0, "its rows are dependent")
        attained = Fraction(prod(weight(a, self.normalised) for a in named), determinant)
        require(attained == self.squared, "the rows miss the value")

        for search in self.searches(report):
            require_none_thinner(search, self.squared, report)

    def searches(self, report: Report) -> list[Search]:
        rows = [side.a for side in self.instance.sides]
        if not rows:
            return []
        bases = Search(shortest_rows(rows, self.normalised), self.squared, report)
        if self.normalised:
            return [bases]  # one more unit vector never raises a Gram determinant
        return [*(bases.of_size(size) for size in range(1, bases.rank)), bases]


def weight(a: Vector, normalised: bool) -> int:
    """The row, or its unit vector, is its numerators over the root of this."""
    return dot(a.numerators, a.numerators) if normalised else a.denominator**2


def shortest_rows(rows: Sequence[Vector], normalised: bool) -> dict[Integers, int]:
    """The numerators and the weight of the shortest row on each line.

    An independent set has at most one row of a line, and is thinnest with the shortest.
    """
    shortest: dict[Integers, Vector] = {}
    for a in sorted(rows, key=Vector.norm_squared):
        shortest.setdefault(primitive(a.numerators), a)
    return {a.numerators: weight(a, normalised) for a in shortest.values()}


def require_none_thinner(search: Search, squared: Fraction, report: Report) -> None:
    weights = dict(zip(search.rows, search.weights))
    for subset in search.thin_subsets(report):
        value = Fraction(prod(weights[row] for row in subset), gram_determinant(subset))
        require(value <= squared, "some rows are thinner")
