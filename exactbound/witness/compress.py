"""Writing a long order of full steps as a short run."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from exactbound.steps import StepModel
from exactbound.witness.run import Block, Move, Run

Sides = NDArray[np.int32]

SHORT = 12  # a block of its own must save half as many moves as this


def written_out(model: StepModel, sides: Sequence[int]) -> Run:
    """Full steps on these sides in turn. Parts that repeat become blocks."""
    if model.kind == "projection":
        return (Block(1, tuple(Move(side, None) for side in sides)),) if sides else ()
    blocks = []
    for once, group in groupby(_pieces(np.asarray(sides, np.int32)), lambda piece: piece[0] == 1):
        pieces = list(group)
        if once:
            pieces = [(1, np.concatenate([word for _, word in pieces]))]
        for repeat, word in pieces:
            streaks = ((side, sum(1 for _ in same)) for side, same in groupby(word.tolist()))
            moves = tuple(Move(side, count * model.step_bound) for side, count in streaks)
            blocks.append(Block(repeat, moves))
    return tuple(blocks)


def _pieces(sides: Sides) -> Iterator[tuple[int, Sides]]:
    """Take out the best repetition through the middle, and treat what is left alike."""
    if len(sides) < SHORT:
        yield from [(1, sides)] if len(sides) else []
        return
    middle = len(sides) // 2
    found = (_repetition(sides, middle, period) for period in _periods(sides, middle))
    saved, first, period, repeat = max(found, default=(0, 0, 0, 0))
    if saved < SHORT // 2:
        first, period, repeat = middle, 1, 1
    yield from _pieces(sides[:first])
    yield repeat, sides[first : first + period]
    yield from _pieces(sides[first + period * repeat :])


def _periods(sides: Sides, middle: int) -> set[int]:
    """How soon the 1, 2, 4, … sides that begin at the middle come round again."""
    text, size = sides[middle:].tobytes(), sides.itemsize
    offsets = (text.find(text[: size << power], size) for power in range(middle.bit_length()))
    return {offset // size for offset in offsets if offset > 0}


def _repetition(sides: Sides, middle: int, period: int) -> tuple[int, int, int, int]:
    """The moves saved, the first place, the period and the count of a repetition."""
    differs = np.concatenate([[True], sides[:-period] != sides[period:], [True]])
    first = middle - int(differs[middle::-1].argmax())
    end = middle + int(differs[middle + 1 :].argmax()) + period
    repeat = (end - first) // period
    return (repeat - 1) * period, first, period, repeat
