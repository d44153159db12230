"""A literal loop in Fractions that remembers every state, and random instances to try it on."""

from fractions import Fraction
from itertools import count
from typing import NamedTuple

from exactbound import System
from exactbound.runs.orders import draw, shuffled


class Literal(NamedTuple):
    iterates: list
    satisfied: list
    cycle: tuple | None


def fraction(value):
    return Fraction(int(value.numerator), int(value.denominator))


def dot(u, v):
    return sum(p * q for p, q in zip(u, v))


def literal_run(system, steps, order="cyclic", seed=0, relaxation=None, batch=1, sizes=None):
    A = [list(map(fraction, row)) for row in system.A]
    b, x = list(map(fraction, system.b)), tuple(map(fraction, system.start))
    live = [i for i, row in enumerate(A) if any(row)]
    sides = [(i, s) for i in live for s in ((1, -1) if system.relations[i] == "=" else (1,))]

    def gap(i):
        return b[i] - dot(A[i], x)

    def holds(i):
        return {">": gap(i) < 0, ">=": gap(i) <= 0, "=": gap(i) == 0}[system.relations[i]]

    def size(i):
        if relaxation:
            return relaxation * gap(i) / dot(A[i], A[i])
        eta = sizes[t % len(sizes)] if sizes else fraction(system.step_bound)
        return -eta if gap(i) < 0 else eta

    passes = (shuffled(seed, number, len(A)) for number in count())
    blocks = (rows[i : i + batch] for rows in passes for i in range(0, len(A), batch))
    iterates, satisfied, seen, cycle, place, draws = [], [], {}, None, min(live, default=0), 0
    for t in range(steps + 1):
        iterates.append(x)
        satisfied.append(sum(map(holds, range(len(A)))))
        first = seen.setdefault((x, place, t % len(sizes or [0])), t)
        if first < t and not cycle and order not in ("random", "shuffled"):
            cycle = (first, t - first)
        violated = [i for i in live if not holds(i)]
        if not violated:
            break
        if order == "most-violated":
            row = max(violated, key=lambda i: gap(i) ** 2 / dot(A[i], A[i]))
        else:
            row = next((i for i in violated if i >= place), violated[0])
        while order == "random":
            (row, sign), draws = sides[draw(seed, draws, len(sides))], draws + 1
            if row in violated and sign * gap(row) >= 0:
                break
        block = range(len(A))[row - row % batch :][:batch]
        if order == "shuffled":
            block = next(block for block in blocks if set(block) & set(violated))
        etas = {i: size(i) / len(block) for i in block if i in violated}
        x = tuple(
            entry + sum(eta * A[i][c] for i, eta in etas.items()) for c, entry in enumerate(x)
        )
        if order == "cyclic":
            place = next((i for i in live if i >= block.stop), live[0])
    return Literal(iterates, satisfied, cycle)


def literal_argmax_run(points, labels, classes, visits, first_wins_ties):
    """The multiclass perceptron as textbooks write it: the weights after each update."""
    weights, iterates = [[0] * len(points[0]) for _ in range(classes)], []
    for i in visits:
        scores = [dot(w, points[i]) for w in weights]
        rivals = [c for c in range(classes) if first_wins_ties or c != labels[i]]
        top = max(rivals, key=scores.__getitem__)
        if top != labels[i] and scores[top] >= scores[labels[i]]:
            weights[labels[i]] = [w + x for w, x in zip(weights[labels[i]], points[i])]
            weights[top] = [w - x for w, x in zip(weights[top], points[i])]
            iterates.append(tuple(w for block in weights for w in block))
    return iterates


def random_system(source, scale=1):
    """Small entries, so that ties, zero rows and cycles are common; `scale` makes them long."""
    count, dimension = source.randint(1, 7), source.randint(1, 3)

    def entry(noise=0):
        small = Fraction(source.randint(-3, 3), source.choice([1, 1, 1, 2, 3]))
        return small * scale + source.randint(-noise, noise)

    noise = source.choice([0, 1]) if scale > 1 else 0
    return System(
        [[entry(noise) for _ in range(dimension)] for _ in range(count)],
        [entry() * scale * source.choice([0, 0, 1, 9]) for _ in range(count)],
        relations=source.choices([">", ">", ">", ">=", "="], k=count),
        start=[entry() * source.choice([0, 1]) for _ in range(dimension)],
        step_bound=source.choice([1, 1, 1, Fraction(1, 2), Fraction(2, 3), 0]),
    )
