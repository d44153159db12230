"""Seeded random instances, and literal references that share no code with the searches."""

import random

from gmpy2 import mpq

from exactbound import StepModel, System

XOR = [[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]]
MODELS = [
    {"step": "bounded"},
    {"step": "bounded", "step_bound": "2/3"},
    {"step": "constant"},
    {"step": "constant", "step_bound": "1/2"},
    {"relaxation": 1},
    {"relaxation": "1/2"},
    {"relaxation": "7/4"},
]


def random_system(seed, dimensions=(1, 2, 3), size=3):
    """Rows of every relation, some with fractions, with or without right sides and a start."""
    rng = random.Random(seed)
    n = rng.choice(dimensions)
    A = [
        [mpq(rng.randint(-size, size), scale) for _ in range(n)]
        for scale in rng.choices([1, 1, 1, 2], k=rng.randint(n, n + 3))
    ]
    b = [mpq(rng.randint(-4, 6), 2) for _ in A] if seed % 3 else None
    start = [mpq(rng.randint(-6, 6), 3) for _ in range(n)] if seed % 2 else None
    return System(A, b, relations=rng.choices([">", ">", ">=", "="], k=len(A)), start=start)


def random_case(seed, **options):
    system = random_system(seed, **options)
    return system, StepModel.of(system, **MODELS[seed % len(MODELS)])


def is_violated(side, x):
    product = sum(entry * value for entry, value in zip(side.a, x))
    return product <= side.b if side.strict else product < side.b


def follow(system, model, steps):
    """The end of a run given as single (side, size) steps, or None if one is illegal."""
    x = model.start
    for index, size in steps:
        side = system.sides[index]
        gap = side.b - sum(entry * value for entry, value in zip(side.a, x))
        sized = {
            "bounded": 0 <= size <= model.step_bound,
            "constant": size == model.step_bound,
            "projection": size * sum(entry**2 for entry in side.a) == model.relaxation * gap,
        }
        if not (is_violated(side, x) and sized[model.kind]):
            return None
        x = tuple(value + size * entry for entry, value in zip(side.a, x))
    return x


def reachable(system, model, horizon=10**9):
    """Every point that constant steps reach."""
    seen = level = {model.start}
    while level and horizon:
        level = {
            tuple(value + model.step_bound * entry for entry, value in zip(side.a, x))
            for x in level
            for side in system.sides
            if is_violated(side, x)
        } - seen
        seen.update(level)
        horizon -= 1
    return seen
