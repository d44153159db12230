"""Random problems of every kind, and slow, literal answers to hold the methods against."""

import random
from itertools import combinations

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.exact.linear import dot, norm_squared
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.system import System

OPTIONS = [{}, {"step": "constant"}, {"step_bound": "1/200"}, {"relaxation": 1}]


def problem_of(A, b=None, relations=None, seconds=60, **options):
    system = System(A, b, relations=relations)
    return Problem(system, StepModel.of(system, **options), Budget(seconds))


def random_rows(rng, count, dimension, size=4):
    rows = ([rng.randint(-size, size) for _ in range(dimension)] for _ in range(10 * count))
    return [row for row in rows if any(row)][:count]


def random_problem(seed, rank, seconds=2):
    """Perhaps with right sides, a start, equalities, a scaled row or a spare dimension."""
    rng = random.Random(seed)
    A = random_rows(rng, rng.randint(rank, 2 * rank + 1), rank, rng.choice([1, 4]))
    if rng.random() < 0.3:
        A = [[*row, row[0] - 2 * row[-1]] for row in A]
    scale = rng.choice([1, 1, mpq(1, 1000), 30])
    A[-1] = [scale * entry for entry in A[-1]]
    b = rng.choice([None, [rng.randint(-4, 4) for _ in A]])
    start = rng.choice([None, [rng.randint(-9, 9) for _ in A[0]]])
    relations = rng.choices([">", ">=", "="], [6, 1, 1], k=len(A))
    return problem_of(A, b, relations, seconds, start=start, **rng.choice(OPTIONS))


def random_run(problem, seed, steps=150):
    """The iterates of a legal run that prefers the least violated side, which takes it far."""
    rng, model, x = random.Random(seed), problem.model, problem.model.start
    for _ in range(steps):
        yield x
        violated = [side for side in problem.system.sides if side.violated(x)]
        if not violated:
            return
        violated.sort(key=lambda side: side.slack(x) ** 2 / side.norm_squared)
        side = violated[0] if rng.random() < 0.8 else rng.choice(violated)
        share = rng.choice([1, 1, mpq(rng.randint(0, 8), 8)]) if model.kind == "bounded" else 1
        x = model.step(side, x, share * model.full_size(side, x))


def covers(bound, x):
    inside = all(low <= entry <= high for entry, (low, high) in zip(x, bound.ranges, strict=True))
    return inside and norm_squared(x) <= bound.norm_squared


def determinant(matrix):
    if not matrix:
        return 1
    minors = ([row[:j] + row[j + 1 :] for row in matrix[1:]] for j in range(len(matrix)))
    return sum((-1) ** j * matrix[0][j] * determinant(minor) for j, minor in enumerate(minors))


def vertices_by_cramer(facets):
    """Every point where as many facets meet as there are dimensions, if it is inside the rest."""
    rank, points = len(facets[0]) - 1, set()
    for rows in combinations(facets, rank):
        minors = ([row[:j] + row[j + 1 :] for row in rows] for j in range(rank + 1))
        *y, w = ((-1) ** j * determinant(minor) for j, minor in enumerate(minors))
        if w and all(dot(facet, [*y, w]) * w >= 0 for facet in facets):
            points.add(tuple(mpq(entry, w) for entry in y))
    return points
