"""`stationary`: if the start violates no side, no step can be taken."""

from ..claim import Claim, Enclosure, require_at_least
from ..errors import require
from ..fields import Fields
from ..progress import Report
from ..words import norm_bound


class Stationary(Claim):
    method = "stationary"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()

    def statement(self) -> str:
        return norm_bound(self.norm_squared)

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared)

    def check(self, report: Report) -> None:
        start = self.instance.start
        moves = any(side.is_violated(start) for side in self.instance.sides)
        require(not moves, "the start violates a row")
        require_at_least(self.norm_squared, start.norm_squared())
