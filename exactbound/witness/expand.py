"""The inner loop of the orbit search, written once to run both as plain Python and compiled.

As plain Python it works on lists, whose integers cannot overflow. Compiled, each list is a NumPy
array, and it gives up at the first state with an entry past `safe_size`.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple


class Transitions(NamedTuple):
    """Side s is violated at p if rows[s]·p ≤ thresholds[s], and then leads to p + steps[s].

    The hash of p is weights·p, to which side s adds shifts[s]. A `safe_size` of 0 sets no limit.
    """

    rows: list[tuple[int, ...]]
    thresholds: list[int]
    steps: list[tuple[int, ...]]
    weights: list[int]
    shifts: list[int]
    safe_size: int


class Visited(NamedTuple):
    """The states' entries end to end, and for each state the state and the side that led to it.

    `table` holds each state's number plus one, at or after its hash. It is under half full and
    of prime size, so quadratic probing ends.
    """

    points: list[int]
    parents: list[int]
    sides: list[int]
    table: list[int]


class Frontier(NamedTuple):
    """Of the `found` states, the first `done` are expanded. A level ends at state `level_end`."""

    done: int
    found: int
    level_end: int
    levels_left: int
    gave_up: bool


def expand(transitions: Transitions, visited: Visited, frontier: Frontier, stop: int) -> Frontier:
    """Add the successors of the frontier's states, up to the one numbered `stop`."""
    rows, thresholds, steps, weights, shifts, safe_size = transitions
    points, parents, sides, table = visited
    done, found, level_end, levels_left, _ = frontier
    n, slots = len(weights), len(table)
    waiting, ahead = thresholds.copy(), thresholds.copy()
    while done < min(stop, found) and levels_left > 0:
        here, key = done * n, 0
        for i in range(n):
            if safe_size and abs(points[here + i]) > safe_size:
                return Frontier(done, found, level_end, levels_left, True)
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
                points[found * n + i] = points[here + i] + steps[side][i]
            slot, stride = (key + shifts[side]) % slots, 1
            while table[slot]:
                other, same = (table[slot] - 1) * n, 0
                while same < n and points[other + same] == points[found * n + same]:
                    same += 1
                if same == n:
                    break
                slot, stride = (slot + stride) % slots, stride + 2
            if table[slot]:
                continue
            if found == len(parents):
                return Frontier(done, found, level_end, levels_left, True)
            parents[found], sides[found], table[slot] = done, side, found + 1
            found += 1
        done += 1
        if done == level_end:
            level_end, levels_left = found, levels_left - 1
    return Frontier(done, found, level_end, levels_left, False)


@cache
def compiled_expand() -> Callable[[Transitions, Visited, Frontier, int], Frontier]:
    from exactbound.support.compiled import kernel

    return kernel(expand)
