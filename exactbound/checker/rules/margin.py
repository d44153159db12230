"""`margin`: a direction w has a·w ≥ γ|w| > 0 on every row, and perhaps runs are short.

Theorem (Novikoff). A step of size U from a point with a·x ≤ b lowers |x − z|² by at least
2U(a·z − b) − U²|a|², for any centre z. If the least of these over the sides is positive, no run
makes more than |x₀ − z|²/(that least) updates.
"""

from math import floor

from ..arithmetic import Vector
from ..claim import Claim
from ..errors import require
from ..fields import Fields
from ..progress import Report, reported
from ..words import rounded_down, rounded_up


class Margin(Claim):
    method = "margin"

    def read(self, fields: Fields) -> None:
        dimension = self.instance.dimension
        self.direction = fields["direction"].vector(dimension)
        self.squared = fields["squared"].rational()
        updates = fields["updates"]
        self.updates = None if updates.is_null() else updates.whole()
        centre = fields["centre"]
        self.centre = self.instance.start if centre.is_null() else centre.vector(dimension)

    def statement(self) -> str:
        margin = "some w ≠ 0 has a·w ≥ γ|w| on every row, with γ > 0"
        margin += f" and γ² ≥ {rounded_down(self.squared)}"
        if self.updates is None:
            return margin
        return f"{margin}, and no run makes more than {rounded_up(self.updates)} updates"

    def check(self, report: Report) -> None:
        rows = reported(report, "rows", self.instance.rows)
        smallest = min(row.dot(self.direction) for row in rows)
        require(smallest > 0, "a row does not face the direction")
        require(smallest**2 >= self.squared * self.direction.norm_squared(), "a row is closer")
        if self.updates is not None:
            most = self._most_updates(self.centre, report)
            require(self.updates >= most, "more updates are possible")

    def _most_updates(self, z: Vector, report: Report) -> int:
        self.instance.require_step("constant")
        U = self.instance.step_bound
        # Every row faces the direction, so none is zero, and there are sides.
        drop = min(
            2 * U * (side.dot(z) - side.b) - U**2 * side.norm_squared
            for side in reported(report, "rows", self.instance.sides)
        )
        require(drop > 0, "a step need not come closer to the centre")
        # A number of updates is whole, so the bound on it may be rounded down.
        return floor(self.instance.start.minus(z).norm_squared() / drop)
