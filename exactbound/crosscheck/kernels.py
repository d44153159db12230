"""The compiled loops of the perceptron check."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.estimators.training import BinaryTask, CompressedPoints, Places, Reals
from exactbound.support.compiled import kernel

Flags = NDArray[np.bool_]


class Loop(NamedTuple):
    """What stays fixed in a fit. Row i is violated when signs[i]·(w·x + b) ≤ threshold."""

    points: CompressedPoints
    signs: Places
    steps: Reals
    decay: float
    threshold: float

    @classmethod
    def of(cls, task: BinaryTask, points: CompressedPoints, steps: Reals) -> "Loop":
        training = task.training
        return cls(points, task.signs, steps, float(training.decay), float(training.threshold))


class Shadow(NamedTuple):
    """Doubles that follow the exact weights, intercept last, and the means to bound their error.

    `loss` holds the epoch's loss so far and a bound on its error. `whole` tells that the data,
    the steps, the decay and the starting weights are all integers.
    """

    w: Reals
    mass: Reals
    loss: Reals
    whole: bool


@kernel
def permutation(count: int, seed: int) -> Places:
    """scikit-learn's shuffle: Fisher and Yates's, drawing from a 32-bit xorshift generator."""
    order = np.arange(count)
    state = max(seed, 1)
    for i in range(count - 1):
        state ^= (state << 13) & 0xFFFFFFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        j = i + (state & 0x7FFFFFFF) % (count - i)
        order[i], order[j] = order[j], order[i]
    return order


@kernel
def library_epoch(
    loop: Loop, order: Places, w: Reals, intercept: float
) -> tuple[Reals, float, float]:
    """One epoch with scikit-learn's roundings: the margins in turn, the loss, the intercept.

    `w` and the data share a type, in which products are taken. Sums are in double precision, and
    the dot product and the step are rounded to that type by passing through `narrow`.
    """
    (starts, columns, values), signs, steps, decay, threshold = loop
    margins, narrow, loss = np.empty(len(order)), np.empty(1, w.dtype), 0.0
    for place, i in enumerate(order):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += w[columns[k]] * values[k]
        narrow[0] = total
        margins[place] = (np.float64(narrow[0]) + intercept) * signs[i]
        if margins[place] <= threshold:
            loss += threshold - margins[place]
            narrow[0] = signs[i] * steps[i]
            for k in range(starts[i], starts[i + 1]):
                w[columns[k]] += np.float64(values[k]) * narrow[0]
            intercept += signs[i] * steps[i] * decay
    return margins, loss, intercept


@kernel
def sure_decisions(
    loop: Loop,
    order: Places,
    shadow: Shadow,
    updates: Flags,
    compare: bool,
    first: int,
    settled: bool,
) -> int:
    """Fill in `updates` from place `first`, and return the first place that needs exact work.

    That is where the exact decision is in doubt or, with `compare`, is not the one that `updates`
    holds. With `settled`, the decision at `first` is taken from `updates`.

    Let u = 2⁻⁵³. Data, decay and starting weights are within a relative u of exact, steps within
    5u, and all are far from overflow and underflow. So adding a term t errs by at most
    7u|t| + u|w|, and w by at most 7u times `mass`: its first size, plus the sum of |t| + |w| so
    far. A shortfall of m terms then errs by at most Σ|x|(7u·mass + (m + 2)u|w|), to first order,
    where the threshold counts as a term. As mass ≥ |w|, `error` is at least twice that, which
    covers higher orders and its own rounding. The loss moves no more than its terms do.

    Integers stay exact while `size`, which is above every partial sum, is below 2⁵².
    """
    (starts, columns, values), signs, steps, decay, threshold = loop
    w, mass, loss, whole = shadow
    for place in range(first, len(order)):
        i = order[place]
        terms = float(starts[i + 1] - starts[i]) + 2
        score = w[-1]
        size = mass[-1] + terms * (abs(w[-1]) + threshold)
        for k in range(starts[i], starts[i + 1]):
            j = columns[k]
            score += w[j] * values[k]
            size += abs(values[k]) * (mass[j] + terms * abs(w[j]))
        shortfall = threshold - score * signs[i]
        error = 0.0 if whole and size < 2.0**52 else size * 2.0**-49
        if not (settled and place == first):
            sure = error == 0 or abs(shortfall) > error
            if not sure or (compare and (shortfall >= 0) != updates[place]):
                return place
            updates[place] = shortfall >= 0
        if updates[place]:
            loss[0] += shortfall
            loss[1] += error + abs(loss[0]) * 2.0**-52
            step = signs[i] * steps[i]
            for k in range(starts[i], starts[i + 1]):
                j = columns[k]
                w[j] += step * values[k]
                mass[j] += abs(step * values[k]) + abs(w[j])
            w[-1] += step * decay
            mass[-1] += abs(step * decay) + abs(w[-1])
    return len(order)
