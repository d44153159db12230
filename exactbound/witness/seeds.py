"""Sets of sides that promise a long way to go.

A full step from the hyperplane of a side brings x nearer to a point z only if a·z > b + U|a|²/2.
So a set of sides can drive x about as far as the nearest z that clears them all by that much.
This z is x₀ plus a positive combination of independent sides, and it is far away when they are
nearly positively dependent. The signs matter: most sets of small volume drive x nowhere.

The search is a walk among such sets. It adds the side that raises the dual objective of the
nearest-point problem most, and drops sides at random when none does.
"""

from typing import NamedTuple

import numpy as np

from exactbound.matrix.doubles import Doubles
from exactbound.witness.space import SearchSpace, Word

DEPENDENT = 1e-13  # a normal this near to a span is taken to lie in it
CHOICES = 3
MAX_SIDES = 64  # the exact sizes of a longer cycle take too long to solve for


class Seed(NamedTuple):
    """z − x₀ is the combination of the normals of `sides` with positive `weights`."""

    sides: Word
    weights: Doubles
    z: Doubles


def seeds(space: SearchSpace, seconds: float) -> list[Seed]:
    """The sets met in that many nominal seconds, those with the farthest z first."""
    start = space.in_units(space.model.start)
    targets = space.offsets + space.full / 2 - space.normals @ start
    found: dict[Word, Seed] = {}
    sides: list[int] = []
    end, idle = space.work.spent + seconds, 0
    while space.work.spent < end and idle < 30 + min(200, len(found)) and not space.finished():
        seed, gains = _survey(space, start, targets, sides)
        idle = idle + 1 if seed.sides in found else 0
        found[seed.sides] = seed
        best = [s for s in np.argsort(-gains, kind="stable")[:CHOICES].tolist() if gains[s] > 0]
        if (
            best
            and len(seed.sides) < MAX_SIDES
            and space.random.random() > 0.2 / space.system.dimension
        ):
            sides = [*seed.sides, best[0 if idle < 2 else space.random.integers(len(best))]]
        else:
            sides = space.random.permutation(seed.sides)[space.random.geometric(0.5) :].tolist()
            if idle > 4:
                sides.append(int(space.random.integers(len(targets))))
    found.pop((), None)
    return sorted(found.values(), key=lambda seed: -np.linalg.norm(seed.z))


def _survey(
    space: SearchSpace, start: Doubles, targets: Doubles, sides: list[int]
) -> tuple[Seed, Doubles]:
    """Drop sides until the weights are positive. Then: what would each other side add to |z|²?"""
    normals, sides = space.normals, sorted(set(sides))
    while True:
        space.work.charge(1e-4 + 4e-9 * normals.size * (len(sides) + 1))
        left, singular, frame = np.linalg.svd(normals[sides], full_matrices=False)
        if len(sides) > len(singular) or singular.min(initial=1) < DEPENDENT:
            sides.pop(space.random.integers(len(sides)))
            continue
        inverse = left / singular
        coordinates = targets[sides] @ inverse
        weights = inverse @ coordinates
        if weights.min(initial=1) > 0:
            break
        sides.pop(int(weights.argmin()))
    shift, inside = coordinates @ frame, normals @ frame.T
    outside = ((normals - inside @ frame) ** 2).sum(axis=1)
    needs = np.maximum(targets - normals @ shift, 0)
    needs[sides] = 0
    with np.errstate(divide="ignore", invalid="ignore"):
        # The new weight grows until its side is cleared or an old weight falls to zero.
        blocked = 1 / ((inside @ inverse.T) / weights).max(axis=1, initial=0)
        weight = np.minimum(np.where(outside > DEPENDENT**2, needs / outside, np.inf), blocked)
        gains = weight * (2 * needs - weight * outside)
    return Seed(tuple(sides), weights, start + shift), np.where(np.isfinite(gains), gains, 0)
