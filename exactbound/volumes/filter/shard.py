"""Running one shard: the filter proposes subsets, and the goals judge them exactly."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.volumes.chains import Chain
from exactbound.volumes.filter import state
from exactbound.volumes.filter.dependence import fresh_dependences
from exactbound.volumes.filter.heights import WAITING, drain, fresh_heights
from exactbound.volumes.filter.logs import NEVER, log_root
from exactbound.volumes.filter.minors import fresh_minors
from exactbound.volumes.filter.plan import Plan, make_plan
from exactbound.volumes.filter.plane import fresh_buckets
from exactbound.volumes.filter.residues import fresh_residues
from exactbound.volumes.filter.walk import walk
from exactbound.volumes.goals import BestSubset
from exactbound.volumes.lines import Subset
from exactbound.volumes.shards import boxes

PULSE_WORK = 20_000_000
MAX_UNSETTLED = 64
_Callback = ctypes.CFUNCTYPE(None)


class ShardTask(NamedTuple):
    first: Subset
    last: Subset
    records: Sequence[BestSubset]
    allowance: float


class ShardResult(NamedTuple):
    records: list[BestSubset]
    work: int
    complete: bool


class _Receiver:
    """Answers the filter: keeps the records, tightens the limits, and says when to stop."""

    def __init__(self, plan: Plan, task: ShardTask, stopped: Callable[[], bool]):
        self.plan, self.task, self.stopped = plan, task, stopped
        rank = plan.goals[0].lines.rank
        self.channel = state.fresh_channel(rank, len(plan.goals))
        self.heights = fresh_heights(plan.chain, rank)
        self.records = list(task.records)
        self.unsettled: list[tuple[Subset, mpq]] = []
        self.error: BaseException | None = None
        for goal in range(len(plan.goals)):
            self._set_limits(goal)
        self._go_on()

    def __call__(self) -> None:
        try:
            goal, size = self.channel.board[: state.SIZE + 1].tolist()
            if goal == state.FULL:
                self.drain()
            elif goal != state.PULSE:
                self._compare(goal, tuple(self.channel.subset[:size].tolist()))
            if not self._must_stop():
                self._go_on()
        except state.Halted:
            pass  # the work above was stopped, and so the walk is not told to go on either
        except BaseException as error:
            self.error = error

    def drain(self) -> None:
        if self.heights.counts[WAITING]:
            drain(self.heights, self.channel, _Callback(self))

    def _go_on(self) -> None:
        board = self.channel.board
        board[state.NEXT_PULSE] = min(int(board[state.WORK]) + PULSE_WORK, self.task.allowance)
        board[state.UNANSWERED] = 0

    def _compare(self, place: int, subset: Subset) -> None:
        goal, best = self.plan.goals[place], self.records[place]
        self._charge(len(subset), 1)
        if not isinstance(goal, Chain):
            self._offer(place, goal.improve(best, subset))
        elif goal.may_beat(best, subset, height := self._height(subset)):
            self._charge(len(subset), len(subset))
            self._offer(place, goal.record(subset))
            # Its other orders are slow to compare, and a later record will often rule them out.
            self.unsettled.append((subset, height))
            if len(self.unsettled) == MAX_UNSETTLED:
                self.settle()

    def settle(self) -> None:
        """Compare every order of each basis that may still beat the Chain's record."""
        goal = self.plan.goals[0]
        while self.unsettled:
            basis, height = self.unsettled.pop()
            if isinstance(goal, Chain) and goal.may_beat(self.records[0], basis, height):
                self._charge(len(basis), len(basis) << (len(basis) - 1))
                self._offer(0, goal.improve(self.records[0], basis))
            if self.unsettled and self._must_stop():
                raise state.Halted

    def _must_stop(self) -> bool:
        return int(self.channel.board[state.WORK]) >= self.task.allowance or self.stopped()

    def _charge(self, size: int, determinants: int) -> None:
        self.channel.board[state.WORK] += determinants * self.plan.goals[0].lines.gram_work(size)

    def _offer(self, place: int, record: BestSubset) -> None:
        if record.value < self.records[place].value:
            self.records[place] = record
            self._set_limits(place)

    def _height(self, basis: Subset) -> mpq:
        """The filter's bound on R²·vol²/K, of which the closed form says 1."""
        height = float(self.channel.height[0])
        if not height < np.inf:
            return mpq(1)
        exponent = int(self.plan.chain.exponents[list(basis)].max())
        return min(mpq(height) ** 2 * mpq(4) ** exponent, mpq(1))

    def _set_limits(self, place: int) -> None:
        goal, best, board = self.plan.goals[place], self.records[place], self.channel.board
        sizes, rank = goal.open_sizes(best), goal.lines.rank
        limit = log_root(goal.limit(best), "up") if sizes else NEVER
        self.channel.limits[place] = (
            limit - self.plan.geometry.determinant if rank in sizes else NEVER
        )
        if len(goal.sizes) > 1:
            board[state.PART_GOAL], board[state.PART_LIMIT] = place, limit
            board[state.PART_SIZE] = max((size for size in sizes if size < rank), default=0)


def run_shard(
    plan: Plan, task: ShardTask, stopped: Callable[[], bool] = lambda: False
) -> ShardResult:
    geometry, goals = plan.geometry, len(plan.goals)
    rank, count = geometry.coordinates.shape
    receiver = _Receiver(plan, task, stopped)
    workspace = (
        geometry,
        receiver.channel,
        state.fresh_path(geometry.coordinates, geometry.scales, goals),
        fresh_residues(plan.moduli),
        fresh_dependences(count, rank),
        receiver.heights,
        fresh_buckets(count),
        fresh_minors(geometry),
    )
    ranges = np.array(boxes(task.first, task.last, count), np.int64).reshape(-1, rank, 2)
    try:
        walk(workspace, _Callback(receiver), ranges)
        receiver.drain()
        receiver.settle()
        complete = True
    except state.Halted:
        complete = False
    if receiver.error is not None:
        raise receiver.error
    return ShardResult(receiver.records, int(receiver.channel.board[state.WORK]), complete)


def run_pickled(goals: bytes, task: ShardTask, seconds_left: float) -> ShardResult:
    """Run a shard in any process, which plans for itself, once, and keeps its own clock."""
    deadline = monotonic() + seconds_left
    return run_shard(_plan_of(goals), task, lambda: monotonic() > deadline)


@lru_cache(maxsize=1)
def _plan_of(goals: bytes) -> Plan:
    return make_plan(pickle.loads(goals))
