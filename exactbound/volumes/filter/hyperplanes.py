"""Hyperplanes that hold many lines, as a category of one-hot data does.

Every basis within one is singular. They are learnt from the singular bases that residues find,
so the larger come first, and data that has none pays nothing.
"""

from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import part
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.residues import Residues

# Bit 0 is set for every line. A subset that is given it is singular with any line added.
DEPENDENT = 1
MAX_HYPERPLANES = 62
# Places in `Hyperplanes.counts`: how many are known, and singular bases until the next attempt.
KNOWN, DELAY = range(2)
SHORT_DELAY = 4


class Hyperplanes(NamedTuple):
    masks: np.ndarray  # [line]: a bit for each hyperplane that holds it
    counts: np.ndarray


def fresh_hyperplanes(lines: int) -> Hyperplanes:
    return Hyperplanes(np.full(lines, DEPENDENT, np.int64), np.array([0, SHORT_DELAY], np.int64))


@part
def shared_mask(hyperplanes: Hyperplanes, lines: np.ndarray, size: int) -> int:
    """The hyperplanes that hold the first so many lines."""
    mask = ~DEPENDENT
    for place in range(size):
        mask &= hyperplanes.masks[lines[place]]
    return mask


@part
def learn(hyperplanes: Hyperplanes, known: Residues, line: int) -> int:
    """Now and then, note the hyperplane of the path just followed and a line. Returns the work."""
    masks, counts = hyperplanes.masks, hyperplanes.counts
    counts[DELAY] -= 1
    if counts[DELAY] > 0 or counts[KNOWN] == MAX_HYPERPLANES:
        return 0
    bit, members = 2 << counts[KNOWN], 0
    for other in range(masks.size):
        if residues.singular(known, line, other):
            masks[other] |= bit
            members += 1
    # Every line is a member if the path's span holds this one.
    if known.path.size + 3 <= members < masks.size:
        counts[KNOWN], counts[DELAY] = counts[KNOWN] + 1, SHORT_DELAY
    else:
        counts[DELAY] = 8 * masks.size
        for other in range(masks.size):
            masks[other] &= ~bit
    return int(masks.size * residues.row_work(known))
