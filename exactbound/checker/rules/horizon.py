"""`horizon`: a bound for the first T steps.

Theorem. No step adds more than its row's gain to |x − z|²; see `drift/gains.py`. That holds for
bounded steps too, since what a step of size η adds is convex in η. So within T steps,

    |x − z|² ≤ |x₀ − z|² + T·(the largest gain).

For projections the claim names z. For other steps z is 0.
"""

from fractions import Fraction

from ..arithmetic import Vector, square_of_sum_up
from ..claim import Claim, Enclosure, require_at_least
from ..drift.gains import gain
from ..fields import Fields
from ..progress import Report
from ..words import norm_bound, rounded_down


class Horizon(Claim):
    method = "horizon"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.steps = fields["steps"].count()
        self.centre = Vector((0,) * self.instance.dimension)
        if self.instance.step == "projection":
            self.centre = fields["centre"].vector(self.instance.dimension)

    def statement(self) -> str:
        return f"{norm_bound(self.norm_squared)}, for the first {rounded_down(self.steps)} steps"

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared, updates=self.steps)

    def check(self, report: Report) -> None:
        instance, z = self.instance, self.centre
        largest = max((gain(instance, side, z) for side in instance.sides), default=Fraction(0))
        radius_squared = instance.start.minus(z).norm_squared() + self.steps * largest
        require_at_least(self.norm_squared, square_of_sum_up(z.norm_squared(), radius_squared))
