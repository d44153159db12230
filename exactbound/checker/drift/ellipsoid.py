"""The radius of Q from a singular value, where every inner row is an equality.

Write p = π_L(x − z), and let v̂(x) list (b − a·x)/|a| over the k inner rows. Then the numbers â·p
are v̂(z) − v̂(x), so |p| ≤ (|v̂(x)| + |v̂(z)|)/σ if Σ (â·p)² ≥ σ²|p|² on L.

To show that, let M be Σ ââᵀ + k·Σ n̂n̂ᵀ, where n runs over the normals. On L the second sum is 0.
For any matrix F, M ⪰ M − FFᵀ, and Gershgorin's theorem bounds the least eigenvalue of that.
"""

from fractions import Fraction

from ..arithmetic import Integers, Vector, dot, square_of_sum_up
from ..errors import Rejected, require
from ..fields import Value
from ..instance import Row
from ..progress import Report, reported
from .gains import shortened_up
from .gram import EXCESS, unit_gram
from .inner import InnerRows
from .regions import MaxRegion, NormRegion, Region


class Ellipsoid:
    def __init__(self, factor: Value) -> None:
        """F is lower triangular: its row i is i + 1 whole numbers, each over `denominator`."""
        with factor.fields() as fields:
            self.denominator = fields["denominator"].whole()
            self.rows = [_wholes(row, i + 1) for i, row in enumerate(fields["rows"].items())]

    def radius_squared(
        self, inner: InnerRows, region: Region, centre: Vector, report: Report
    ) -> Fraction:
        require(all(row.relation == "=" for row in inner.rows), "an inner row is no equality")
        require(len(self.rows) == len(inner.columns), "the factor must have one row a column")
        require(self.denominator > 0, "the factor's denominator must be positive")
        at_centre = sum(
            shortened_up((row.b - row.dot(centre)) ** 2 / row.norm_squared) for row in inner.rows
        )
        reach_squared = square_of_sum_up(_length_squared(region, len(inner.rows)), at_centre)
        # The rounded Σ ââᵀ is at most EXCESS times the true one.
        sigma_squared = self._least_eigenvalue_bound(inner, report) / EXCESS
        require(sigma_squared > 0, "the factor proves no positive singular value")
        return reach_squared / sigma_squared

    def _least_eigenvalue_bound(self, inner: InnerRows, report: Report) -> Fraction:
        # Any weight on the normals is sound, and k keeps them from setting σ.
        terms = [(1, inner.narrowed(row)) for row in inner.rows]
        terms += [(len(inner.rows), _as_row(normal)) for normal in inner.normals]
        gram = unit_gram(terms, report)
        square = self.denominator**2
        margins = [0] * len(self.rows)  # of M − FFᵀ, times square·gram.denominator
        for i, row in enumerate(reported(report, "rows of the factor", self.rows)):
            for j, other in enumerate(self.rows[: i + 1]):
                entry = gram.lower[i].get(j, 0) * square - dot(row, other) * gram.denominator
                if i == j:
                    margins[i] += entry
                else:
                    margins[i] -= abs(entry)
                    margins[j] -= abs(entry)
        return Fraction(min(margins), square * gram.denominator)


def _length_squared(region: Region, rows: int) -> Fraction:
    """A bound on |v̂(x)|² over Q. An equality's distance is that of its one violated side."""
    if isinstance(region, NormRegion):
        return region.length_squared
    if isinstance(region, MaxRegion):
        return rows * region.distance_squared
    raise Rejected("with constant steps, this order needs axes and not a factor")


def _as_row(normal: Vector) -> Row:
    require(not normal.is_zero(), "a normal is zero")
    dimension = len(normal.numerators)
    return Row(0, dimension, tuple(range(dimension)), normal, "=", Fraction(0))


def _wholes(row: Value, length: int) -> Integers:
    numerators, denominator = row.vector(length)
    if denominator != 1:
        raise row.malformed("a list of whole numbers")
    return numerators
