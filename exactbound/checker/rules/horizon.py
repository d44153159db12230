"""`horizon`: a bound for the first so many steps.

Theorem. A step of size η ≤ U from a point with a·x ≤ b adds 2η·a·x + η²|a|² ≤ 2ηb + η²|a|² to
|x|². That is convex in η, so it is at most the larger of 0 and 2Ub + U²|a|².
"""

from fractions import Fraction

from ..claim import Claim, require_at_least
from ..fields import Fields
from ..progress import Report
from ..words import norm_bound, rounded_down


class Horizon(Claim):
    method = "horizon"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.steps = fields["steps"].count()

    def statement(self) -> str:
        return f"{norm_bound(self.norm_squared)}, for the first {rounded_down(self.steps)} steps"

    def check(self, report: Report) -> None:
        self.instance.require_step("bounded", "constant")
        U = self.instance.step_bound
        gains = [2 * U * side.b + U**2 * side.norm_squared for side in self.instance.sides]
        gain = max([Fraction(0), *gains])
        require_at_least(self.norm_squared, self.instance.start.norm_squared() + self.steps * gain)
