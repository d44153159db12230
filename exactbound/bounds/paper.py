"""Amaldi and Hauser's Theorems 6.1 and 7.1, corrected. As printed, both are false.

Their proof bounds the gauge by way of κ̂, the κ of the rows scaled to length 1, and is sound up to
its last line. That line trades κ̂ for κ(A) by Lemma 3.1(iii), which fails. Keeping κ̂ gives

    |x| ≤ 2·max(|x₀|, U·max|a|·(κ̂·2^(3n/2) + 1))                            if b = 0,
    |x| ≤ 2·max(|(x₀, 1)|, 1 + max(U, 1)·max|ã|·(κ̃·2^(3(n+1)/2) + 1))      otherwise,

where κ̃ is the κ̂ of the homogenised rows ã. Their proof has max(U, 1); their statement drops it.
"""

from gmpy2 import mpq

from exactbound.bounds import ladder
from exactbound.bounds.base import Bound, Problem, lines_of, outward
from exactbound.errors import NotDecided
from exactbound.exact.linear import norm_squared
from exactbound.exact.rounding import sqrt
from exactbound.steps import StepModel
from exactbound.system import System
from exactbound.volumes.goals import SmallestBasis, unit_weights
from exactbound.volumes.kappa import search_bases
from exactbound.volumes.lines import Lines


def bound(problem: Problem) -> Bound:
    problem.require_step_bound()
    kappa_squared = _kappa_squared(problem)
    return Bound(
        "paper",
        problem.hypotheses,
        corrected_norm_squared(problem.system, problem.model, kappa_squared),
        evidence={"normalised_kappa_squared": kappa_squared},
    )


def corrected_norm_squared(system: System, model: StepModel, kappa_squared: mpq) -> mpq:
    """The bound on |x|², given κ̂² of the rows if b = 0, and else of the homogenised rows."""
    start, size, lift = norm_squared(model.start), model.step_bound, 0
    if not system.homogeneous:
        system, size, lift = system.homogenised(), max(size, mpq(1)), 1
    squares = zip(system.matrix.norms_squared, system.denominators)
    longest = max(mpq(square, denominator**2) for square, denominator in squares)
    reach = size * sqrt(longest, "up") * (sqrt(kappa_squared * 8**system.dimension, "up") + 1)
    return outward(4 * max(start + lift, (reach + lift) ** 2))


def _kappa_squared(problem: Problem) -> mpq:
    system = problem.system
    lines = (
        problem.shared(lines_of)
        if system.homogeneous
        else Lines.of(system.homogenised()).sharpened()
    )
    if not lines:
        return mpq(1)
    goal = SmallestBasis(lines, unit_weights(lines))
    if system.homogeneous and problem.has(ladder.climb):
        records, shortfall, _ = problem.shared(ladder.climb)
        if not shortfall:
            return 1 / records[-1].value
    records, shortfall, _ = search_bases(goal, problem.budget, problem.cluster)
    if shortfall:
        raise NotDecided(shortfall)
    return 1 / records[0].value
