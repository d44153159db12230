"""The seeded orders, compiled, many visits at a time."""

import numpy as np
from numpy.typing import NDArray

from exactbound.runs import orders
from exactbound.support.compiled import kernel, part

draw = part(orders.draw)
_shuffled = kernel(orders.shuffled)


@kernel
def shuffled_passes(seed: int, first: int, count: int, size: int) -> NDArray[np.int64]:
    """`count` passes of the shuffled order, from pass `first`, one after another."""
    visits = np.empty(count * size, np.int64)
    for number in range(count):
        for place, unit in enumerate(_shuffled(seed, first + number, size)):
            visits[number * size + place] = unit
    return visits


@kernel
def draws(seed: int, first: int, count: int, size: int) -> NDArray[np.int64]:
    """`count` draws of the random order, from draw `first`."""
    drawn = np.empty(count, np.int64)
    for place in range(count):
        drawn[place] = draw(seed, first + place, size)
    return drawn
