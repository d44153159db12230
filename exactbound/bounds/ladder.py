"""The ladder: |x|² ≤ |x₀|² + R_top², with a radius R_F for each flat F that the rows span.

Let R be 0 on the zero flat, and let R²(F + a) ≥ (R_F² + 2ucR_F + u²)/s² for each row a outside F,
where u is its overshoot and c, s are the cosine and sine of its angle with F. Then

    V(x) = the largest, over the flats, of dist(x, F)² + R_F²

never rises. For suppose |â·y| ≤ u, and F attains V(y). Since V(y) ≥ |y|², the part of y in F is
no longer than R_F. So y lies within (u + cR_F)/s of F along the new direction of F + a, and F + a
attains V(y) too. But the term of a flat that holds a is constant along a. So V is at its least,
along the line of the step, wherever |â·y| ≤ u; and V is convex, so it falls until it gets there.

The least R_top is the largest value of the recursion along any ordered basis, which the search
for small volumes finds. `docs/bounds.md` gives the proof in full.
"""

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Problem, lines_of, outward
from exactbound.bounds.overshoot import overshoots
from exactbound.errors import NotDecided
from exactbound.exact.linear import norm_squared
from exactbound.volumes.chains import SLACK, Chain
from exactbound.volumes.goals import SmallestBasis, unit_weights
from exactbound.volumes.search import SearchOutcome, search


def bound(problem: Problem) -> Bound:
    top = mpq(0)
    if any(problem.shared(overshoots).squares):
        outcome = problem.shared(climb)
        if outcome.shortfall:
            raise NotDecided(outcome.shortfall)
        top = (SLACK if outcome.filtered else 1) / outcome.records[0].value
    return Bound("ladder", problem.hypotheses, outward(norm_squared(problem.model.start) + top))


def climb(problem: Problem) -> SearchOutcome:
    """Search for the highest chain, and on the way, at no extra cost, for κ̂."""
    lines = problem.shared(lines_of)
    weights = unit_weights(lines)
    goals = [Chain(lines, weights, *problem.shared(overshoots)), SmallestBasis(lines, weights)]
    return search(goals, problem.budget, problem.cluster)
