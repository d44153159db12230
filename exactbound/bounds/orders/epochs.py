"""Passes that each visit every row once. A pass that starts outside Q does not raise |x − z|².

With G the sum of the gains, the slack is 2G, and Q is

    Σ (v − o)⁺ ≤ G/2U                     for constant steps, with o = U·Σ (a·a′)⁺ over other rows,
    |v⁺/|a|| ≤ (1 + λΓ)·√(4G/(λ(2 − λ)))   for projections, with Γ² = Σ (â·â′)² over pairs of rows.
"""

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.orders.gram import unit_gram
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.regions import Drift, Multipliers, Norm, Polyhedral, Sum
from exactbound.bounds.orders.theorem import OrderAnalysis
from exactbound.exact.linear import dot
from exactbound.exact.rounding import sqrt
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work
from exactbound.system import System

SAMPLED_PRODUCTS = 50_000_000
BLOCK_PRODUCTS = 1_000_000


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
        if self.model.kind == "projection":
            size = self.growth * sqrt(4 * total / (relaxation * (2 - relaxation)), "up")
        else:
            size = total / (2 * self.model.step_bound)
        return [Drift(size, 2 * total)]


def coupling(system: System, work: Work) -> mpq:
    """At least Γ. The squared entries of Σ ââᵀ count each pair twice, and 1 for each row."""
    gram = unit_gram(system.matrix.take_columns(system.matrix.used_columns), work)
    squares = sum(dot(row, row) for row in gram.rows) / mpq(gram.denominator) ** 2
    return sqrt((squares - len(system.nonzero_rows)) / 2, "up")


class OffsetSum(Sum):
    """Σ (v − o)⁺ ≤ size."""

    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        super().__init__(inner)
        system, self.step_bound, self.work = problem.system, problem.model.step_bound, work
        rows = system.matrix.take_columns(inner.columns).doubles(system.denominators)
        equal = [relation == "=" for relation in system.relations]
        self.others = np.vstack([rows, -rows[equal]])
        self.total_length = float(np.linalg.norm(self.others, axis=1).sum())
        self.known: dict[int, mpq] = {}

    def polyhedral(self, size: float) -> Polyhedral:
        sides = self.inner.sides
        stride = len(sides) * len(self.others) // SAMPLED_PRODUCTS + 1
        overlaps = stride * self._overlaps(sides, self.others[::stride])
        offsets = float(self.step_bound) * np.maximum(overlaps - self.inner.lengths**2, 0)
        return Polyhedral(np.ones_like(offsets), offsets, size)

    def constant(self, y: Multipliers) -> mpq:
        new = [side for side in y.sides if side not in self.known]
        overlaps = self._overlaps(self.inner.sides[new], self.others)
        # With n columns and k sides, rounding moves a sum by under (n + k + 8)·2⁻⁵²·|a|·Σ|a′|, in
        # whatever order it is done. The limits on a system keep n + k below 2²³.
        errors = 2.0**-27 * self.inner.lengths[new] * self.total_length
        for side, overlap, error in zip(new, overlaps.tolist(), errors.tolist()):
            self.known[side] = mpq(overlap) + mpq(error) - self._squares[side]
        return self.step_bound * dot(y.values, map(self.known.__getitem__, y.sides))

    def _overlaps(self, sides: Doubles, others: Doubles) -> Doubles:
        """Σ (a·a′)⁺ for each side a."""
        sums, height = np.zeros(len(sides)), BLOCK_PRODUCTS // len(others) + 1
        for first in range(0, len(sides), height):
            products = sides[first : first + height] @ others.T
            self.work.spend(products.size * (4e-9 + others.shape[1] * 1e-10))
            sums[first : first + height] = np.maximum(products, 0, out=products).sum(axis=1)
        return sums
