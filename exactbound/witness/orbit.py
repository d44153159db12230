"""Every point that constant steps can reach, by breadth-first search.

With D the common denominator of A, each iterate is x₀ + (U/D)·p for an integer vector p, and
a side is violated exactly when the product of its numerators with p is at most an integer
threshold. So the search needs integers alone.

One function does the search. It first runs as plain Python, whose integers cannot overflow.
An orbit that outlasts that is searched again by the same function, compiled. There it stops
at the first p with an entry past a `reach` that keeps every sum and product below 2⁶³.
"""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq, next_prime

from exactbound.budget import Budget, progress
from exactbound.exact.numbers import scaled
from exactbound.exact.rounding import to_integer
from exactbound.steps import StepModel
from exactbound.system import System
from exactbound.witness.compress import written_out
from exactbound.witness.run import Witness, replay

MAX_STATES = 20_000_000
MAX_BYTES = 1_500_000_000
WORD = 2**62
PLAIN_SECONDS = 0.2  # about half of what it costs to import Numba and load the kernel
SLICE_SECONDS = 0.2


@dataclass(frozen=True)
class Orbit:
    """What a search saw. Unless it is `complete`, these are lower bounds and no more.

    `horizon` is None if the orbit closed before any limit on the steps was met.
    """

    complete: bool
    horizon: int | None
    states: int
    ranges: tuple[tuple[mpq, mpq], ...]
    farthest: Witness


class Lattice(NamedTuple):
    """Side s is violated at p if rows[s]·p ≤ thresholds[s], and then leads to p + steps[s]."""

    spacing: mpq
    rows: list[tuple[int, ...]]
    thresholds: list[int]
    steps: list[tuple[int, ...]]

    @property
    def reach(self) -> int:
        """If no entry of p is past this, rows·p and p + steps are below 2⁶². May be negative."""
        longest = max((sum(map(abs, step)) for step in self.steps), default=1)
        return (WORD - 1) // longest - longest


class Tree(NamedTuple):
    """The states in the order found, each with the state and the side that led to it."""

    complete: bool
    closed: bool
    points: Any
    parents: Any
    sides: Any


def search(system: System, model: StepModel, budget: Budget, horizon: int | None = None) -> Orbit:
    """Visit the states within `horizon` steps of the start, or as many as the budget allows."""
    lattice, n = _lattice(system, model), system.dimension
    depth = MAX_STATES if horizon is None else min(horizon, MAX_STATES)
    # Nominal seconds for one state: a product for each side, and a look-up for half of them.
    plain_cost = (len(lattice.rows) + 1) * (n + 6) * 1e-7
    compiled_cost = (len(lattice.rows) + 1) * (n + 50) * 1e-9
    tree = _grow(lattice, n, depth, budget, min(budget.seconds, PLAIN_SECONDS), plain_cost)
    if not tree.complete and budget.seconds > PLAIN_SECONDS and lattice.reach > 0:
        tree = _grow(lattice, n, depth, budget, budget.seconds, compiled_cost, compiled=True)
    overflows = lattice.reach <= 0 or _largest(tree.points) > lattice.reach
    if not tree.complete and budget.seconds > PLAIN_SECONDS and overflows:
        tree = _grow(lattice, n, depth, budget, budget.seconds / 4, plain_cost)
    ends = zip(model.start, tree.points.min(axis=0).tolist(), tree.points.max(axis=0).tolist())
    ranges = tuple((x + lattice.spacing * low, x + lattice.spacing * high) for x, low, high in ends)
    path = _path(tree, _farthest(tree.points, [x / lattice.spacing for x in model.start]))
    witness = replay(system, model, written_out(model, path))
    return Orbit(tree.complete, None if tree.closed else horizon, len(tree.points), ranges, witness)


def _lattice(system: System, model: StepModel) -> Lattice:
    sides = system.sides if model.step_bound else ()
    common = lcm(*(side.denominator for side in sides))
    spacing = (model.step_bound or mpq(1)) / common
    thresholds = []
    for side in sides:
        tie = -side.slack(model.start) * side.denominator / spacing
        thresholds.append(to_integer(tie, "down") if side.strict else to_integer(tie, "up") - 1)
    steps = [
        tuple(entry * (common // side.denominator) for entry in side.numerators) for side in sides
    ]
    return Lattice(spacing, [side.numerators for side in sides], thresholds, steps)


def _grow(
    lattice: Lattice,
    n: int,
    depth: int,
    budget: Budget,
    seconds: float,
    cost: float,
    compiled: bool = False,
) -> Tree:
    """Search for that many nominal seconds, in slices that leave room for Ctrl-C."""
    state_bytes = 8 * n + 16 if compiled else (48 + _bytes(lattice.steps)) * (n + 2)
    capacity = max(1, int(min(seconds / cost, MAX_STATES, MAX_BYTES // state_bytes)))
    slots = int(next_prime(2 * capacity + 2))
    weights = [pow(1_000_003, 5 * i + 5, slots) for i in range(n)]
    shifts = [sum(map(int.__mul__, weights, step)) % slots for step in lattice.steps]
    # |rows·p| < 2⁶² in compiled code, so a threshold cut to that size decides the same.
    thresholds = [max(-WORD, min(WORD, t)) if compiled else t for t in lattice.thresholds]
    constants: list[Any] = [lattice.rows, thresholds, lattice.steps, weights, shifts]
    sizes = ((capacity + 1) * n, capacity, capacity, slots)
    if compiled:
        constants = [np.array(each, np.int64) for each in constants]
        stores: list[Any] = [*map(np.zeros, sizes, (np.int64, np.int32, np.int32, np.int32))]
    else:
        stores = [[0] * size for size in sizes]
    points, parents, sides, table = stores
    table[0] = 1
    expand, reach = (_compiled_expand, lattice.reach) if compiled else (_expand, 0)
    done, count, level_end, stopped = 0, 1, 1, False
    with progress("searching the orbit", capacity) as advance:
        while done < count and depth and not stopped and not budget.expired():
            stop, before = done + 1 + int(SLICE_SECONDS / cost), count
            done, count, level_end, depth, stopped = expand(
                *constants, *stores, reach, stop, done, count, level_end, depth
            )
            advance(count - before)
    found = np.asarray(points[: count * n], np.int64 if compiled else object).reshape(count, n)
    return Tree(done == count or not depth, done == count, found, parents, sides)


def _bytes(vectors: Sequence[Sequence[int]]) -> int:
    return max((entry.bit_length() for vector in vectors for entry in vector), default=0) // 7


def _expand(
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
) -> tuple[int, int, int, int, bool]:
    """Add the successors of the states from `done` to `stop`. True means that it had to give up.

    `table` holds each state's number plus one, at or after the hash weights·p. It is under half
    full and of prime size, so quadratic probing ends.
    """
    n, slots = len(weights), len(table)
    while done < min(stop, count) and depth > 0:
        here, key = done * n, 0
        for i in range(n):
            if reach and abs(points[here + i]) > reach:
                return done, count, level_end, depth, True
            key = (key + points[here + i] % slots * weights[i]) % slots
        for side in range(len(thresholds)):
            product = 0
            for i in range(n):
                product += rows[side][i] * points[here + i]
            if product > thresholds[side]:
                continue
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


_kernels: dict[str, Callable[..., Any]] = {}


def _compiled_expand(*arguments: Any) -> Any:
    from exactbound.compiled import announcing, kernel

    with announcing():
        return _kernels.setdefault("expand", kernel(_expand))(*arguments)


def _largest(points: Any) -> int:
    return max(int(points.max()), -int(points.min()))


def _farthest(points: Any, origin: Sequence[mpq]) -> int:
    """The first state with the greatest |origin + p|², in integers that cannot overflow."""
    numerators, denominator = scaled(origin)
    largest = _largest(points) + 1
    small = sum(largest * (denominator * largest + 2 * abs(q)) for q in numerators) < WORD
    kind = np.int64 if small else object
    doubled = 2 * np.array(numerators, kind)
    size, best = 1 + 2**20 // len(origin), []
    for first in range(0, len(points), size):
        chunk = points[first : first + size].astype(kind)
        values = ((denominator * chunk + doubled) * chunk).sum(axis=1)
        best.append((-int(values.max()), first + int(values.argmax())))
    return min(best)[1]


def _path(tree: Tree, state: int) -> Sequence[int]:
    parents, sides = (memoryview(np.asarray(each, np.int32)) for each in (tree.parents, tree.sides))
    path = array("i")
    while state:
        path.append(sides[state])
        state = parents[state]
    return path[::-1]
