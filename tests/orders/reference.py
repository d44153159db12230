"""Runs in each order, written out literally, and small systems that are hard on the theorem."""

from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from exactbound import System


def dot(u, v):
    return sum(p * q for p, q in zip(u, v))


def plus(x, size, a):
    return tuple(p + size * q for p, q in zip(x, a))


def distance_squared(x, z):
    return sum((p - q) ** 2 for p, q in zip(x, z))


class Case(NamedTuple):
    A: list
    b: list
    relations: list
    start: tuple
    U: Fraction
    relaxation: Fraction | None  # None for constant steps

    @property
    def system(self):
        return System(self.A, self.b, relations=self.relations, start=self.start)

    @property
    def options(self):
        if self.relaxation is None:
            return {"step": "constant", "step_bound": self.U}
        return {"relaxation": self.relaxation}

    @property
    def rows(self):
        return [i for i, a in enumerate(self.A) if any(a)]

    def violated_side(self, i, x):
        """The direction of a step on row i, and its violation; or None."""
        v = self.b[i] - dot(self.A[i], x)
        if v > 0 or (v == 0 and self.relations[i] == ">"):
            return self.A[i], v
        if v < 0 and self.relations[i] == "=":
            return [-entry for entry in self.A[i]], -v
        return None

    def visit(self, i, x):
        if (side := self.violated_side(i, x)) is None:
            return x
        a, v = side
        return plus(x, self.U if self.relaxation is None else self.relaxation * v / dot(a, a), a)

    def passes(self, x):
        """For each order of a pass, that order and its iterates, x first."""
        for order in permutations(self.rows):
            path = [x]
            for i in order:
                path.append(self.visit(i, path[-1]))
            yield order, path

    def violated_rows(self, x):
        return [i for i in self.rows if self.violated_side(i, x)]

    def farthest_rows(self, x):
        squares = {
            i: self.violated_side(i, x)[1] ** 2 / dot(self.A[i], self.A[i])
            for i in self.violated_rows(x)
        }
        return [i for i, square in squares.items() if square == max(squares.values())]

    def paths(self, order, x):
        """Every way from x to the next time at which the theorem looks at the run."""
        if order == "epochs":
            return [path for _, path in self.passes(x)]
        rows = self.farthest_rows(x) if order == "most-violated" else self.violated_rows(x)
        return [[x, self.visit(i, x)] for i in rows]

    def largest_norm_squared(self, order, states):
        """Over every run, until there is no new state or so many are expanded, farthest first."""
        waiting, seen, largest = [self.start], {self.start}, dot(self.start, self.start)
        for _ in range(states):
            if not waiting:
                break
            waiting.sort(key=lambda x: dot(x, x))
            for path in self.paths(order, waiting.pop()):
                largest = max(largest, *(dot(x, x) for x in path))
                if path[-1] not in seen:
                    seen.add(path[-1])
                    waiting.append(path[-1])
        return largest


def hostile_case(random, projecting):
    """Up to four rows in conflict, often with a repeat, an equality, low rank or an outer row."""
    n = random.randint(1, 3)

    def row():
        scale = random.choice((1, 1, 4, Fraction(1, 3)))
        entries = [scale * Fraction(random.randint(-3, 3)) for _ in range(n)]
        return entries if any(entries) else row()

    A = [row() for _ in range(random.randint(1, 2))]
    weights = [random.choice((1, 2, Fraction(1, 5))) for _ in A]
    A.append([-dot(weights, column) for column in zip(*A)])
    A.append(random.choice([A[0], row(), row(), [Fraction(0)] * n]))
    shifted = projecting or random.random() < 0.5
    b = [Fraction(random.randint(1, 6) * shifted) for _ in A]
    b[-1] = random.choice((b[0], -b[-1]))
    relations = random.choices((">", ">=", "="), (4, 2, 2), k=len(A))
    if random.random() < 0.2:
        relations = ["="] * len(A)
    start = tuple(Fraction(random.randint(-20, 20) * random.choice((0, 1))) for _ in range(n))
    relaxation = Fraction(random.choice((1, 1, "1/3", "7/4"))) if projecting else None
    return Case(A, b, relations, start, Fraction(random.choice((1, 1, "1/2", 3))), relaxation)
