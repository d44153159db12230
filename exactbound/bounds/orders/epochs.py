"""Passes that each visit every row once. A pass that starts outside Q does not raise |x − z|².

With G the sum of the gains, the slack is 2G, and Q is

    Σ (v − o)⁺ ≤ G/2U                     for constant steps, with the o of `offsets`,
    |v⁺/|a|| ≤ (1 + λΓ)·√(4G/(λ(2 − λ)))   for projections, with Γ² = Σ (â·â′)² over pairs of rows.
"""

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.orders.gram import unit_gram
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.offsets import OffsetSum
from exactbound.bounds.orders.regions import Drift, Norm
from exactbound.bounds.orders.theorem import OrderAnalysis
from exactbound.exact.linear import dot
from exactbound.exact.rounding import sqrt
from exactbound.support.budget import Work
from exactbound.system import System


class Analysis(OrderAnalysis):
    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        super().__init__(problem, inner, work)
        if self.model.kind == "projection":
            self.shape = Norm(inner)
            self.growth = 1 + self.model.relaxation * coupling(problem.system, work)
        else:
            self.shape = OffsetSum(problem, inner, work)

    def drifts(self, row_gains: list[mpq]) -> list[Drift]:
        total, relaxation = sum(row_gains, mpq(0)), self.model.relaxation
        if isinstance(self.shape, OffsetSum):
            level = total / (2 * self.model.step_bound)
            return [Drift(level, 2 * total, {"heading": self.shape.heading}, self.shape.shift)]
        size = self.growth * sqrt(4 * total / (relaxation * (2 - relaxation)), "up")
        return [Drift(size, 2 * total)]


def coupling(system: System, work: Work) -> mpq:
    """At least Γ. The squared entries of Σ ââᵀ count each pair twice, and 1 for each row."""
    gram = unit_gram(system.matrix.take_columns(system.matrix.used_columns), work)
    squares = sum(dot(row, row) for row in gram.rows) / mpq(gram.denominator) ** 2
    return sqrt((squares - len(system.nonzero_rows)) / 2, "up")
