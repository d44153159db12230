"""`infeasible`: the system has no solution.

Theorem (Motzkin). Let the multipliers y be at least 0 except on equalities, with Σy·a = 0. A
solution would give 0 ≥ Σy·b, and 0 > Σy·b if some strict row has y > 0. So there is none if
Σy·b > 0, or if Σy·b = 0 and some strict row has y > 0.
"""

from ..claim import Claim
from ..errors import require
from ..fields import Fields
from ..progress import Report, reported


class Infeasible(Claim):
    method = "infeasible"

    def read(self, fields: Fields) -> None:
        self.multipliers = fields["multipliers"].rationals()

    def statement(self) -> str:
        return "the system has no solution"

    def check(self, report: Report) -> None:
        rows = self.instance.rows
        require(len(self.multipliers) == len(rows), "there must be one multiplier a row")
        terms = [(y, row) for y, row in zip(self.multipliers, rows) if y != 0]
        for y, row in reported(report, "rows", terms):
            require(y > 0 or row.relation == "=", "a multiplier is negative")
        require(self.instance.combination(terms).is_zero(), "the rows do not cancel")

        right_side = sum(y * row.b for y, row in terms)
        is_strict = any(row.relation == ">" for _, row in terms)
        require(right_side >= 0 if is_strict else right_side > 0, "there is no contradiction")
