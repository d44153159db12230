"""The search by full steps, where only the order of sides is free.

One walk takes whichever sides are near. Another first follows those of a seed to their end.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import isqrt

import numpy as np

from exactbound.errors import InputError
from exactbound.witness.beam import Shape, beam, constant_moves, projections
from exactbound.witness.compress import written_out
from exactbound.witness.run import Block, Witness, farthest
from exactbound.witness.scene import HUGE, Scene, Word
from exactbound.witness.seeds import seeds

SEEDS = 4
NEIGHBOURS = 50
WIDTH = 60
DEPTH = 5_000
PROJECTION_BITS = 17_000  # of a denominator, divided by the root of the dimension


def walks(scene: Scene) -> Iterator[Witness]:
    start, seconds = scene.replay(()), scene.work.budget.seconds
    yield _onward(scene, start, seconds / 2)
    best = start
    for seed in seeds(scene, seconds / 10)[:SEEDS]:
        best = _walk(scene, start, seed.sides, best)
    yield best if best is start else _onward(scene, best, seconds)


def _onward(scene: Scene, best: Witness, until: float) -> Witness:
    """Walk on the nearest sides, for as long as that leads farther."""
    while scene.work.spent < until:
        further = _walk(scene, best, scene.nearest(best.x, NEIGHBOURS), best)
        if further is best:
            break
        best = further
    return best


def _walk(scene: Scene, anchor: Witness, sides: Word, record: Witness) -> Witness:
    """The run of `anchor` carried on along these sides, or `record` if that is no farther."""
    model, view = scene.model, scene.view(anchor.x, sides)
    projecting = model.kind == "projection"
    most = min(scene.horizon, _most_projections(scene, sides) if projecting else HUGE)
    moves = projections(float(model.relaxation)) if projecting else constant_moves
    cell = max(view.full.max(), np.abs(view.slack).min(), 0.1) / 100
    width = 2 + min(WIDTH, 400 * WIDTH // (len(sides) * min(len(sides), len(view.x))))
    path, _ = beam(scene, view, moves, Shape(width, min(DEPTH, most - anchor.steps), cell))
    gain = np.linalg.norm(path.points(view)[-1]) - np.linalg.norm(scene.place(record.x))
    if projecting and gain <= 0:  # not worth the replay
        return record
    word = [sides[place] for place in path.word]
    while word:  # a tie that floating point misjudged spoils only what follows it
        with suppress(InputError):
            found = scene.replay(written_out(model, word), anchor)
            return farthest(record, found, _prolonged(scene, found))
        word = word[: len(word) // 2]
    return record


def _most_projections(scene: Scene, sides: Word) -> int:
    """Each projection lengthens the denominators of x, and the replay slows with them."""
    rows = (scene.system.sides[side].numerators for side in sides)
    longest = max(sum(entry * entry for entry in row) for row in rows)
    bits = int(longest * scene.model.relaxation.denominator).bit_length()
    return 1 + isqrt(PROJECTION_BITS**2 // scene.system.dimension) // bits


def _prolonged(scene: Scene, witness: Witness) -> Witness:
    """Cut the run after its last repeated block, and repeat that for as long as is legal."""
    last = max((i for i, block in enumerate(witness.run) if block.repeat > 1), default=None)
    if last is None:
        return witness
    best = before = scene.replay(witness.run[:last])
    moves, legal, stride, growing = witness.run[last].moves, 0, 1, True
    while stride and not scene.finished():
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
