"""The search under bounded steps: climbs in several directions, with most work on the best."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np
from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.witness.climb import Climb
from exactbound.witness.run import Block, Move, Witness, farthest
from exactbound.witness.scene import Floats, Scene
from exactbound.witness.seeds import seeds
from exactbound.witness.walk import walks

CLIMBS = 14
FINALISTS = 2
LOW_DIMENSION = 8
PATIENCE = 7  # idle rounds allowed to the leading climb; the others get fewer
APART = 0.1  # points nearer than this, relative to their norm, count as one


def climbs(scene: Scene) -> Iterator[Witness]:
    seconds = scene.work.budget.seconds
    if scene.system.dimension > LOW_DIMENSION:  # there a climb may see too few sides at once
        whole, scene.work = scene.work, scene.work.share(1 / 5)
        yield from walks(scene)
        scene.work = whole
    field = _field(scene)
    while scene.work.spent < 0.8 * seconds and (active := _active(field)):
        for climb in active:
            climb.advance()
        yield from (climb.best for climb in active)
        field = _distinct(scene, field)
    for climb in field[:FINALISTS]:
        climb.release()
        while climb.idle < PATIENCE and not scene.finished():
            climb.advance()
        yield _snapped(scene, climb.best)


def _field(scene: Scene) -> list[Climb]:
    """A climb from each of the best seeds that lie in different directions."""
    seconds = scene.work.budget.seconds
    field: list[Climb] = []
    headings: list[Floats] = []
    for seed in seeds(scene, seconds / 4)[: 10 * CLIMBS]:
        heading = seed.z / (np.linalg.norm(seed.z) or 1)
        if all(_apart(heading, other) for other in headings):
            headings.append(heading)
            field.append(Climb(scene, seed))
        if len(field) == CLIMBS or scene.work.spent > 0.6 * seconds or scene.finished():
            break
    return sorted(field, key=lambda climb: -climb.best.norm_squared)


def _apart(point: Floats, other: Floats) -> bool:
    return bool(np.linalg.norm(point - other) > APART * np.linalg.norm(point))


def _active(field: list[Climb]) -> list[Climb]:
    if not field or field[0].scene.finished():
        return []
    top = field[0].best.norm_squared or 1
    return [c for c in field if c.idle <= PATIENCE * (c.best.norm_squared / top) ** 2]


def _distinct(scene: Scene, field: list[Climb]) -> list[Climb]:
    """The climbs from best to worst, without those that have met a better one."""
    kept: list[tuple[Climb, Floats]] = []
    for climb in sorted(field, key=lambda climb: -climb.best.norm_squared):
        point = scene.place(climb.best.x)
        if all(_apart(point, other) for _, other in kept):
            kept.append((climb, point))
    return [climb for climb, _ in kept]


def _snapped(scene: Scene, witness: Witness) -> Witness:
    """Try the nearest simple fractions of U as sizes: a small worst case is often exactly there."""
    bound = scene.model.step_bound

    def simple(move: Move) -> Move:
        assert move.size is not None  # only a projection has none
        fraction = Fraction(float(move.size / bound)).limit_denominator(1000)
        return Move(move.side, mpq(fraction) * bound)

    blocks = (
        Block(b.repeat, tuple(m for m in map(simple, b.moves) if m.size)) for b in witness.run
    )
    with suppress(InputError):
        snapped = scene.replay(tuple(block for block in blocks if block.moves))
        if snapped.steps <= scene.horizon:
            return farthest(snapped, witness)
    return witness
