"""The search under constant steps and projections, where only the order of sides is free.

A walk follows the sides of a seed as far as they lead, and then the sides that are near.
"""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from exactbound.errors import InputError
from exactbound.witness.beam import Shape, beam, constant_moves, projections
from exactbound.witness.compress import written_out
from exactbound.witness.run import Block, Witness, farthest
from exactbound.witness.scene import Scene, Word
from exactbound.witness.seeds import seeds

SEEDS = 4
NEIGHBOURS = 50
WIDTH = 60
DEPTH = 5_000
PROJECTION_BITS = 12_000  # each exact projection lengthens x, and the replay slows with it


def walks(scene: Scene) -> Iterator[Witness]:
    start = scene.replay(())
    best = _walk(scene, start, scene.nearest(start.x, NEIGHBOURS))
    for seed in seeds(scene, scene.meter.budget.seconds / 10)[:SEEDS]:
        best = farthest(best, _walk(scene, start, seed.sides))
    yield best
    while (further := _walk(scene, best, scene.nearest(best.x, NEIGHBOURS))) != best:
        yield (best := further)


def _walk(scene: Scene, anchor: Witness, sides: Word) -> Witness:
    """The run of `anchor` carried farther on these sides, or `anchor` itself."""
    model, view = scene.model, scene.view(anchor.x, sides)
    depth = min(DEPTH, scene.horizon - anchor.steps)
    if model.kind == "projection":
        moves = projections(float(model.relaxation))
        depth = min(depth, PROJECTION_BITS // _bits_a_step(scene, sides) - anchor.steps)
    else:
        moves = constant_moves
    cell = max(view.full.max(), np.abs(view.slack).min(), 0.1) / 100
    places = beam(scene, view, moves, Shape(WIDTH, depth, cell))[0].word
    while places:  # a tie that floating point misjudged spoils only what follows it
        with suppress(InputError):
            found = scene.replay(written_out(model, [sides[place] for place in places]), anchor)
            return farthest(anchor, found, _prolonged(scene, found))
        places = places[: len(places) // 2]
    return anchor


def _bits_a_step(scene: Scene, sides: Word) -> int:
    """About how much one projection adds to the denominator of x."""
    rows = (scene.system.sides[side].numerators for side in sides)
    longest = max(sum(entry * entry for entry in row) for row in rows)
    return int(longest * scene.model.relaxation.denominator).bit_length()


def _prolonged(scene: Scene, witness: Witness) -> Witness:
    """Cut the run after its last repeated block, and repeat that for as long as is legal."""
    last = max((i for i, block in enumerate(witness.run) if block.repeat > 1), default=None)
    if last is None:
        return witness
    best = before = scene.replay(witness.run[:last])
    moves, legal, stride, growing = witness.run[last].moves, 0, 1, True
    while stride and not scene.meter.exhausted():
        try:
            trial = scene.replay((Block(legal + stride, moves),), before)
        except InputError:
            trial = before
        if trial.norm_squared > best.norm_squared and trial.steps <= scene.horizon:
            best, legal = trial, legal + stride
        else:
            growing = False
        stride = 2 * stride if growing else stride // 2
    return best
