"""The least heights that make a template invariant, by policy iteration.

A move demands of each height the value of a linear programme in the other heights. Fixing the
multipliers of those programmes, a *policy*, leaves demands that are affine and no smaller. Their
least solution takes a few sparse linear solves, however slowly the runs themselves would creep
towards it. New multipliers at that solution give the next policy, and the heights only fall.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from exactbound.matrix.doubles import Doubles
from exactbound.polytope.kernels import COLD, GUARD, Flags, Indices, demands, maximise
from exactbound.polytope.template import CEILING, Template, Walls

MARGIN = 2.0**-38  # of the template's size: room for rounding, added to each demand
MAX_SOLVES = 100
NO_MOVE = -1


def section(
    walls: Walls, template: Template, piece: int, side: int, goals: Doubles, bases: Indices
) -> tuple[Doubles, Doubles, bool]:
    """Maximise each goal over the piece's violated part, slid onto the side's wall.

    Returns the multipliers, the best points, and whether the piece has such a part at all.
    """
    normal, offset = walls.normals[side], walls.offsets[side]
    weights, points = np.zeros_like(goals), np.zeros_like(goals)
    reached = maximise(
        np.vstack([template.directions, normal]).T.copy(),
        np.append(template.heights[piece], offset),
        goals - np.outer(goals @ normal, normal),
        MARGIN * template.size / 8,
        bases,
        weights,
        points,
    )
    return weights, points + np.outer(offset - points @ normal, normal), reached


@dataclass(frozen=True)
class Policy:
    """Arrays over piece, side and direction.

    A slide demands constants + weights·heights[bases], at the wall's point `points`, and a jump
    demands `gains` more. `copies` marks a direction that the side does not push, whose height is
    handed on as it is, with no margin: two pieces can hand it back and forth.
    """

    template: Template
    bases: Indices
    weights: Doubles
    constants: Doubles
    gains: Doubles
    copies: Flags
    points: Doubles
    reached: Flags

    @classmethod
    def best_for(cls, walls: Walls, template: Template) -> "Policy":
        bases, heights = template.bases, template.heights
        weights, points = np.empty(bases.shape), np.empty(bases.shape)
        reached = np.empty(template.following.shape, bool)
        for i, a in np.ndindex(reached.shape):
            cold = bases[i, a, :, 0] == COLD
            bases[i, a, cold] = bases[i - 1, a, cold]  # dual feasible in any piece
            found = section(walls, template, i, a, template.directions, bases[i, a])
            weights[i, a], points[i, a], reached[i, a] = found
        cosines, pieces = walls.cosines(template.directions), np.arange(len(heights))
        constants = (cosines + (weights * (bases == GUARD)).sum(-1)) * walls.offsets[:, None]
        constants += MARGIN * template.size * (1 + abs(weights).sum(-1))
        # Rounding can leave a weight below 0, which errs by that much of the piece's width.
        constants += 2 * walls.rank**0.5 * template.size * np.maximum(-weights, 0).sum(-1)
        weights[bases < 0], bases = 0, np.maximum(bases, 0)
        values = constants + (weights * heights[pieces[:, None, None, None], bases]).sum(-1)
        stays = (template.following == pieces[:, None])[..., None]
        idle = ~reached[..., None] | (stays & (cosines <= 0))
        copies = ~idle & (cosines <= 0) & (values >= heights[:, None])
        constants[copies], weights[copies] = 0, np.eye(bases.shape[-1])[0]
        bases[copies] = np.nonzero(copies)[2][:, None]
        constants[idle], weights[idle] = -np.inf, 0
        gains = np.maximum(cosines, 0) * walls.steps[:, None]
        return cls(template, bases, weights, constants, gains, copies, points, reached)

    @property
    def floor(self) -> Doubles:
        """The heights before any move: the start in piece 0, and nothing in the others."""
        floor = np.full(self.template.heights.shape, -CEILING)
        floor[0] = MARGIN * self.template.size
        return floor

    def raised(self, heights: Doubles, known: Doubles, causes: Indices) -> tuple[Doubles, Indices]:
        """The greatest demand on each height and its move, where that is above `known`."""
        known, causes, following = known.copy(), causes.copy(), self.template.following
        demands(
            heights, self.bases, self.weights, self.constants, self.gains, following, known, causes
        )
        return known, causes

    def demanded(self) -> tuple[Doubles, Indices]:
        heights = self.template.heights
        return self.raised(heights, self.floor, np.full(heights.shape, NO_MOVE))

    def sources(self, causes: Indices) -> tuple[Indices, Indices, Indices]:
        """For each height, the place in the arrays of the move that sets it."""
        piece, side = np.divmod(np.maximum(causes, 0) // 2, self.reached.shape[1])
        return piece, side, np.indices(causes.shape)[1]


class Solution(NamedTuple):
    """Heights, the moves that set them, and the factors of that linear system.

    The heights are invariant unless some are `stuck` at the ceiling.
    """

    policy: Policy
    heights: Doubles
    causes: Indices
    stuck: Flags
    factors: Any

    @property
    def template(self) -> Template:
        return replace(self.policy.template, heights=self.heights)


def solve(policy: Policy) -> Solution | None:
    """The least heights that meet the policy's demands.

    Any choice of moves that contracts gives heights below the least, and switching to a move that
    demands more keeps that so (Howard). None means that rounding errors have taken over.
    """
    demanded, causes = policy.demanded()
    stuck = demanded >= CEILING
    causes[policy.copies[policy.sources(causes)] & ~stuck] = NO_MOVE  # copies may form a cycle
    solution = _evaluate(policy, causes, stuck)
    solution = solution or _evaluate(policy, np.where(stuck, causes, NO_MOVE), stuck)
    for _ in range(MAX_SOLVES):
        if solution is None:
            return None
        known = solution.heights + MARGIN * policy.template.size / 64
        causes = np.where(policy.floor > known, NO_MOVE, solution.causes)
        causes = policy.raised(solution.heights, np.maximum(known, policy.floor), causes)[1]
        causes[stuck] = solution.causes[stuck]
        if np.array_equal(causes, solution.causes):
            return solution
        solution = _evaluate(policy, causes, stuck)
    return None


def _evaluate(policy: Policy, causes: Indices, stuck: Flags) -> Solution | None:
    """The heights that these moves alone set, or None if the moves do not contract."""
    source = piece, side, direction = policy.sources(causes)
    moved = (causes != NO_MOVE) & ~stuck
    constants = policy.constants[source] + causes % 2 * policy.gains[side, direction]
    constants = np.where(moved, constants, np.where(stuck, CEILING, policy.floor))
    weights = policy.weights[source] * moved[..., None]
    columns = policy.bases[source] + piece[..., None] * causes.shape[1]
    starts = np.arange(causes.size + 1) * weights.shape[-1]
    matrix = sparse.csr_array((weights.ravel(), columns.ravel(), starts), (causes.size,) * 2)
    try:
        factors = splu((sparse.eye_array(causes.size) - matrix).tocsc())
    except RuntimeError:  # singular
        return None
    lifetimes = factors.solve(np.ones(causes.size))  # at least 1 just if the matrix contracts
    if not 0.5 < lifetimes.min() <= lifetimes.max() < 1e13:
        return None
    heights = factors.solve(constants.ravel()).reshape(causes.shape)
    return Solution(policy, heights, causes, stuck, factors)
