"""If the start violates no row that could move it, it is the only iterate."""

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.bounds.gains import violations
from exactbound.exact.linear import norm_squared
from exactbound.system import is_violated


def bound(problem: Problem) -> Bound:
    system, start = problem.system, problem.model.start
    excess = violations(system, start)
    for row in system.nonzero_rows:
        relation = system.relations[row]
        slack = -abs(excess[row]) if relation == "=" else -excess[row]
        if is_violated(slack, strict=relation == ">"):
            raise Inapplicable("the start violates a row")
    return Bound("stationary", problem.hypotheses, norm_squared(start))
