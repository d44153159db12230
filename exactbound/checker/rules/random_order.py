"""`random`: each of the first T steps takes a violated row, with equal chances, independently.

This gives `drift/theorem.py` its set Q and its slack, except with probability at most δ. Look at
the run after each step. A step on a row adds at most g − u to Φ, where

- for constant steps, g is the gain and u = 2U·v(x)⁺;
- for projections, g is twice the gain and u = λ(2 − λ)·(v(x)⁺/|a|)²/2.

Let G = Σ g, and let Q be the set where Σ u ≤ K over the inner rows. Outside Q, the sum is still at
least K when each u is cut down to at most K. For θ > 0 with θ·max g < 2,

    e^(θ(g − u)) − 1 ≤ (e^(θg) − 1) − (1 − e^(−θu)) ≤ θg/(1 − θ·max g/2) − θu/(1 + t/2 + t²/12),

where t = θK. The last term uses the concavity of 1 − e^(−θu), and t/(1 − e^(−t)) ≤ 1 + t/2 + t²/12.
Let G/(1 − θ·max g/2) ≤ K/(1 + t/2 + t²/12). Then the right side sums to at most 0 over all inner
rows. It is not negative on a satisfied row, and an outer row does not raise Φ. So e^(θΦ) is a
supermartingale outside Q.

The step from an anchor adds at most max g. By Ville's inequality, Φ then climbs a further
ln(T/δ)/θ before the next anchor with probability at most δ/T. At most T anchors take a step.
"""

from fractions import Fraction
from math import ceil

from ..drift.gains import Gains
from ..drift.regions import Drift, NormRegion, SumRegion
from ..drift.theorem import OrderClaim
from ..errors import Rejected, require
from ..fields import Fields
from ..progress import Report
from ..words import norm_bound, rounded_down

LN_2_UP = Fraction(6932, 10000)


class RandomOrder(OrderClaim):
    method = "random"

    def read(self, fields: Fields) -> None:
        super().read(fields)
        self.drop = fields["drop"].rational()  # K
        self.rate = fields["rate"].rational()  # θ

    def statement(self) -> str:
        updates = rounded_down(self.instance.updates or 0)
        return f"in this order, {norm_bound(self.norm_squared)}, for the first {updates} steps"

    def failure_probability(self) -> Fraction | None:
        return self.instance.failure_probability

    def drift(self, row_gains: Gains, report: Report) -> Drift:
        instance, K, theta = self.instance, self.drop, self.rate
        multiple = 1 if instance.step == "constant" else 2
        G, largest = multiple * sum(row_gains.values()), multiple * max(row_gains.values())
        require(K > 0 and theta > 0, "the drop and the rate must be positive")
        # If G > 0 this forces θ·max g < 2, and if G = 0 so is max g.
        t = theta * K
        drifts_back = G * (1 + t / 2 + t**2 / 12) <= K * (1 - theta * largest / 2)
        require(drifts_back, "the rate is too high for the drop")
        slack = largest + self._logarithm_up() / theta

        if instance.step == "constant":
            return Drift(SumRegion(K / (2 * instance.step_bound), lambda _side: Fraction(0)), slack)
        relaxation = instance.relaxation
        return Drift(NormRegion(2 * K / (relaxation * (2 - relaxation))), slack)

    def _logarithm_up(self) -> Fraction:
        """At least ln(T/δ), since a whole number is below 2 to the power of its bit length."""
        T, delta = self.instance.updates, self.instance.failure_probability
        if T is None or delta is None:
            raise Rejected("the model has no T and δ")
        return LN_2_UP * ceil(T / delta).bit_length()
