"""Each step takes a violated row at random. Outside Q, e^(θ|x − z|²) is a supermartingale.

Let g be the gains, doubled for projections, and G their sum. Q is the set where the violations
could take at most K off |x − z|², for a drop K above G. The rate θ must have

    G·(1 + θK/2 + (θK)²/12) ≤ K·(1 − θ·max g/2),

and the slack is max g + ln(T/δ)/θ. A larger K gives a larger Q but less slack, so many are tried.
"""

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.regions import Drift, Norm, Sum
from exactbound.bounds.orders.theorem import OrderAnalysis
from exactbound.exact.rounding import shorten, sqrt, to_digits, to_integer
from exactbound.support.budget import Work

LN_2_UP = mpq(6932, 10000)
DROPS_OVER_GAIN = [1 + mpq(3, 2) ** power for power in range(-16, 9)]
# Room for a checker that rounds the gains up further.
MARGIN = 1 + mpq(1, 2**40)


class Analysis(OrderAnalysis):
    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        super().__init__(problem, inner, work)
        self.projecting = self.model.kind == "projection"
        self.shape = Norm(inner) if self.projecting else Sum(inner)
        updates, probability = problem.horizon, problem.failure_probability
        assert updates is not None
        assert probability is not None
        self.logarithm = LN_2_UP * to_integer(updates / probability, "up").bit_length()

    def drifts(self, row_gains: list[mpq]) -> list[Drift]:
        multiple = MARGIN * (2 if self.projecting else 1)
        total = shorten(multiple * sum(row_gains, mpq(0)), "up")
        largest = multiple * max(row_gains)
        # With no gain at all, any drop is sound, and the less the better.
        total = total or mpq(1, 2**200)
        drops = (to_digits(total * ratio, "up", 8) for ratio in DROPS_OVER_GAIN)
        return [self._drift(drop, largest_rate(total, largest, drop), largest) for drop in drops]

    def _drift(self, drop: mpq, rate: mpq, largest: mpq) -> Drift:
        relaxation = self.model.relaxation
        if self.projecting:
            size = sqrt(2 * drop / (relaxation * (2 - relaxation)), "up")
        else:
            size = drop / (2 * self.model.step_bound)
        return Drift(size, largest + self.logarithm / rate, {"drop": drop, "rate": rate})


def largest_rate(total: mpq, largest: mpq, drop: mpq) -> mpq:
    """The positive root of the condition on θ, rounded down."""
    quadratic, linear = total * drop**2 / 12, drop * (total + largest) / 2
    surplus = drop - total
    root = sqrt(linear**2 + 4 * quadratic * surplus, "up")
    return to_digits(2 * surplus / (linear + root), "down", 8)
