"""The search for small invariant pieces: solve for the heights, add directions, and repeat."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from exactbound.budget import Advance, Budget
from exactbound.polytope import refine
from exactbound.polytope.policy import Policy, Solution, solve
from exactbound.polytope.template import Template, Walls

PATIENCE = 5  # rounds over which the bound must fall by GAIN for the search to go on
GAIN = 1.004
MAX_ROUNDS = 200
IDLE_ROUNDS = 3
MAX_FACETS = {1: 4000, 2: 4000, 3: 3000, 4: 1500, 5: 800, 6: 600}  # by rank, for a quick check


class Proposal(NamedTuple):
    """Heights that seem invariant, and an estimate of the bound that they would prove."""

    solution: Solution
    distance: float


@dataclass
class Meter:
    """Counts work in nominal seconds."""

    budget: Budget
    advance: Advance
    spent: float = 0.0

    def charge(self, seconds: float) -> None:
        self.spent += seconds
        self.advance(seconds)

    def affords(self, seconds: float) -> bool:
        return self.spent + seconds <= self.budget.seconds and not self.budget.expired()


def propose(walls: Walls, meter: Meter) -> list[Proposal]:
    """One convex piece, if one is found; and before it a union, if that is clearly better."""
    convex = _descend(walls, Template.box(*walls.normals.shape), meter)
    if convex is None:
        return []
    template = replace(convex.solution.policy.template, heights=convex.solution.heights)
    pieces = len(walls.steps) + 1  # at most
    if (
        not walls.steps.any()
        or pieces * len(template.idle) > MAX_FACETS[len(walls.units)]
        or not meter.affords(2 * pieces * _round_cost(template))
    ):
        return [convex]
    union = _descend(walls, template.split(walls), meter)
    return [union, convex] if union and union.distance * 1.01 < convex.distance else [convex]


def _descend(walls: Walls, template: Template, meter: Meter) -> Proposal | None:
    best, distances = None, []
    for _ in range(MAX_ROUNDS):
        if not meter.affords(_round_cost(template)):
            break
        meter.charge(_round_cost(template))
        solution = _settle(walls, template)
        if solution is None:
            break
        policy = Policy.best_for(walls, replace(template, heights=solution.heights))
        added = refine.cuts(
            walls, solution._replace(policy=policy), max(8, len(template.idle) // 4)
        )
        useful = refine.in_use(policy)
        if not solution.stuck.any():
            points, distance = refine.farthest(walls, policy)
            best, distances = Proposal(solution, distance), [*distances, distance]
            added = np.vstack([added, refine.outward(walls, policy, points)])
            useful |= refine.importance(walls, solution).max(axis=0) > 0.3
        if len(distances) > PATIENCE and distances[-PATIENCE - 1] <= GAIN * distances[-1]:
            break
        idle = np.where(useful, 0, template.idle + 1)
        template = replace(policy.template, idle=idle).changed(idle < IDLE_ROUNDS, added)
        if template.heights.size > MAX_FACETS[len(walls.units)]:
            break
    return best


def _settle(walls: Walls, template: Template) -> Solution | None:
    """Two policies: new directions get their heights in the first and are used in the second."""
    first = solve(Policy.best_for(walls, template))[0]
    return first and solve(Policy.best_for(walls, replace(template, heights=first.heights)))[0]


def _round_cost(template: Template) -> float:
    pieces, sides, count, rank = template.bases.shape
    return 3e-3 + pieces * sides * (2e-4 + count * rank * (count + 400) * 5e-9) + count * 1e-4
