"""`feasible`: the system has a solution, since `point` satisfies every row, zero rows included."""

from ..claim import Claim
from ..errors import require
from ..fields import Fields
from ..progress import Report, reported


class Feasible(Claim):
    method = "feasible"

    def read(self, fields: Fields) -> None:
        self.point = fields["point"].vector(self.instance.dimension)

    def statement(self) -> str:
        return "the system has a solution"

    def check(self, report: Report) -> None:
        for row in reported(report, "rows", self.instance.rows):
            require(not row.is_violated(self.point), f"the point violates row {row.index + 1}")
