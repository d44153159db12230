"""A beam search for an order of sides that gets far.

A state is its vector of slacks, so the work does not depend on the dimension. At each depth
the beam keeps the farthest state in each cell of a grid, and then the farthest cells.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.witness.scene import Floats, Scene, View, Word

Indices = NDArray[np.intp]
# From the slacks of all states: the state, the side and the length of each move to try.
Moves = Callable[[View, Floats], tuple[Indices, Indices, Floats]]

CLEARANCE = 1e-9  # a move stops this far short of a hyperplane, so that rounding cannot cross it
PATIENCE = 300


class Shape(NamedTuple):
    width: int
    depth: int
    cell: float


class Paths(NamedTuple):
    """The way to the farthest state seen, and the way to the farthest of the last depth."""

    farthest: Word
    longest: Word
    lengths: Floats


def _violated(view: View, slack: Floats) -> tuple[Indices, Indices]:
    limit = np.where(view.strict, CLEARANCE / 2, -CLEARANCE / 2)
    states, sides = np.nonzero(slack <= limit)
    return states, sides


def constant_moves(view: View, slack: Floats) -> tuple[Indices, Indices, Floats]:
    states, sides = _violated(view, slack)
    return states, sides, view.full[sides]


def projections(relaxation: float) -> Moves:
    def moves(_view: View, slack: Floats) -> tuple[Indices, Indices, Floats]:
        states, sides = np.nonzero(slack < -CLEARANCE)
        return states, sides, -relaxation * slack[states, sides]

    return moves


def bounded_moves(single_steps: bool) -> Moves:
    """Go as far as the side allows, or stop on the way at any hyperplane."""

    def moves(view: View, slack: Floats) -> tuple[Indices, Indices, Floats]:
        states, sides = _violated(view, slack)
        longest = view.full[sides] - (0 if single_steps else slack[states, sides])
        with np.errstate(divide="ignore", invalid="ignore"):
            stops = (-CLEARANCE - slack[states]) / (view.normals @ view.normals.T)[sides]
        move, other = np.nonzero((stops > 1e3 * CLEARANCE) & (stops < longest[:, None]))
        lengths = np.concatenate([longest, stops[move, other]])
        return np.concatenate([states, states[move]]), np.concatenate([sides, sides[move]]), lengths

    return moves


def beam(scene: Scene, view: View, moves: Moves, shape: Shape, pull: Floats) -> Paths:
    """Seek the displacement d with the greatest |pull + d|. Words hold places in `view.sides`."""
    cosines = view.normals @ view.normals.T
    heights = view.normals @ pull - view.slack
    stir = scene.random.random(len(view.sides))
    slack, gains = view.slack[None, :], np.zeros(1)
    history: list[tuple[Indices, Indices, Floats]] = []
    record, record_depth = 0.0, 0
    while len(history) < min(shape.depth, record_depth + PATIENCE) and not scene.meter.exhausted():
        states, sides, lengths = moves(view, slack)
        if not len(states):
            break
        gains = gains[states] + lengths * (2 * (heights[sides] + slack[states, sides]) + lengths)
        kept = np.argsort(-gains, kind="stable")[: 8 * shape.width]
        slack = slack[states[kept]] + lengths[kept, None] * cosines[sides[kept]]
        cells = (np.floor(slack / shape.cell + stir) * stir).sum(axis=1)
        firsts = np.sort(np.unique(cells, return_index=True)[1])[: shape.width]
        scene.meter.spent += 1e-4 + 1.5e-7 * len(states) + 1.5e-8 * slack.size
        kept, slack = kept[firsts], slack[firsts]
        gains = gains[kept]
        history.append((states[kept], sides[kept], lengths[kept]))
        if gains[0] > record + CLEARANCE:
            record, record_depth = gains[0], len(history)
    return Paths(_trace(history[:record_depth])[0], *_trace(history))


def _trace(history: list[tuple[Indices, Indices, Floats]]) -> tuple[Word, Floats]:
    state, word, path = 0, [], []
    for states, sides, lengths in reversed(history):
        word.append(int(sides[state]))
        path.append(lengths[state])
        state = states[state]
    return tuple(word[::-1]), np.array(path[::-1])
