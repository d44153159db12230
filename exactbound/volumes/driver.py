"""Handing out shards and merging what they find, with the same result on any number of cores.

Shard i starts from the records of the first ⌊i/8⌋ shards, and results are merged in the order
of the shards. So nothing depends on timing, and yet almost no shard waits for another.
"""

import pickle
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event
from time import monotonic

from exactbound.support.budget import Advance, Budget, progress
from exactbound.volumes.checkpoint import Stage, fingerprint
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.filter.plan import make_plan
from exactbound.volumes.filter.shard import ShardResult, ShardTask, run_pickled, run_shard
from exactbound.volumes.goals import BestSubset, SmallestBasis, settled
from exactbound.volumes.shards import Shards

LAG, QUEUED_PER_WORKER = 8, 4
# Shards may cost this many times their share of the allowance, and any may cost this part of it.
SLOWEST_PACE, TRIAL_SHARE = 3, 1 / 20
POLL_SECONDS, SAVE_SECONDS = 0.1, 1.0

Submit = Callable[[ShardTask], Future[ShardResult]]


class Driver:
    """One search. `records` is always the best found so far."""

    def __init__(self, goals: Sequence[SmallestBasis], budget: Budget, cluster: Cluster) -> None:
        self.goals, self.budget, self.cluster = goals, budget, cluster
        self.plan = make_plan(goals)
        self.shards = Shards(len(goals[0].lines), goals[0].lines.rank)
        self.history = [(0, [goal.first() for goal in goals])]  # (shards done, records), on change
        self.done = self.spent = 0

    @property
    def records(self) -> list[BestSubset]:
        return self.history[-1][1]

    def probe(self, allowance: float, task_name: str) -> bool:
        """Walk from the start for a while. That sets first records, and ends many searches."""
        first, last = self.shards.start(0), self.shards.start(len(self.shards))
        with progress(task_name) as advance, self._threads(1) as submit:
            result = self._await(submit(ShardTask(first, last, self.records, allowance)), advance)
        if result is not None:
            self.history = [(0, result.records)]
        return result is not None and (result.complete or settled(self.goals, self.records))

    def finish(self, allowance: float, task_name: str) -> bool:
        """Run every shard that is left, unless the work or the time runs out first."""
        with (
            self._saving() as save,
            self._workers() as submit,
            progress(task_name, len(self.shards)) as advance,
        ):
            advance(self.done)
            # Half the allowance is all that one core can spend in the time allowed for two.
            each = min(self._allowed(allowance, 1), allowance / 2)
            for result in self._results(submit, each, advance):
                self.spent += result.work
                if not result.complete:
                    break
                self._merge(result.records)
                save()
                advance(1)
                if self.spent > self._allowed(allowance, self.done):
                    break
        return self._finished()

    def _allowed(self, allowance: float, shards: int) -> float:
        """The work that so many shards may take. A search far off the pace stops early."""
        return allowance * min(max(SLOWEST_PACE * shards / len(self.shards), TRIAL_SHARE), 1)

    def _finished(self) -> bool:
        return self.done == len(self.shards) or settled(self.goals, self.records)

    def _results(self, submit: Submit, allowance: float, advance: Advance) -> Iterator[ShardResult]:
        queue: deque[Future[ShardResult]] = deque()
        try:
            while not self._finished():
                ahead = min(
                    LAG * (self.done + 1), self.done + QUEUED_PER_WORKER * self.cluster.workers
                )
                for shard in range(self.done + len(queue), min(ahead, len(self.shards))):
                    queue.append(submit(self._task(shard, allowance)))
                if (result := self._await(queue[0], advance)) is None:
                    return
                queue.popleft()
                yield result
        finally:
            for future in queue:
                future.cancel()

    def _task(self, shard: int, allowance: float) -> ShardTask:
        stage = bisect_right(self.history, shard // LAG, key=lambda entry: entry[0]) - 1
        first, last = self.shards.start(shard), self.shards.start(shard + 1)
        return ShardTask(first, last, self.history[stage][1], allowance)

    def _merge(self, found: list[BestSubset]) -> None:
        merged = [new if new.value < old.value else old for old, new in zip(self.records, found)]
        if merged != self.records:
            self.history.append((self.done + 1, merged))
        self.done += 1  # last, so that no interrupt can save a shard as done without its records

    def _await(self, future: Future[ShardResult], advance: Advance) -> ShardResult | None:
        while not self.budget.expired():
            if wait([future], POLL_SECONDS).done:
                return future.result()
            advance(0)
        return None

    @contextmanager
    def _threads(self, count: int) -> Iterator[Submit]:
        # Shards never run on the calling thread, which must stay free to hear Ctrl-C.
        pool, stop = ThreadPoolExecutor(count), Event()
        try:
            yield lambda task: pool.submit(
                copy_context().run, run_shard, self.plan, task, stop.is_set
            )
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)

    @contextmanager
    def _workers(self) -> Iterator[Submit]:
        if (executor := self.cluster.executor) is None:
            with self._threads(self.cluster.workers) as submit:
                yield submit
        else:
            goals = pickle.dumps(self.goals)
            yield lambda task: executor.submit(run_pickled, goals, task, self.budget.time_left())

    @contextmanager
    def _saving(self) -> Iterator[Callable[[], None]]:
        """Resume from the checkpoint, and save to it every second and on the way out."""
        if (checkpoint := self.cluster.checkpoint) is None:
            yield lambda: None
            return
        name, due = fingerprint([goal.identity() for goal in self.goals]), 0.0
        if stages := checkpoint.stages(name):
            self.history = [self._restored(stage) for stage in stages]
            self.done = self.history[-1][0]

        def save(always: bool = False) -> None:
            nonlocal due
            if always or monotonic() >= due:
                history = {self.done: self.records} | dict(self.history)
                checkpoint.save(name, [self._stage(*entry) for entry in sorted(history.items())])
                due = monotonic() + SAVE_SECONDS

        try:
            yield save
        finally:
            save(always=True)

    def _stage(self, done: int, records: list[BestSubset]) -> Stage:
        return Stage(self.shards.start(done), tuple(record.subset for record in records))

    def _restored(self, stage: Stage) -> tuple[int, list[BestSubset]]:
        records = [goal.record(subset) for goal, subset in zip(self.goals, stage.subsets)]
        return self.shards.done_before(stage.reached), records
