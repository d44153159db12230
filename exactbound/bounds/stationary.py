"""If the start violates no row that could move it, it is the only iterate."""

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.exact.linear import norm_squared


def bound(problem: Problem) -> Bound:
    start = problem.model.start
    if any(side.violated(start) for side in problem.system.sides):
        raise Inapplicable("the start violates a row")
    return Bound("stationary", problem.hypotheses, norm_squared(start))
