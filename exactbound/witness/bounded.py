"""The search under bounded steps: climbs in several directions, with most work on the best."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np
from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.matrix.doubles import Doubles
from exactbound.witness.climb import Climb
from exactbound.witness.run import Block, Move, Witness, farthest
from exactbound.witness.seeds import seeds
from exactbound.witness.space import SearchSpace
from exactbound.witness.walk import walks

CLIMBS = 14
FINALISTS = 2
LOW_DIMENSION = 8
PATIENCE = 7  # idle rounds allowed to the leading climb; the others get fewer
APART = 0.1  # points nearer than this, relative to their norm, count as one


def climbs(space: SearchSpace) -> Iterator[Witness]:
    seconds = space.work.budget.seconds
    if space.system.dimension > LOW_DIMENSION:  # there a climb may see too few sides at once
        whole, space.work = space.work, space.work.share(1 / 5)
        yield from walks(space)
        space.work = whole
    population = _population(space)
    while space.work.spent < 0.8 * seconds and (active := _active(population)):
        for climb in active:
            climb.advance()
        yield from (climb.best for climb in active)
        population = _distinct(space, population)
    for climb in population[:FINALISTS]:
        climb.release()
        while climb.idle < PATIENCE and not space.finished():
            climb.advance()
        yield _snapped(space, climb.best)


def _population(space: SearchSpace) -> list[Climb]:
    """A climb from each of the best seeds that lie in different directions."""
    seconds = space.work.budget.seconds
    population: list[Climb] = []
    headings: list[Doubles] = []
    for seed in seeds(space, seconds / 4)[: 10 * CLIMBS]:
        heading = seed.z / (np.linalg.norm(seed.z) or 1)
        if all(_apart(heading, other) for other in headings):
            headings.append(heading)
            population.append(Climb(space, seed))
        if len(population) == CLIMBS or space.work.spent > 0.6 * seconds or space.finished():
            break
    return sorted(population, key=lambda climb: -climb.best.norm_squared)


def _apart(point: Doubles, other: Doubles) -> bool:
    return bool(np.linalg.norm(point - other) > APART * np.linalg.norm(point))


def _active(population: list[Climb]) -> list[Climb]:
    if not population or population[0].space.finished():
        return []
    top = population[0].best.norm_squared or 1
    return [c for c in population if c.idle <= PATIENCE * (c.best.norm_squared / top) ** 2]


def _distinct(space: SearchSpace, population: list[Climb]) -> list[Climb]:
    """The climbs from best to worst, without those that have met a better one."""
    kept: list[tuple[Climb, Doubles]] = []
    for climb in sorted(population, key=lambda climb: -climb.best.norm_squared):
        point = space.in_units(climb.best.x)
        if all(_apart(point, other) for _, other in kept):
            kept.append((climb, point))
    return [climb for climb, _ in kept]


def _snapped(space: SearchSpace, witness: Witness) -> Witness:
    """Try the nearest simple fractions of U as sizes: a small worst case is often exactly there."""
    bound = space.model.step_bound

    def simple(move: Move) -> Move:
        assert move.size is not None  # only a projection has none
        fraction = Fraction(float(move.size / bound)).limit_denominator(1000)
        return Move(move.side, mpq(fraction) * bound)

    blocks = (
        Block(b.repeat, tuple(m for m in map(simple, b.moves) if m.size)) for b in witness.run
    )
    with suppress(InputError):
        snapped = space.replay(tuple(block for block in blocks if block.moves))
        if snapped.steps <= space.horizon:
            return farthest(snapped, witness)
    return witness
