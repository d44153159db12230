"""The inner loop of the orbit search, written once to run both as plain Python and compiled.

As plain Python it works on lists, whose integers cannot overflow. Compiled, it works on 64-bit
arrays, and gives up at the first state with an entry past `reach`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

Place = tuple[int, int, int, int, bool]


def expand(
    rows: Any,
    thresholds: Any,
    steps: Any,
    weights: Any,
    shifts: Any,
    points: Any,
    parents: Any,
    sides: Any,
    table: Any,
    reach: int,
    stop: int,
    done: int,
    count: int,
    level_end: int,
    depth: int,
) -> Place:
    """Add the successors of the states from `done` to `stop`. True means that it had to give up.

    `table` holds each state's number plus one, at or after the hash weights·p. It is under half
    full and of prime size, so quadratic probing ends.
    """
    n, slots = len(weights), len(table)
    waiting, ahead = thresholds.copy(), thresholds.copy()
    while done < min(stop, count) and depth > 0:
        here, key = done * n, 0
        for i in range(n):
            if reach and abs(points[here + i]) > reach:
                return done, count, level_end, depth, True
            key = (key + points[here + i] % slots * weights[i]) % slots
        violated = 0
        for side in range(len(thresholds)):
            product = 0
            for i in range(n):
                product += rows[side][i] * points[here + i]
            waiting[violated] = side
            violated += product <= thresholds[side]
        # Reading ahead lets the processor wait for all these cache misses at once.
        for j in range(violated):
            ahead[j] = table[(key + shifts[waiting[j]]) % slots]
        for j in range(violated):
            ahead[j] = points[max(0, ahead[j] - 1) * n]
        for j in range(violated):
            side = waiting[j]
            for i in range(n):
                points[count * n + i] = points[here + i] + steps[side][i]
            slot, stride = (key + shifts[side]) % slots, 1
            while table[slot]:
                other, same = (table[slot] - 1) * n, 0
                while same < n and points[other + same] == points[count * n + same]:
                    same += 1
                if same == n:
                    break
                slot, stride = (slot + stride) % slots, stride + 2
            if table[slot]:
                continue
            if count == len(parents):
                return done, count, level_end, depth, True
            parents[count], sides[count], table[slot] = done, side, count + 1
            count += 1
        done += 1
        if done == level_end:
            level_end, depth = count, depth - 1
    return done, count, level_end, depth, False


def compiled_expand(*arguments: Any) -> Place:
    from exactbound.support.compiled import announcing

    with announcing():
        return _kernel()(*arguments)


@cache
def _kernel() -> Callable[..., Place]:
    from exactbound.support.compiled import kernel

    return kernel(expand)
