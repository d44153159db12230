"""The offsets o: how far the other rows can lower a side's violation in a pass of constant steps.

Split each side as a = αe + ã, along a unit heading e and across it. In a pass, e·x ranges over an
interval no longer than H = U·max(Σ (e·a′)⁺, Σ (e·a′)⁻). Seen from the middle of that interval,
which is at most H/2 from where the pass began,

    o = U·Σ (ã·a′)⁺ + |α|·H/2,

with the sum over the sides of all other rows. The heading may be 0.
"""

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.orders.inner import InnerRows, side_doubles
from exactbound.bounds.orders.regions import Multipliers, Polyhedral, Sum
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

SAMPLED_PRODUCTS = 25_000_000
BLOCK_PRODUCTS = 1_000_000
HEADING_BITS = 10
# A heading is taken if it brings the median offset down to this share.
WORTHWHILE = 0.98
# With n columns and k sides, rounding moves Σ (ã·a′)⁺, |α|·H/U and |ã|² by under
# (3n + k + 20)·2⁻⁵²·|a|·Σ|a′| each, in whatever order the sums are done, and H/U by that over |a|.
# With 3n + k + 20 at most MAX_TERMS, the three together are within ROUNDING.
MAX_TERMS = 2**23
ROUNDING = 2.0**-27


class OffsetSum(Sum):
    """Σ (v − o)⁺ ≤ size. `shift` is at least H/2."""

    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        super().__init__(inner)
        self.step_bound, self.work = problem.model.step_bound, work
        if 3 * len(inner.columns) + len(problem.system.sides) + 20 > MAX_TERMS:
            raise NotDecided("there are too many rows for its bound on rounding errors")
        self.others = side_doubles(problem.system, inner.columns)
        self.total_length = float(np.linalg.norm(self.others, axis=1).sum())
        stride = len(inner.sides) * len(self.others) // SAMPLED_PRODUCTS + 1
        heading = np.rint(inner.axes[0] * 2**HEADING_BITS)
        along, plain = (self._offsets(inner.sides, e, stride) for e in (heading, 0 * heading))
        if np.median(along - WORTHWHILE * plain) >= 0:
            heading, along = 0 * heading, plain
        self.e, self.estimates = heading, along
        self.heading = inner.widened(tuple(map(mpq, heading.tolist())))
        self.shift = mpq(0)
        if heading.any():
            span = mpq(self._span(_unit(heading))) + mpq(ROUNDING * self.total_length)
            self.shift = self.step_bound * span / 2
        self.known: dict[int, mpq] = {}

    def polyhedral(self, size: float) -> Polyhedral:
        offsets = float(self.step_bound) * np.maximum(self.estimates, 0)
        return Polyhedral(np.ones_like(offsets), offsets, size)

    def constant(self, y: Multipliers) -> mpq:
        new = [side for side in y.sides if side not in self.known]
        offsets = self._offsets(self.inner.sides[new], self.e, stride=1)
        errors = ROUNDING * self.inner.lengths[new] * self.total_length
        for side, offset, error in zip(new, offsets.tolist(), errors.tolist()):
            self.known[side] = mpq(offset) + mpq(error)
        return self.step_bound * dot(y.values, map(self.known.__getitem__, y.sides))

    def _span(self, e: Doubles) -> float:
        """H/U."""
        along = self.others @ e
        return float(max(np.maximum(along, 0).sum(), np.maximum(-along, 0).sum()))

    def _offsets(self, sides: Doubles, heading: Doubles, stride: int) -> Doubles:
        """o/U for these sides: estimated from a sample of the others, unless the stride is 1."""
        e, others = _unit(heading), self.others[::stride]
        alpha = sides @ e
        across = sides - np.outer(alpha, e)
        sums, height = np.zeros(len(sides)), BLOCK_PRODUCTS // len(others) + 1
        for first in range(0, len(sides), height):
            products = across[first : first + height] @ others.T
            self.work.spend(products.size * (4e-9 + others.shape[1] * 1e-10))
            sums[first : first + height] = np.maximum(products, 0, out=products).sum(axis=1)
        offsets: Doubles = stride * sums - (across**2).sum(axis=1) + abs(alpha) * self._span(e) / 2
        return offsets


def _unit(heading: Doubles) -> Doubles:
    return heading / max(float(np.linalg.norm(heading)), 1.0)
