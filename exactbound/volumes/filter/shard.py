"""Running one shard: the filter proposes subsets, and the goals judge them exactly."""

import ctypes
import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.volumes.chains import Chain
from exactbound.volumes.filter import state
from exactbound.volumes.filter.heights import fresh_heights
from exactbound.volumes.filter.logs import NEVER, log_root
from exactbound.volumes.filter.plan import Plan, make_plan
from exactbound.volumes.filter.residues import fresh_residues
from exactbound.volumes.filter.walk import walk
from exactbound.volumes.goals import Record
from exactbound.volumes.lines import Subset

PULSE_WORK = 20_000_000
_Listener = ctypes.CFUNCTYPE(None)


class Task(NamedTuple):
    first: Subset
    last: Subset
    records: Sequence[Record]
    allowance: float


class Finding(NamedTuple):
    records: list[Record]
    work: int
    complete: bool


class _Receiver:
    """Answers the filter: keeps the records, tightens the limits, and says when to stop."""

    def __init__(self, plan: Plan, task: Task, channel: state.Channel, stopped: Callable[[], bool]):
        self.plan, self.task, self.channel, self.stopped = plan, task, channel, stopped
        self.records = list(task.records)
        self.error: BaseException | None = None
        self.scale = int(plan.geometry.scales.sum())
        for goal in range(len(plan.goals)):
            self._set_limits(goal)
        self._go_on()

    def __call__(self) -> None:
        try:
            goal, size = self.channel.board[: state.SIZE + 1].tolist()
            if goal != state.PULSE:
                self._compare(goal, tuple(self.channel.subset[:size].tolist()))
            if int(self.channel.board[state.WORK]) < self.task.allowance and not self.stopped():
                self._go_on()
        except BaseException as error:
            self.error = error

    def _go_on(self) -> None:
        board = self.channel.board
        board[state.NEXT_PULSE] = min(int(board[state.WORK]) + PULSE_WORK, self.task.allowance)
        board[state.UNANSWERED] = 0

    def _compare(self, place: int, subset: Subset) -> None:
        goal, best = self.plan.goals[place], self.records[place]
        work = goal.lines.gram_work(len(subset))
        if isinstance(goal, Chain):
            record, steps = goal.check(best, subset, mpq(float(self.channel.height[0])) ** 2)
            work *= 1 + steps
        else:
            record = goal.improve(best, subset)
        self.channel.board[state.WORK] += work
        if record is not best:
            self.records[place] = record
            self._set_limits(place)

    def _set_limits(self, place: int) -> None:
        goal, best, board = self.plan.goals[place], self.records[place], self.channel.board
        sizes, rank = goal.open_sizes(best), goal.lines.rank
        limit = log_root(goal.limit(best), "up") if sizes else NEVER
        self.channel.limits[place] = limit - self.scale if rank in sizes else NEVER
        if len(goal.sizes) > 1:
            board[state.PART_GOAL], board[state.PART_LIMIT] = place, limit
            board[state.PART_SIZE] = max((size for size in sizes if size < rank), default=0)


def run_shard(plan: Plan, task: Task, stopped: Callable[[], bool] = lambda: False) -> Finding:
    channel, path, buckets, screen = state.fresh_state(plan)
    heights = fresh_heights(plan.units, plan.overshoots, plan.growth)
    known = fresh_residues(plan.moduli)
    workspace = (plan.geometry, plan.moduli, channel, path, known, heights, buckets, screen)
    receiver = _Receiver(plan, task, channel, stopped)
    first, last = np.array(task.first, np.int64), np.array(task.last, np.int64)
    try:
        walk(workspace, _Listener(receiver), first, last)
        complete = True
    except state.Halted:
        complete = False
    if receiver.error is not None:
        raise receiver.error
    return Finding(receiver.records, int(channel.board[state.WORK]), complete)


def run_parcel(goals: bytes, task: Task) -> Finding:
    """Run a shard in any process, which plans for itself, once."""
    return run_shard(_plan_of(goals), task)


@lru_cache(maxsize=1)
def _plan_of(goals: bytes) -> Plan:
    return make_plan(pickle.loads(goals))
