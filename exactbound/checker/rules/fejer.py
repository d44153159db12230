"""`fejer`: a bound from a centre that lies deep inside every side.

Theorem. Let every side have a·z ≥ b + W|a|²/2, where W is U, or 0 for projections. Then no step
takes x further from z, so every iterate has |x| ≤ |z| + |x₀ − z|.
"""

from ..arithmetic import square_of_sum_up
from ..claim import NormBound, require_at_least
from ..errors import require
from ..fields import Fields
from ..progress import Report, reported


class Fejer(NormBound):
    method = "fejer"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.centre = fields["centre"].vector(self.instance.dimension)

    def check(self, report: Report) -> None:
        W = self.instance.size_past_wall()
        for side in reported(report, "rows", self.instance.sides):
            depth = side.dot(self.centre) - side.b
            require(depth >= W * side.norm_squared / 2, "the centre is too shallow")
        radius_squared = self.instance.start.minus(self.centre).norm_squared()
        bound = square_of_sum_up(self.centre.norm_squared(), radius_squared)
        require_at_least(self.norm_squared, bound)
