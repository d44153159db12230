"""The classical bound for a run of at most T steps.

No step adds more than its row's gain to |x − z|², so |x − z|² ≤ |x₀ − z|² + T·(the largest gain).
For steps up to U, z is 0. Projections do far better about a z that is near every hyperplane.
"""

from contextlib import suppress

from gmpy2 import mpq

from exactbound.bounds import orders
from exactbound.bounds.base import Bound, Inapplicable, Problem, outward
from exactbound.bounds.gains import gains, longest_squared
from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt


def bound(problem: Problem) -> Bound:
    if (steps := problem.horizon) is None:
        raise Inapplicable("it needs a horizon, the most steps that a run takes")
    hypotheses = f"{problem.hypotheses}, for at most {mpq(steps)} steps"
    start = problem.model.start
    if problem.model.kind != "projection":
        square = norm_squared(start) + steps * problem.shared(largest_gain)
        return Bound("horizon", hypotheses, square, evidence={"steps": steps}, horizon=steps)
    reach = {z: _reach_squared(problem, z, steps) for z in [_origin(problem), start]}
    with suppress(Inapplicable, NotDecided):
        centre = orders.central_point(problem)
        reach[centre] = _reach_squared(problem, centre, steps)
    centre = min(reach, key=reach.__getitem__)
    evidence = {"steps": steps, "centre": centre}
    return Bound("horizon", hypotheses, reach[centre], evidence=evidence, horizon=steps)


def largest_gain(problem: Problem) -> mpq:
    """The most that one step adds to |x|²."""
    if problem.system.homogeneous:
        return problem.model.step_bound**2 * longest_squared(problem.system)
    return max(gains(problem.system, problem.model, _origin(problem)))


def _origin(problem: Problem) -> Vector:
    return (mpq(0),) * problem.system.dimension


def _reach_squared(problem: Problem, centre: Vector, steps: int) -> mpq:
    near = norm_squared(centre)
    far = norm_squared(moved(problem.model.start, mpq(-1), centre))
    far += steps * max(gains(problem.system, problem.model, centre))
    return outward(near + 2 * sqrt(near * far, "up") + far)
