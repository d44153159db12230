"""Choosing the centre of the centred ladder, in floats. Any choice is sound.

The bound jumps where a chain dies out, so it has no useful gradient. The search starts from the
best of many points that satisfy most sides well, and goes on by a natural evolution strategy
(xNES, of Glasmachers and others), which learns the shape of the valley that it is in.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from math import hypot, log
from operator import mul

import numpy as np
from gmpy2 import mpq
from scipy.linalg import expm
from scipy.optimize import nnls

from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles
from exactbound.polytope.chart import Chart, Integers
from exactbound.polytope.kernels import Indices
from exactbound.polytope.template import Walls, unit
from exactbound.support.budget import Budget
from exactbound.support.compiled import kernel
from exactbound.support.rehearsal import load_aside

RUNGS_A_SECOND = 1.5e8
TRIALS_A_DIMENSION = 600
POPULATION = 32
MARGIN = 1e-7  # of the lengths involved: a chain that dies here must die in the exact pass too


def choose_centre(
    chart: Chart, rows: Sequence[Integers], determinants: dict[int, int], budget: Budget
) -> Vector:
    walls, (links, angles) = Walls.of(chart), _rungs(rows, determinants)
    overshoots = walls.offsets + walls.steps

    def cost(z: Doubles) -> float:
        if budget.expired():
            return np.inf
        length = hypot(*z)
        shifted = overshoots - walls.normals @ z + MARGIN * (1 + length)
        top = _largest_radius(len(determinants), links, angles, shifted)
        return hypot(*(z - walls.origin)) + hypot(length, top, walls.altitude)

    trials = int(min(budget.seconds * RUNGS_A_SECOND / len(links), TRIALS_A_DIMENSION * walls.rank))
    random = np.random.default_rng(0)
    load_aside(_rehearse, budget)
    starts = takewhile(lambda _: not budget.expired(), _starts(walls, random, trials // 20))
    start = min(walls.origin, 0 * walls.origin, *starts, key=cost)
    best = _evolve(cost, start, random, trials * 4 // (5 * POPULATION))
    return chart.along(map(mpq, ((best - walls.origin) / walls.units).tolist()))


def _rungs(rows: Sequence[Integers], determinants: dict[int, int]) -> tuple[Indices, Doubles]:
    """Each (set, larger set, side), lower sets first, and the side's cosine and 1/sine with it."""
    masks = np.array(sorted(determinants))
    logs = np.array([log(determinants[mask]) for mask in masks.tolist()])
    links, sines = [], []
    for side, row in enumerate(rows):
        above = np.flatnonzero(masks >> side & 1)
        below = np.searchsorted(masks, masks[above] ^ 1 << side)
        links.append(np.column_stack([below, above, np.full_like(above, side)]))
        sines.append(np.exp((logs[above] - logs[below] - log(sum(map(mul, row, row)))) / 2))
    order = np.argsort(np.vstack(links)[:, 0], kind="stable")
    sine = np.concatenate(sines)[order].clip(1e-100, 1)
    return np.vstack(links)[order], np.column_stack([np.sqrt(1 - sine**2), 1 / sine])


@kernel
def _largest_radius(sets: int, links: Indices, angles: Doubles, overshoots: Doubles) -> float:
    """The largest radius. A set without one has the square −1."""
    squares = np.full(sets, -1.0)
    squares[0] = top = radius = 0.0
    last = 0
    for i in range(len(links)):
        below, above, side = links[i, 0], links[i, 1], links[i, 2]
        if squares[below] < 0:
            continue
        if below != last:
            last, radius = below, squares[below] ** 0.5
        excess = overshoots[side] + angles[i, 0] * radius
        if excess > 0:
            squares[above] = max(squares[above], squares[below] + (excess * angles[i, 1]) ** 2)
            top = max(top, squares[above])
    return float(top**0.5)


def _rehearse() -> None:
    _largest_radius(1, np.zeros((0, 3), np.int64), np.zeros((0, 2)), np.zeros(0))


def _starts(walls: Walls, random: np.random.Generator, count: int) -> Iterator[Doubles]:
    """Soft-margin solutions under random weights on the sides, each at several distances."""
    sides = len(walls.steps)
    for _ in range(count):
        softness = np.exp(random.normal(-2.3, 0.75, sides) + random.uniform(-1.2, 1.2))
        columns = np.vstack([walls.normals.T, np.diag(softness), np.ones(sides)])
        multipliers = nnls(columns, np.eye(len(columns))[-1], maxiter=100 * sides)[0]
        for distance in (2, 15, 100, 700):
            yield distance * unit(multipliers @ walls.normals)


def _evolve(
    cost: Callable[[Doubles], float], mean: Doubles, random: np.random.Generator, generations: int
) -> Doubles:
    rank, best, best_cost = len(mean), mean, cost(mean)
    shape = np.eye(rank) * 0.3 * (hypot(*mean) + 1) / rank**0.5
    utilities = np.maximum(0, np.log((POPULATION / 2 + 1) / np.arange(1, POPULATION + 1)))
    utilities = utilities / utilities.sum() - 1 / POPULATION
    for _ in range(generations):
        draws = random.normal(size=(POPULATION, rank))
        costs = np.array([cost(z) for z in mean + draws @ shape.T])
        draws = draws[np.argsort(costs, kind="stable")]
        if costs.min() < best_cost:
            best, best_cost = mean + shape @ draws[0], costs.min()
        mean = mean + shape @ (utilities @ draws)
        shape = shape @ expm(0.45 / rank**0.5 * (draws.T * utilities) @ draws)
    return best
