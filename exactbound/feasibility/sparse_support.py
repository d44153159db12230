"""A floating-point guess at the weights of the nearest point of a large sparse polyhedron.

The weights minimise |Σu·row|²/2 − u·b over u ≥ 0. Beck and Teboulle's accelerated projected
gradient, with O'Donoghue and Candès's restarts, takes two passes over the nonzeros a step.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from exactbound.feasibility.floats import Rounded
from exactbound.matrix.doubles import Doubles

MAX_STEPS, SEPARATING_STEPS = 20_000, 1_000
ACCURACY = 1e-9


def propose_weights(rounded: Rounded) -> tuple[Doubles, Doubles]:
    """A weight for each row, and their combination of the rows."""
    weights = np.zeros(len(rounded.b))
    for weights, shortfalls in islice(_iterates(rounded), MAX_STEPS):
        errors = np.where(weights > 0, abs(shortfalls), shortfalls)
        if (errors <= ACCURACY * rounded.b).all():
            break
    return weights, rounded.compressed.combination(weights)


def propose_direction(rounded: Rounded) -> Doubles | None:
    """An x that seems to have every row·x > 0, if the first steps find one."""
    for weights, shortfalls in islice(_iterates(rounded), SEPARATING_STEPS):
        if (shortfalls < rounded.b / 2).all():
            return rounded.compressed.combination(weights)
    return None


def _iterates(rounded: Rounded) -> Iterator[tuple[Doubles, Doubles]]:
    """Weights, with b − row·x at their combination x, until half of the work left is spent."""
    A, b, work = rounded.compressed, rounded.b, rounded.work.share(1 / 2)
    # By Gershgorin's theorem, no step of these sizes overshoots.
    magnitudes = A._replace(values=abs(A.values))
    rates = 1 / magnitudes.times(magnitudes.combination(np.ones(len(b)))).clip(min=1)
    weights = ahead = np.zeros(len(b))
    run = 0
    while work.pays(5e-5 + len(A.values) * 1e-8):
        shortfalls = b - A.times(A.combination(ahead))
        yield ahead, shortfalls
        last, weights = weights, np.maximum(ahead + rates * shortfalls, 0)
        run = run + 1 if (weights - ahead) @ (weights - last) > 0 else 0
        ahead = weights + run / (run + 3) * (weights - last)
