"""Choosing the directions that would shrink the pieces most.

Each height is set by one point on a wall. The transposed linear system says how much that point
weighs on the bound. Where a weighty point lies outside the hull of what other moves reach, it is
an artefact of the template, and a facet should cut it off.
"""

import numpy as np
from scipy.optimize import nnls

from exactbound.matrix.doubles import Doubles
from exactbound.polytope.kernels import COLD, Flags, Indices
from exactbound.polytope.policy import NO_MOVE, Policy, Solution, section
from exactbound.polytope.template import CEILING, Walls, unit

SHARPNESS = 30  # a height counts towards the bound as this power of its distance
NEGLIGIBLE = 0.003  # of the greatest weight or score
NEIGHBOURS = 120  # how many points a cut is fitted to
SAME = 1 - 1e-13  # the cosine above which two directions are one


def farthest(walls: Walls, policy: Policy) -> tuple[Doubles, float]:
    """A few of the points where jumps begin or end that are farthest out, and their distance."""
    template, found = policy.template, [np.zeros((1, walls.rank))]
    distances = np.linalg.norm(policy.points - walls.origin, axis=-1) * policy.reached[..., None]
    tops = (distances.max(axis=-1) + walls.steps) * policy.reached
    probes = np.random.default_rng(len(template.directions)).normal(size=(32, walls.rank))
    for i, a in zip(*np.unravel_index(np.argsort(-tops, axis=None)[:24], tops.shape)):
        goals = np.vstack([probes, policy.points[i, a, distances[i, a].argmax()] - walls.origin])
        for _ in range(2 * policy.reached[i, a]):
            points = section(walls, template, i, a, unit(goals), np.full(goals.shape, COLD))[1]
            points = _outermost(points, walls.origin)
            goals = points - walls.origin
            found += [points[:1], points[:1] + walls.steps[a] * walls.normals[a]]
    points = _outermost(np.vstack(found), walls.origin)
    return points, float(np.linalg.norm(points[0] - walls.origin))


def _outermost(points: Doubles, origin: Doubles) -> Doubles:
    return points[np.argsort(-np.linalg.norm(points - origin, axis=1))[:6]]


def importance(walls: Walls, solution: Solution) -> Doubles:
    """How much each height matters in itself to the bound."""
    distances = np.maximum(solution.heights - solution.template.directions @ walls.origin, 0)
    weights: Doubles = (distances / (distances.max() or 1)) ** SHARPNESS
    weights[:, : 2 * walls.rank] += NEGLIGIBLE  # the ranges of the coordinates matter a little
    return weights


def in_use(policy: Policy) -> Flags:
    """The directions that bound another, and the box, from which every basis starts."""
    used: Flags = np.arange(len(policy.template.directions)) < 2 * policy.bases.shape[-1]
    used[policy.bases[(policy.weights > 0) & ~policy.copies[..., None]]] = True
    return used


def outward(walls: Walls, policy: Policy, points: Doubles) -> Doubles:
    """The directions of the farthest points, where the template has none close by."""
    directions = walls.snapped(points - walls.origin)
    known = np.vstack([policy.template.directions, directions])
    close = np.tril(directions @ known.T > 1 - 1e-4, len(known) - len(directions) - 1)
    return directions.compress(~close.any(axis=1) & directions.any(axis=1), axis=0)


def cuts(
    walls: Walls, solution: Solution, policy: Policy, weights: Doubles | Flags, quota: int
) -> Doubles:
    """At most `quota` new directions, to lower the weighted sum of the heights."""
    sources = policy.sources(solution.causes)
    flow = solution.factors.solve(weights.ravel() / (weights.sum() or 1), "T").reshape(
        weights.shape
    )
    flow *= (solution.causes != NO_MOVE) & ~policy.copies[sources]
    chosen = np.argsort(-flow, axis=None)[: min(3 * quota, (flow > 1e-9).sum())]
    piece, side, direction = (part.ravel()[chosen] for part in sources)
    candidates, depths = np.zeros((len(chosen), walls.rank)), np.zeros(len(chosen))
    closed = not solution.stuck.any()
    for i, a in set(zip(piece, side)):
        group = (piece == i) & (side == a)
        candidates[group], depths[group] = _deepest_cuts(
            walls, policy, i, a, direction[group], closed
        )
    twins = (candidates @ candidates.T > SAME) | np.eye(len(chosen), dtype=bool)
    first = twins.argmax(axis=1) if len(chosen) else chosen
    scores = np.bincount(first, depths * flow.ravel()[chosen])
    best = np.argsort(-scores)[:quota]
    return np.asarray(candidates[best[scores[best] > NEGLIGIBLE * scores.max(initial=0)]])


def _deepest_cuts(
    walls: Walls, policy: Policy, piece: int, side: int, places: Indices, closed: bool
) -> tuple[Doubles, Doubles]:
    """For the point that answers each of these directions, the best of four cuts and its depth.

    The last two are at right angles to the side, and to the flat of a zigzag between it and other
    sides. No template closes without them.
    """
    template, at = policy.template, (piece, side, places)
    points, asked = policy.points[at], template.directions[places]
    cloud = _reached_otherwise(walls, policy, piece, side)
    edges = (policy.weights[at][..., None] * template.directions[policy.bases[at]]).sum(axis=1)
    normal, rays = walls.normals[side], walls.normals[walls.planes == walls.planes[side]]
    zigzag = (walls.cosines(asked).T == 0) | (np.arange(len(walls.steps)) == side)
    separating = np.zeros_like(points)
    if closed:  # until then, these only make it larger
        separating[:] = [_separating(cloud, rays, *pair) for pair in zip(points, edges)]
    across = asked - np.outer(asked @ normal, normal)
    vectors = np.vstack([separating, edges, across, walls.flattened(asked, zigzag)])
    lengths, options = np.linalg.norm(vectors, axis=1), walls.snapped(vectors)
    support = np.minimum((options @ cloud.T).max(axis=1), CEILING)
    depths = np.maximum((options * np.tile(points, (4, 1))).sum(axis=1) - support, 0) * lengths
    depths *= (lengths > 1e-9) & _unknown(walls, template.directions, options)
    best = depths.reshape(4, -1).argmax(axis=0) * len(places) + np.arange(len(places))
    return options[best], depths[best]


def _reached_otherwise(walls: Walls, policy: Policy, piece: int, side: int) -> Doubles:
    """Points that moves bring into the piece, but for its own moves on this side's wall."""
    others = policy.reached[piece] & (walls.planes != walls.planes[side])
    enters = policy.template.following == piece
    foreign = policy.reached & enters & (np.arange(len(enters)) != piece)[:, None]
    tips = policy.points + (walls.steps[:, None] * walls.normals)[:, None]
    slides = policy.points[piece, others & ~enters[piece]]
    parts = tips[foreign], policy.points[foreign], tips[piece, others & enters[piece]], slides
    cloud = np.vstack(parts).reshape(-1, walls.rank)
    if piece == 0 or not len(cloud):
        cloud = np.vstack([cloud, np.zeros(walls.rank)])
    keys = cloud @ walls.generic / policy.template.size
    return cloud[np.unique(keys.round(11), return_index=True)[1]]


def _separating(cloud: Doubles, rays: Doubles, point: Doubles, guess: Doubles) -> Doubles:
    """The direction to the point from the nearest one in the cloud's hull, swept along `rays`."""
    count = min(NEIGHBOURS, len(cloud))
    spokes = cloud[np.argpartition(cloud @ -guess, count - 1)[:count]] - point
    spokes /= abs(spokes).max() or 1
    columns = np.vstack([np.vstack([spokes, rays]).T, np.arange(count + len(rays)) < count])
    try:
        gap: Doubles = -columns[:-1] @ nnls(columns, np.eye(len(columns))[-1])[0]
    except (RuntimeError, np.linalg.LinAlgError):  # it did not converge, or met a singular basis
        return np.zeros_like(point)
    return unit(gap) * (np.linalg.norm(gap) > 1e-7)


def _unknown(walls: Walls, known: Doubles, options: Doubles) -> Flags:
    """Whether each option is new, or at right angles to more sides than its twin."""
    right = [(walls.cosines(directions) == 0).sum(axis=0) for directions in (known, options)]
    twins = (options @ known.T > SAME) & (right[1][:, None] <= right[0])
    return np.asarray(~twins.any(axis=1))
