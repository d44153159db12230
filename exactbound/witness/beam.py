"""A beam search for an order of sides that gets far.

At each depth the beam keeps the farthest state in each cell of a grid, and then the farthest
cells. States lie in the span of the sides in view, so a high dimension costs nothing more.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from exactbound.matrix.doubles import Doubles, Indices
from exactbound.witness.space import SearchSpace, View, Word

# From the slacks of all states: the state, the side and the length of each move to try.
MoveGenerator = Callable[[View, Doubles], tuple[Indices, Indices, Doubles]]

CLEARANCE = 1e-9  # a move stops this far short of a hyperplane, so that rounding cannot cross it
PATIENCE = 300


class BeamSize(NamedTuple):
    width: int
    depth: int
    cell: float


class BeamPath(NamedTuple):
    """MoveGenerator on these places in `view.sides`, of these lengths."""

    word: Word
    lengths: Doubles

    def points(self, view: View) -> Doubles:
        """Where the path is before each move, and at its end."""
        moves = self.lengths[:, None] * view.normals[list(self.word)]
        return np.cumsum(np.vstack([view.x, moves]), axis=0)


def _violated(view: View, slack: Doubles) -> tuple[Indices, Indices]:
    limit = np.where(view.strict, CLEARANCE / 2, -CLEARANCE / 2)
    states, sides = np.nonzero(slack <= limit)
    return states, sides


def constant_moves(view: View, slack: Doubles) -> tuple[Indices, Indices, Doubles]:
    states, sides = _violated(view, slack)
    return states, sides, view.full[sides]


def projections(relaxation: float) -> MoveGenerator:
    def moves(_view: View, slack: Doubles) -> tuple[Indices, Indices, Doubles]:
        states, sides = np.nonzero(slack < -CLEARANCE)
        return states, sides, -relaxation * slack[states, sides]

    return moves


def bounded_moves(single_steps: bool) -> MoveGenerator:
    """Go as far as the side allows, or stop on the way at any hyperplane."""

    def moves(view: View, slack: Doubles) -> tuple[Indices, Indices, Doubles]:
        states, sides = _violated(view, slack)
        longest = view.full[sides] - (0 if single_steps else slack[states, sides])
        with np.errstate(divide="ignore", invalid="ignore"):
            stops = (-CLEARANCE - slack[states]) / (view.normals @ view.normals.T)[sides]
        move, other = np.nonzero((stops > 1e3 * CLEARANCE) & (stops < longest[:, None]))
        lengths = np.concatenate([longest, stops[move, other]])
        return np.concatenate([states, states[move]]), np.concatenate([sides, sides[move]]), lengths

    return moves


def beam(
    space: SearchSpace, view: View, moves: MoveGenerator, size: BeamSize
) -> tuple[BeamPath, BeamPath]:
    """The paths to the farthest state of all, and to the farthest at the last depth."""
    normals = np.linalg.qr(view.normals.T).R.T
    heights = view.normals @ view.x - view.slack
    hash_weights: Doubles = space.random.random(len(normals.T))
    points, gains = np.zeros((1, len(hash_weights))), np.zeros(1)
    history: list[tuple[Indices, Indices, Doubles]] = []
    record, record_depth = 0.0, 0
    while len(history) < min(size.depth, record_depth + PATIENCE) and not space.finished():
        slack = view.slack + points @ normals.T
        states, sides, lengths = moves(view, slack)
        if not len(states):
            break
        gains = gains[states] + lengths * (2 * (heights[sides] + slack[states, sides]) + lengths)
        points = points[states] + lengths[:, None] * normals[sides]
        cells = np.einsum("ij,j->i", np.floor(points / size.cell + hash_weights), hash_weights)
        space.work.charge(1e-4 + 2e-7 * len(states) + 2e-8 * points.size)
        order = np.argsort(-gains)
        kept = order[np.sort(np.unique(cells[order], return_index=True)[1])[: size.width]]
        points, gains = points[kept], gains[kept]
        history.append((states[kept], sides[kept], lengths[kept]))
        if gains[0] > record + CLEARANCE:
            record, record_depth = gains[0], len(history)
    return _trace(history[:record_depth]), _trace(history)


def _trace(history: list[tuple[Indices, Indices, Doubles]]) -> BeamPath:
    state, word, backwards = 0, [], []
    for states, sides, lengths in reversed(history):
        word.append(int(sides[state]))
        backwards.append(lengths[state])
        state = states[state]
    return BeamPath(tuple(word[::-1]), np.array(backwards[::-1]))
