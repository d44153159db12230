"""`most-violated`: each step takes a violated row whose hyperplane is farthest.

This gives `drift/theorem.py` its set Q and its slack. Look at the run after each step. A row has a
threshold h: a step on it does not raise Φ if its hyperplane is h away or more. From the gain g,

    h = g/(2U|a|) for constant steps,    h² = 4g/(λ(2 − λ)) for projections.

Let Q be the set where no inner side is violated by more than the largest h, as a distance. Outside
Q the farthest hyperplane is past its threshold. So only the step from an anchor can raise Φ, and
the slack is the largest gain.
"""

from fractions import Fraction

from ..drift.gains import Gains
from ..drift.regions import Drift, MaxRegion
from ..drift.theorem import OrderClaim
from ..progress import Report


class MostViolated(OrderClaim):
    method = "most-violated"

    def drift(self, row_gains: Gains, report: Report) -> Drift:
        squares = [self._threshold_squared(index, gain) for index, gain in row_gains.items()]
        return Drift(MaxRegion(max(squares)), max(row_gains.values()))

    def _threshold_squared(self, index: int, gain: Fraction) -> Fraction:
        instance = self.instance
        if instance.step == "constant":
            return (gain / (2 * instance.step_bound)) ** 2 / instance.rows[index].norm_squared
        return 4 * gain / (instance.relaxation * (2 - instance.relaxation))
