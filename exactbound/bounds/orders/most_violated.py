"""Each step takes a farthest violated row. Outside Q that step does not raise |x − z|².

Q is the set where no hyperplane is farther than the largest threshold h. A row's threshold is
g/(2U|a|) for constant steps, and √(4g/(λ(2 − λ))) for projections. The slack is the largest gain g.
"""

from collections.abc import Iterator

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.gains import lengths_squared
from exactbound.bounds.orders import centres
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.regions import Drift, Max
from exactbound.bounds.orders.theorem import OrderAnalysis
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt
from exactbound.support.budget import Work

# The bound is |z| and a radius that grows with h. These are the weights tried for |z|, as some
# of it is often won back: z may lie along the long axis of Q.
CENTRE_WEIGHTS = (0.1, 0.3, 1.0)
CENTRE_SHARE = 0.1


class Analysis(OrderAnalysis):
    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        super().__init__(problem, inner, work)
        self.shape = Max(inner)
        self.squares = lengths_squared(inner.system)

    def drifts(self, row_gains: list[mpq]) -> list[Drift]:
        largest, relaxation = max(row_gains), self.model.relaxation
        if self.model.kind == "projection":
            square = 4 * largest / (relaxation * (2 - relaxation))
        else:
            ratios = (gain * gain / square for gain, square in zip(row_gains, self.squares))
            square = max(ratios) / (2 * self.model.step_bound) ** 2
        return [Drift(sqrt(square, "up"), largest)]

    def first_centre(self) -> Vector:
        try:
            return centres.least_threshold(self.inner, self.model, 0, self.work.share(CENTRE_SHARE))
        except NotDecided:
            return super().first_centre()

    def further_centres(self, size_over_radius: float) -> Iterator[Vector]:
        work = self.work.share(CENTRE_SHARE)
        for weight in CENTRE_WEIGHTS:
            yield centres.least_threshold(self.inner, self.model, weight * size_over_radius, work)
