"""The search by full steps, where only the order of sides is free.

One walk takes whichever sides are near. Another first follows those of a seed to their end.
"""

from collections.abc import Iterator
from contextlib import suppress
from math import isqrt

import numpy as np

from exactbound.errors import InputError
from exactbound.witness.beam import BeamSize, beam, constant_moves, projections
from exactbound.witness.compress import written_out
from exactbound.witness.run import Block, Witness, farthest
from exactbound.witness.seeds import seeds
from exactbound.witness.space import HUGE, SearchSpace, Word

SEEDS = 4
NEAR_SIDES = 50
WIDTH = 60
DEPTH = 5_000
PROJECTION_BITS = 17_000  # of a denominator, divided by the root of the dimension


def walks(space: SearchSpace) -> Iterator[Witness]:
    start, seconds = space.replay(()), space.work.budget.seconds
    yield _onward(space, start, seconds / 2)
    best = start
    for seed in seeds(space, seconds / 10)[:SEEDS]:
        best = _walk(space, start, seed.sides, best)
    yield best if best is start else _onward(space, best, seconds)


def _onward(space: SearchSpace, best: Witness, until: float) -> Witness:
    """Walk on the nearest sides, for as long as that leads farther."""
    while space.work.spent < until:
        further = _walk(space, best, space.nearest(best.x, NEAR_SIDES), best)
        if further is best:
            break
        best = further
    return best


def _walk(space: SearchSpace, anchor: Witness, sides: Word, record: Witness) -> Witness:
    """The run of `anchor` carried on along these sides, or `record` if that is no farther."""
    model, view = space.model, space.view(anchor.x, sides)
    projecting = model.kind == "projection"
    most = min(space.horizon, _most_projections(space, sides) if projecting else HUGE)
    moves = projections(float(model.relaxation)) if projecting else constant_moves
    cell = max(view.full.max(), np.abs(view.slack).min(), 0.1) / 100
    width = 2 + min(WIDTH, 400 * WIDTH // (len(sides) * min(len(sides), len(view.x))))
    path, _ = beam(space, view, moves, BeamSize(width, min(DEPTH, most - anchor.steps), cell))
    gain = np.linalg.norm(path.points(view)[-1]) - np.linalg.norm(space.in_units(record.x))
    if projecting and gain <= 0:  # not worth the replay
        return record
    word = [sides[place] for place in path.word]
    while word:  # a tie that floating point misjudged spoils only what follows it
        with suppress(InputError):
            found = space.replay(written_out(model, word), anchor)
            return farthest(record, found, _prolonged(space, found))
        word = word[: len(word) // 2]
    return record


def _most_projections(space: SearchSpace, sides: Word) -> int:
    """Each projection lengthens the denominators of x, and the replay slows with them."""
    rows = (space.system.sides[side].numerators for side in sides)
    longest = max(sum(entry * entry for entry in row) for row in rows)
    bits = int(longest * space.model.relaxation.denominator).bit_length()
    return 1 + isqrt(PROJECTION_BITS**2 // space.system.dimension) // bits


def _prolonged(space: SearchSpace, witness: Witness) -> Witness:
    """Cut the run after its last repeated block, and repeat that for as long as is legal."""
    last = max((i for i, block in enumerate(witness.run) if block.repeat > 1), default=None)
    if last is None:
        return witness
    best = before = space.replay(witness.run[:last])
    moves, legal, stride, growing = witness.run[last].moves, 0, 1, True
    while stride and not space.finished():
        try:
            trial = space.replay((Block(legal + stride, moves),), before)
        except InputError:
            trial = before
        if trial.norm_squared > best.norm_squared and trial.steps <= space.horizon:
            best, legal = trial, legal + stride
        else:
            growing = False
        stride = 2 * stride if growing else stride // 2
    return best
