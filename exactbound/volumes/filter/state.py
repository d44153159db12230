"""The memory that the filter works in, and its one way of talking to Python."""

from collections.abc import Callable
from math import comb
from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import part
from exactbound.volumes.filter.logs import NEVER
from exactbound.volumes.filter.plan import Plan

# Places in `Channel.board`.
GOAL, SIZE, UNANSWERED, WORK, NEXT_PULSE, PART_GOAL, PART_SIZE, PART_LIMIT = range(8)
PULSE = -1


class Halted(Exception):
    """Python did not tell the filter to go on."""


class Channel(NamedTuple):
    """Python sets the limits; the filter reports each subset that it cannot discard.

    A basis matters to a goal if det F ≤ 2^(limit + Σ reaches). Smaller subsets matter to
    PART_GOAL alone, up to PART_SIZE lines, if their normalised volume is that small by PART_LIMIT.
    """

    board: np.ndarray
    limits: np.ndarray  # [goal]
    subset: np.ndarray
    height: np.ndarray  # [0]: what `bound_height` said of the subset


class Path(NamedTuple):
    """The lines chosen so far, and at each depth what follows from them."""

    lines: np.ndarray
    rows: np.ndarray  # [depth, column, line]: what elimination has left of F
    products: np.ndarray  # of the pivots
    lengths: np.ndarray  # Σ lengths
    reaches: np.ndarray  # [depth, goal]: Σ reaches
    scales: np.ndarray  # [depth, column]: log d of each column left
    pivot_scales: np.ndarray  # Σ log d over the pivot columns


class Buckets(NamedTuple):
    """Lines of the last plane, listed by direction. Entries are numbered on from plane to plane."""

    heads: np.ndarray  # [bucket]: its latest entry
    links: np.ndarray  # [entry]: the one before it in its bucket
    lines: np.ndarray  # [entry]
    starts: np.ndarray  # [line]: the first bucket that it reaches
    spans: np.ndarray  # [line]: how many more it reaches, or one of the marks in `plane`
    twins: np.ndarray  # [line]: a line known to have the same direction
    entries: np.ndarray  # [0]: entries so far


class Screen(NamedTuple):
    """The tables of `screen`."""

    pairs: np.ndarray  # [minor, pair]
    triples: np.ndarray  # [minor, triple]
    flags: np.ndarray  # [line]


MAX_SPAN = 32
# With more lines than this left, going by direction beats the screen.
SCREENED_LINES = 100
FULL_TABLE = 512


def fresh_state(plan: Plan) -> tuple[Channel, Path, Buckets, Screen]:
    rank, count = plan.geometry.coordinates.shape
    goals = len(plan.goals)

    def integers(*shape: int) -> np.ndarray:
        return np.zeros(shape, np.int64)

    channel = Channel(integers(8), np.full(goals, NEVER), integers(rank), np.ones(1))
    path = Path(
        integers(rank),
        np.empty((rank - 1, rank, count)),
        np.ones(rank),
        integers(rank),
        integers(rank, goals),
        integers(rank, rank),
        integers(rank),
    )
    path.rows[0], path.scales[0] = plan.geometry.coordinates, plan.geometry.scales
    entries = count * (MAX_SPAN + 1)
    buckets = Buckets(
        np.zeros(1 << (16 * count).bit_length(), np.int32),
        np.empty(entries, np.int32),
        np.empty(entries, np.int64),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.empty(count, np.int32),
        np.ones(1, np.int64),
    )
    pairs = comb(min(count, SCREENED_LINES), 2)
    screen = Screen(np.empty((6, pairs)), np.empty((4, FULL_TABLE + pairs)), np.empty(count, bool))
    return channel, path, buckets, screen


@part
def tell(board: np.ndarray, listener: Callable[[], None], goal: int, size: int) -> None:
    """Call Python. A C callback cannot raise, so it must clear a flag if all went well."""
    board[GOAL], board[SIZE], board[UNANSWERED] = goal, size, 1
    listener()
    if board[UNANSWERED]:
        raise Halted


@part
def charge(board: np.ndarray, listener: Callable[[], None], work: int) -> None:
    """Count work, and now and then let Python stop the walk."""
    board[WORK] += work
    if board[WORK] >= board[NEXT_PULSE]:
        tell(board, listener, PULSE, 0)
