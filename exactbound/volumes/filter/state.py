"""The memory that the filter works in, and its one way of talking to Python."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import part
from exactbound.volumes.filter.logs import NEVER

Callback = Callable[[], None]
# Places in `Channel.board`.
GOAL, SIZE, UNANSWERED, WORK, NEXT_PULSE, PART_GOAL, PART_SIZE, PART_LIMIT = range(8)
# In place of a goal: nothing to report; the queue of `heights` is full.
PULSE, FULL = -1, -2


class Halted(Exception):
    """Python did not tell the filter to go on."""


class Channel(NamedTuple):
    """Python sets the limits; the filter reports each subset that it cannot discard.

    A basis matters to a goal if det F ≤ 2^(limit + Σ reaches). Smaller subsets, called parts,
    matter to PART_GOAL alone, up to PART_SIZE lines, if no minor times ∏ d is above
    2^(PART_LIMIT + Σ reaches).
    """

    board: np.ndarray
    limits: np.ndarray  # [goal]
    subset: np.ndarray
    height: np.ndarray  # [0]: the bound that `heights` found for the subset


class Path(NamedTuple):
    """The lines chosen so far, and at each depth what follows from them."""

    lines: np.ndarray
    rows: np.ndarray  # [depth, column, line]: what elimination has left of F
    products: np.ndarray  # of the pivots
    lengths: np.ndarray  # Σ lengths
    reaches: np.ndarray  # [depth, goal]: Σ reaches
    peaks: np.ndarray  # the largest peak
    scales: np.ndarray  # [depth, column]: log d of each column left
    pivot_scales: np.ndarray  # Σ log d over the pivot columns


def integers(*shape: int) -> np.ndarray:
    return np.zeros(shape, np.int64)


def fresh_channel(rank: int, goals: int) -> Channel:
    return Channel(integers(8), np.full(goals, NEVER), integers(rank), np.ones(1))


def fresh_path(coordinates: np.ndarray, scales: np.ndarray, goals: int) -> Path:
    rank, count = coordinates.shape
    path = Path(
        integers(rank),
        np.empty((rank - 1, rank, count)),
        np.ones(rank),
        integers(rank),
        integers(rank, goals),
        np.full(rank, NEVER),
        integers(rank, rank),
        integers(rank),
    )
    path.rows[0], path.scales[0] = coordinates, scales
    return path


@part
def call(board: np.ndarray, callback: Callback, goal: int, size: int) -> None:
    """Call Python. A C callback cannot raise, so it must clear a flag if all went well."""
    board[GOAL], board[SIZE], board[UNANSWERED] = goal, size, 1
    callback()
    if board[UNANSWERED]:
        raise Halted


@part
def report(channel: Channel, callback: Callback, goal: int, lines: np.ndarray, size: int) -> None:
    for place in range(size):
        channel.subset[place] = lines[place]
    call(channel.board, callback, goal, size)


@part
def charge(board: np.ndarray, callback: Callback, work: int) -> None:
    """Count work, and now and then let Python stop the walk."""
    board[WORK] += work
    if board[WORK] >= board[NEXT_PULSE]:
        call(board, callback, PULSE, 0)
