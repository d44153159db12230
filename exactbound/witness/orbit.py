"""Every point that constant steps can reach, by breadth-first search.

With D the common denominator of A, each iterate is x₀ + (U/D)·p for an integer vector p, and
a side is violated exactly when the product of its numerators with p is at most an integer
threshold. So the search needs integers alone.

A short search in plain Python settles small orbits without loading Numba. A larger orbit is
searched again in compiled code, while a `safe_size` keeps every sum and product below 2⁶³.
An orbit that grows past that size goes back to plain Python.
"""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import lcm
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq, next_prime
from numpy.typing import NDArray

from exactbound.errors import NotDecided
from exactbound.exact.numbers import scaled
from exactbound.exact.rounding import to_integer
from exactbound.matrix.dense import multiple
from exactbound.steps import StepModel
from exactbound.support.budget import NUMBA_SECONDS, SLICE_SECONDS, Budget, progress, watched
from exactbound.support.rehearsal import load_aside
from exactbound.system import System
from exactbound.witness.compress import written_out
from exactbound.witness.expand import Frontier, Transitions, Visited, compiled_expand, expand
from exactbound.witness.run import Witness, replay

MAX_STATES = 20_000_000
MAX_BYTES = 1_500_000_000
WORD = 2**62
PLAIN_SECONDS = NUMBA_SECONDS / 2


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


@dataclass(frozen=True)
class IntegerSteps:
    """Side s is violated at p if rows[s]·p ≤ thresholds[s], and then leads to p + steps[s]."""

    dimension: int
    spacing: mpq
    rows: list[tuple[int, ...]]
    thresholds: list[int]
    steps: list[tuple[int, ...]]

    @cached_property
    def safe_size(self) -> int:
        """If no entry of p is past this, rows·p and p + steps are below 2⁶². May be negative."""
        longest = max((sum(map(abs, step)) for step in self.steps), default=1)
        return (WORD - 1) // longest - longest

    def costs(self, compiled: bool) -> tuple[float, int]:
        """The nominal seconds and the bytes that one state takes."""
        sides, n = len(self.rows) + 1, self.dimension
        if compiled:
            return (sides + 10) * (n + 30) * 1e-9, 8 * n + 20
        bits = max((entry.bit_length() for step in self.steps for entry in step), default=0)
        return sides * (n + 6) * 1e-7 * (1 + bits / 300) ** 2, (48 + bits // 7) * (n + 2)


class Tree(NamedTuple):
    """The states in the order found, each with the state and the side that led to it."""

    complete: bool
    closed: bool
    points: NDArray[Any]
    parents: list[int]
    sides: list[int]


def search(system: System, model: StepModel, budget: Budget, horizon: int | None = None) -> Orbit:
    """Visit the states within `horizon` steps of the start, or as many as the budget allows."""
    system.matrix.require_dense_size()
    grid = _integer_steps(system, model)
    depth = MAX_STATES + 1 if horizon is None else min(horizon, MAX_STATES + 1)
    tree = _explore(grid, depth, budget)
    ends = zip(model.start, tree.points.min(axis=0).tolist(), tree.points.max(axis=0).tolist())
    ranges = tuple((x + grid.spacing * low, x + grid.spacing * high) for x, low, high in ends)
    path = _path(tree, _farthest(tree.points, [x / grid.spacing for x in model.start]))
    witness = replay(system, model, written_out(model, path))
    return Orbit(tree.complete, None if tree.closed else horizon, len(tree.points), ranges, witness)


def _integer_steps(system: System, model: StepModel) -> IntegerSteps:
    sides = system.sides if model.step_bound else ()
    common = lcm(*(side.denominator for side in sides))
    spacing = (model.step_bound or mpq(1)) / common
    rows, thresholds, steps = [], [], []
    for side in watched(sides, "preparing the search of the orbit"):
        tie = -side.slack(model.start) * side.denominator / spacing
        rows.append(side.numerators)
        thresholds.append(to_integer(tie, "down") if side.strict else to_integer(tie, "up") - 1)
        steps.append(multiple(side.numerators, common // side.denominator))
    return IntegerSteps(system.dimension, spacing, rows, thresholds, steps)


def _explore(grid: IntegerSteps, depth: int, budget: Budget) -> Tree:
    tree = _grow(grid, depth, budget.at_most(PLAIN_SECONDS))
    if tree.complete or budget.seconds <= PLAIN_SECONDS or budget.expired():
        return tree
    if grid.safe_size > 0:
        try:
            load_aside(_rehearse, budget)
        except NotDecided:
            return tree
        tree = _grow(grid, depth, budget, compiled=True)
        if tree.complete or _largest(tree.points) <= grid.safe_size:
            return tree
    return _grow(grid, depth, budget.share(1 / 2))


def _rehearse() -> None:
    """Call the compiled loop once, on the one side x ≤ 0."""
    _grow(IntegerSteps(1, mpq(1), [(1,)], [0], [(1,)]), 1, Budget(1e-5), compiled=True)


def _grow(grid: IntegerSteps, depth: int, budget: Budget, compiled: bool = False) -> Tree:
    """Search until the budget or the memory is spent, in slices that leave room for Ctrl-C."""
    n = grid.dimension
    cost, state_bytes = grid.costs(compiled)
    capacity = max(1, int(min(budget.seconds / cost, MAX_STATES, MAX_BYTES // state_bytes)))
    slots = int(next_prime(3 * capacity + 2))
    transitions = _transitions(grid, slots, compiled)
    visited = _only_the_start(n, capacity, slots, compiled)
    step = compiled_expand() if compiled else expand
    frontier = Frontier(done=0, found=1, level_end=1, levels_left=depth, gave_up=False)
    closed, complete = False, depth == 0
    with progress("searching the orbit", capacity) as advance:
        while not (complete or frontier.gave_up or budget.expired()):
            before, stop = frontier.found, frontier.done + 1 + int(SLICE_SECONDS / cost)
            frontier = step(transitions, visited, frontier, stop)
            advance(frontier.found - before)
            closed = frontier.done == frontier.found
            complete = closed or not frontier.levels_left
    points = np.asarray(visited.points[: frontier.found * n], np.int64 if compiled else object)
    return Tree(complete, closed, points.reshape(-1, n), visited.parents, visited.sides)


def _transitions(grid: IntegerSteps, slots: int, compiled: bool) -> Transitions:
    weights = [pow(1_000_003, 5 * i + 5, slots) for i in range(grid.dimension)]
    shifts = [sum(map(mul, weights, step)) % slots for step in grid.steps]
    if not compiled:
        return Transitions(grid.rows, grid.thresholds, grid.steps, weights, shifts, safe_size=0)
    # |rows·p| < 2⁶² in compiled code, so a threshold cut to that size decides the same.
    thresholds = [max(-WORD, min(WORD, threshold)) for threshold in grid.thresholds]
    lists = grid.rows, thresholds, grid.steps, weights, shifts
    return Transitions._make([*(np.array(each, np.int64) for each in lists), grid.safe_size])


def _only_the_start(dimension: int, capacity: int, slots: int, compiled: bool) -> Visited:
    sizes = (capacity + 1) * dimension, capacity, capacity, slots
    if compiled:
        visited = Visited._make(map(np.zeros, sizes, (np.int64, np.int32, np.int32, np.int32)))
    else:
        visited = Visited._make([0] * size for size in sizes)
    visited.table[0] = 1
    return visited


def _largest(points: NDArray[Any]) -> int:
    return max(int(points.max()), -int(points.min()))


def _farthest(points: NDArray[Any], origin: Sequence[mpq]) -> int:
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
    parents, sides = (np.asarray(each, np.int32).data for each in (tree.parents, tree.sides))
    path = array("i")
    while state:
        path.append(sides[state])
        state = parents[state]
    return path[::-1]
