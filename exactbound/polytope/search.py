"""The search for small invariant pieces: solve for the heights, add directions, and repeat."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from exactbound.matrix.doubles import Doubles
from exactbound.polytope import refine
from exactbound.polytope.kernels import Flags
from exactbound.polytope.policy import Policy, Solution, solve
from exactbound.polytope.template import Template, Walls
from exactbound.support.budget import Work

PATIENCE = 5  # rounds over which the bound must fall by GAIN for the search to go on
GAIN = 1.004
UNION_GAIN = 1.01  # less is not worth the longer certificate
MAX_ROUNDS = 100
IDLE_ROUNDS = 3  # a direction that is of no use for so long is dropped
# By rank, the facets that can be checked in about ten seconds.
MAX_FACETS = {1: 4000, 2: 4000, 3: 2500, 4: 1000, 5: 420, 6: 200}
CLOSING_FACTOR = 1.5  # so many times more may be needed to close the pieces at all
FULL_SECONDS = 24  # a smaller allowance buys fewer facets


class ProposedPieces(NamedTuple):
    """Heights that seem invariant, and an estimate of the bound that they would prove."""

    solution: Solution
    distance: float


def propose(walls: Walls, work: Work) -> list[ProposedPieces]:
    """One convex piece, if one is found; and before it a union, if that is clearly better."""
    convex = _shrink(walls, _close(walls, work), work)
    if convex is None:
        return []
    template, pieces = convex.solution.template, len(walls.steps) + 1  # at most
    if (
        not walls.steps.any()
        or pieces * len(template.directions) > _facet_limit(walls, work)
        or not work.affords(2 * pieces * _round_cost(template))
    ):
        return [convex]
    union = _shrink(walls, _settle(walls, template.split(walls), work), work)
    return [union, convex] if union and union.distance * UNION_GAIN < convex.distance else [convex]


def rehearse() -> None:
    """Call each compiled loop once, on the one side x ≤ 0."""
    zero, one = np.zeros(1), np.ones(1)
    walls = Walls(np.ones((1, 1)), offsets=zero, steps=one, units=one, origin=zero, altitude=0)
    Policy.best_for(walls, Template.box(sides=1, rank=1)).demanded()


def _close(walls: Walls, work: Work) -> Solution | None:
    """Add directions to a box until no height is stuck at the ceiling."""
    template = Template.box(len(walls.steps), walls.rank)
    for _ in range(MAX_ROUNDS):
        solution = _settle(walls, template, work)
        if solution is None or not solution.stuck.any():
            return solution
        policy = Policy.best_for(walls, solution.template)
        used = refine.in_use(policy)
        if used.sum() > 2 * _facet_limit(walls, work):
            break
        added = refine.cuts(walls, solution, policy, solution.stuck * used, 8 + used.sum() // 8)
        template = policy.template.changed(used, added)
    return None


def _shrink(walls: Walls, solution: Solution | None, work: Work) -> ProposedPieces | None:
    """Add directions to invariant pieces for as long as the bound falls."""
    best, distances = None, list[float]()
    while solution and not solution.stuck.any() and len(distances) < MAX_ROUNDS:
        policy = Policy.best_for(walls, solution.template)
        points, distance = refine.farthest(walls, policy)
        weights = refine.importance(walls, solution)
        used = refine.in_use(policy) | (weights.max(axis=0) > 0.3)
        limit = _facet_limit(walls, work) // len(weights)
        if used.sum() <= CLOSING_FACTOR * limit:
            best = ProposedPieces(solution, distance)
        distances.append(distance)
        if len(distances) > PATIENCE and distances[-PATIENCE - 1] <= GAIN * distance:
            break
        quota = np.clip(limit - used.sum(), 0, 8 + used.sum() // 4)
        added = refine.cuts(walls, solution, policy, weights, quota)
        added = np.vstack([added, refine.outward(walls, policy, points)])
        solution = _settle(walls, _renewed(policy.template, used, added), work)
    return best


def _renewed(template: Template, used: Flags, added: Doubles) -> Template:
    idle = np.where(used, 0, template.idle + 1)
    return replace(template, idle=idle).changed(idle < IDLE_ROUNDS, added)


def _settle(walls: Walls, template: Template, work: Work) -> Solution | None:
    """Two policies: new directions get their heights in the first and are used in the second."""
    if not work.pays(_round_cost(template)):
        return None
    first = solve(Policy.best_for(walls, template))
    return first and solve(Policy.best_for(walls, first.template))


def _facet_limit(walls: Walls, work: Work) -> int:
    """The check takes time about as the square of their number."""
    return int(MAX_FACETS[walls.rank] * min(1, work.budget.seconds / FULL_SECONDS) ** 0.5)


def _round_cost(template: Template) -> float:
    """Nominal seconds to settle a template and choose new directions, fitted to measurements."""
    pieces, sides, count, rank = map(int, template.bases.shape)
    return 5e-3 + pieces * sides * (2e-4 + count * rank * (count + 400) * 5e-9) + count * 1e-4
