"""Cutting the walk into runs of equal work. The cuts depend on the size of the job alone."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import comb

from exactbound.volumes.lines import Subset

# Work is counted in nominal nanoseconds of one core.
SECOND = 10**9
NODE_WORK, LINE_WORK, PAIR_WORK = 30, 8, 2
SHORTEST_SHARD, USUAL_SHARD = SECOND // 250, SECOND // 4
MAX_SHARDS = 1 << 16


@lru_cache(maxsize=4096)
def walk_work(lines: int, depth: int) -> int:
    """The work of every path of this many lines, each with a pass over the lines after it."""
    return NODE_WORK * comb(lines, depth) + LINE_WORK * comb(lines, depth + 1)


@dataclass(frozen=True)
class Shards:
    """Shard i walks the paths of `rank` − 2 lines from `start(i)` to just before `start(i + 1)`.

    >>> shards = Shards(lines=100, rank=5)
    >>> len(shards), shards.start(0), shards.start(1), shards.start(len(shards))
    (10, (0, 1, 2), (2, 32, 60), (100, 0, 0))
    """

    lines: int
    rank: int

    @cached_property
    def work(self) -> int:
        return self._work_from(0, self.rank - 2)

    def __len__(self) -> int:
        size = min(max(self.work // 32, SHORTEST_SHARD), USUAL_SHARD)
        count = min(self.work // size, MAX_SHARDS)
        return 1 if self.rank == 2 or not count else count + count % 2  # even, for two cores

    def start(self, shard: int) -> Subset:
        if shard == len(self):
            return (self.lines, *(0,) * (self.rank - 3))
        path: list[int] = []
        skip = self.work * shard // len(self)
        for depth in range(self.rank - 2, 0, -1):
            line, skip = self._locate(path[-1] + 1 if path else 0, depth, skip)
            path.append(line)
        return tuple(path)

    def done_before(self, path: Subset) -> int:
        """How many shards end at this path or before it."""
        return bisect_right(range(1, len(self) + 1), path, key=self.start)

    def _work_from(self, line: int, depth: int) -> int:
        return walk_work(self.lines - line, depth)

    def _locate(self, first: int, depth: int, skip: int) -> tuple[int, int]:
        """The line under which work number `skip` falls, and its number under that line."""
        total = self._work_from(first, depth)
        choices = range(first, self.lines)
        place = bisect_right(choices, skip, key=lambda line: total - self._work_from(line, depth))
        line = choices[place - 1]
        return line, skip - total + self._work_from(line, depth)


def boxes(first: Subset, last: Subset, lines: int) -> list[list[tuple[int, int]]]:
    """Cut the paths from `first` to just before `last` into boxes.

    A box gives each place in a basis a range of lines, and holds the rising sequences within them.

    >>> for box in boxes((0, 5), (3, 4), 9):
    ...     print(box[:2])
    [(0, 1), (5, 9)]
    [(1, 3), (0, 9)]
    [(3, 4), (0, 4)]
    """
    depth = len(first)
    shared = next((place for place in range(depth) if first[place] != last[place]), depth)
    if shared == depth:
        return [] if depth else [[(0, lines)] * 2]

    def box(prefix: Subset, start: int, stop: int) -> list[tuple[int, int]]:
        free = [(0, lines)] * (depth + 1 - len(prefix))
        return [*((line, line + 1) for line in prefix), (start, stop), *free]

    starts = [line + 1 for line in first[:-1]] + [first[-1]]
    deeper = range(shared + 1, depth)
    return [
        *(box(first[:place], starts[place], lines) for place in reversed(deeper)),
        box(first[:shared], starts[shared], last[shared]),
        *(box(last[:place], 0, last[place]) for place in deeper if last[0] < lines),
    ]
