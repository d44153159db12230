"""A floating-point guess at the weights of the nearest point of a large sparse polyhedron.

The weights minimise |Σu·row|²/2 − u·b over u ≥ 0. Beck and Teboulle's accelerated projected
gradient, with O'Donoghue and Candès's restarts, takes two passes over the nonzeros a step.
"""

import numpy as np

from exactbound.feasibility.floats import Rounded
from exactbound.matrix.doubles import Doubles

MAX_STEPS = 20_000
ACCURACY = 1e-9


@np.errstate(all="ignore")
def propose_weights(rounded: Rounded) -> tuple[Doubles, Doubles]:
    """A weight for each row, and their combination of the rows."""
    A, b, work = rounded.compressed, rounded.b, rounded.work.share(1 / 2)
    # By Gershgorin's theorem, no step of these sizes overshoots.
    magnitudes = A._replace(values=abs(A.values))
    rates = 1 / magnitudes.times(magnitudes.combination(np.ones(len(b))))
    weights = ahead = np.zeros(len(b))
    run = 0
    for _ in range(MAX_STEPS):
        if not work.pays(5e-5 + len(A.values) * 1e-8):
            break
        shortfalls = b - A.times(A.combination(ahead))
        last, weights = weights, np.maximum(ahead + rates * shortfalls, 0)
        if (abs(weights - ahead) <= ACCURACY * rates * b).all():
            break
        run = run + 1 if (weights - ahead) @ (weights - last) > 0 else 0
        ahead = weights + run / (run + 3) * (weights - last)
    return weights, A.combination(weights)
