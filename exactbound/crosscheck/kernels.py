"""The compiled loops of the perceptron check. Rows are in compressed sparse form."""

import numpy as np
from numpy.typing import NDArray

from exactbound.support.compiled import kernel

Reals = NDArray[np.floating]
Places = NDArray[np.int64]
Flags = NDArray[np.bool_]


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
    rows: tuple[Places, Places, Reals],
    order: Places,
    signs: Reals,
    steps: Reals,
    w: Reals,
    intercept: float,
    decay: float,
) -> tuple[Reals, float, float]:
    """One epoch with scikit-learn's roundings: the margins in turn, the loss, the intercept.

    `w` and the data share a type, in which products are taken. Sums are in double precision, and
    the dot product and the step are rounded to that type by passing through `narrow`.
    """
    starts, columns, values = rows
    margins, narrow, loss = np.empty(len(order)), np.empty(1, w.dtype), 0.0
    for place, i in enumerate(order):
        total = 0.0
        for k in range(starts[i], starts[i + 1]):
            total += w[columns[k]] * values[k]
        narrow[0] = total
        margins[place] = (np.float64(narrow[0]) + intercept) * signs[i]
        if margins[place] <= 0:
            loss -= margins[place]
            narrow[0] = signs[i] * steps[i]
            for k in range(starts[i], starts[i + 1]):
                w[columns[k]] += np.float64(values[k]) * narrow[0]
            intercept += signs[i] * steps[i] * decay
    return margins, loss, intercept


@kernel
def sure_decisions(
    rows: tuple[Places, Places, Reals],
    order: Places,
    signs: Reals,
    steps: Reals,
    shadow: tuple[Reals, Reals],
    decay: float,
    updates: Flags,
    compare: bool,
    first: int,
    settled: bool,
) -> int:
    """Fill in `updates` from place `first`, and return the first place that needs exact work.

    That is where the sign of the exact margin is in doubt or, with `compare`, is not the one that
    `updates` holds. With `settled`, the decision at `first` is taken from `updates`.

    The shadow's w follows the exact weights, intercept last, in double precision. Let u = 2⁻⁵³.
    Data, steps and decay are within a relative u of exact, and far from overflow and underflow.
    So adding a term t errs by at most 4u|t| + u|w|, and w by at most 4u times `mass`, the sum of
    |t| + |w| so far. A margin of m terms then errs by at most Σ|x|(4u·mass + (m + 2)u|w|), to
    first order; `doubt` is at least twice that, which covers higher orders and its own rounding.
    """
    starts, columns, values = rows
    w, mass = shadow
    for place in range(first, len(order)):
        i = order[place]
        if not (settled and place == first):
            terms = starts[i + 1] - starts[i] + 1
            score, doubt = w[-1], mass[-1] + terms * abs(w[-1])
            for k in range(starts[i], starts[i + 1]):
                j = columns[k]
                score += w[j] * values[k]
                doubt += abs(values[k]) * (mass[j] + terms * abs(w[j]))
            update = score * signs[i] <= 0
            if not abs(score) > doubt * 2.0**-50 or (compare and update != updates[place]):
                return place
            updates[place] = update
        if updates[place]:
            step = signs[i] * steps[i]
            for k in range(starts[i], starts[i + 1]):
                j = columns[k]
                w[j] += step * values[k]
                mass[j] += abs(step * values[k]) + abs(w[j])
            w[-1] += step * decay
            mass[-1] += abs(step * decay) + abs(w[-1])
    return len(order)
