"""The classical bound for a run of at most T steps.

A step of size η on a row with a·x ≤ b adds 2η·a·x + η²|a|² ≤ 2ηb + η²|a|² to |x|². That is convex
in η, so it is largest at η = 0 or η = U:

    |x|² ≤ |x₀|² + T·max(0, the largest 2Ub + U²|a|²).
"""

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.exact.linear import norm_squared


def bound(problem: Problem) -> Bound:
    if problem.horizon is None:
        raise Inapplicable("it needs a horizon, the most steps that a run takes")
    problem.require_step_bound()
    size = problem.model.step_bound
    gains = (size * (2 * side.b + size * side.norm_squared) for side in problem.system.sides)
    gain = max(mpq(0), max(gains, default=0))
    return Bound(
        "horizon",
        f"{problem.hypotheses}, for at most {mpq(problem.horizon)} steps",
        norm_squared(problem.model.start) + problem.horizon * gain,
        evidence={"steps": problem.horizon},
    )
