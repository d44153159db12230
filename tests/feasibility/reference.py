"""Slow, literal answers in Python's own fractions."""

from fractions import Fraction
from itertools import combinations

import sympy

from exactbound import System


def fraction(value):
    return Fraction(int(value.numerator), int(value.denominator))


def inner(u, v):
    return sum(fraction(x) * fraction(y) for x, y in zip(u, v, strict=True))


def random_system(random, rows=6, dimension=3):
    k, n = random.randint(1, rows), random.randint(1, dimension)
    kinds = random.choice([[">"], [">="], [">", ">="], [">", ">", ">=", "="]])
    sides = random.choice([[0], [0, 0, 1, -1, "1/2"]])
    A = [[random.choice([0, 1, -1, 2, -2, "1/3"]) for _ in range(n)] for _ in range(k)]
    return System(A, random.choices(sides, k=k), relations=random.choices(kinds, k=k))


def eliminate(system, places=None):
    """Fourier and Motzkin's verdict on those rows."""
    rows = set()
    for i in range(len(system)) if places is None else places:
        row = tuple(map(fraction, (*system.A[i], system.b[i])))
        rows.add((row, system.relations[i] == ">"))
        if system.relations[i] == "=":
            rows.add((tuple(-entry for entry in row), False))
    for j in range(system.dimension):
        rows = {each for each in rows if not each[0][j]} | {
            (tuple(p / up[j] - q / down[j] for p, q in zip(up, down)), first or second)
            for up, first in rows
            for down, second in rows
            if up[j] > 0 > down[j]
        }
    return all(row[-1] < 0 or (row[-1] == 0 and not strict) for row, strict in rows)


def assert_proved(system, verdict):
    rows = list(zip(system.A, map(fraction, system.b), system.relations))
    if verdict.feasible:
        for a, b, relation in rows:
            value = inner(a, verdict.point)
            assert {">": value > b, ">=": value >= b, "=": value == b}[relation]
        return
    used = [(y, *row) for y, row in zip(verdict.multipliers, rows, strict=True) if y]
    weights, A, b, relations = zip(*used)
    assert all(y > 0 or relation == "=" for y, relation in zip(weights, relations))
    assert not any(inner(weights, column) for column in zip(*A))
    assert inner(weights, b) > 0 or (inner(weights, b) == 0 and ">" in relations)


def least_norm_squared(rows, b):
    """Try every independent set of tight rows. None if no point has rows·x ≥ b."""
    A, b, found = sympy.Matrix(rows), sympy.Matrix(b), []
    if max(b) <= 0:
        return 0
    for size in range(1, A.cols + 1):
        for places in map(list, combinations(range(A.rows), size)):
            B = A[places, :]
            if (B * B.T).det():
                x = B.T * (B * B.T).LUsolve(b[places, :])
                found += [x.dot(x)] * bool(min(A * x - b) >= 0)
    return Fraction(str(min(found))) if found else None


def separable_rows(random, count, dimension, size=9):
    w = [random.randint(1, 9) * random.choice((1, -1)) for _ in range(dimension)]
    rows = []
    while len(rows) < count:
        row = [random.randint(-size, size) for _ in w]
        if score := sum(x * y for x, y in zip(row, w)):
            rows.append(row if score > 0 else [-entry for entry in row])
    return rows
