"""What singular bases teach, so that residues need not prove the same dependence again and again.

One-hot data has hyperplanes that hold many lines, and every basis within one is singular. Repeated
values make small circuits, and every basis that contains one is singular. Both are learnt from a
few of the singular bases that residues find, so data that has none pays nothing.
"""

from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import inlined, merged
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.residues import Residues
from exactbound.volumes.filter.state import integers

# Bit 0 is set for every line. A subset that is given it is singular with any line added.
DEPENDENT = 1
MAX_HYPERPLANES = 62
KEPT_CIRCUITS, MAX_CIRCUIT = 63, 6
# Places in `Dependences.counts`: how many were learnt, and singular bases until the next attempt.
HYPERPLANES, HYPERPLANE_DELAY, CIRCUITS, CIRCUIT_DELAY = range(4)
SHORT_DELAY, LONG_DELAY = 3, 64


class Dependences(NamedTuple):
    masks: np.ndarray  # [line]: a bit for each hyperplane that holds it
    circuits: np.ndarray  # [slot, place]: the latest ones; a small one repeats its last line
    places: np.ndarray  # [line, place]: a bit for each slot that has the line in that place
    trial: np.ndarray  # scratch
    counts: np.ndarray


def fresh_dependences(lines: int, rank: int) -> Dependences:
    return Dependences(
        np.full(lines, DEPENDENT, np.int64),
        integers(KEPT_CIRCUITS, MAX_CIRCUIT),
        integers(lines, MAX_CIRCUIT),
        integers(rank),
        np.array([0, SHORT_DELAY, 0, LONG_DELAY], np.int64),
    )


@merged
def shared_mask(learnt: Dependences, lines: np.ndarray, size: int) -> int:
    """The hyperplanes that hold the first so many lines."""
    mask = ~DEPENDENT
    for place in range(size):
        mask &= learnt.masks[lines[place]]
    return mask


@inlined
def holds_circuit(learnt: Dependences, basis: np.ndarray) -> bool:
    slots = -1
    for place in range(MAX_CIRCUIT):
        filled = 0
        for member in range(basis.size):
            filled |= learnt.places[np.uint64(basis[member]), place]
        slots &= filled
    return slots != 0


@inlined
def learn_hyperplane(learnt: Dependences, known: Residues, line: int) -> int:
    """Now and then, note the hyperplane of the path just followed and a line. Returns the work."""
    masks, counts = learnt.masks, learnt.counts
    counts[HYPERPLANE_DELAY] -= 1
    if counts[HYPERPLANE_DELAY] > 0 or counts[HYPERPLANES] == MAX_HYPERPLANES:
        return 0
    bit, members = 2 << counts[HYPERPLANES], 0
    for other in range(masks.size):
        if residues.singular(known, line, other):
            masks[other] |= bit
            members += 1
    # Every line is a member if the path's span holds this one.
    if max(known.path.size + 3, masks.size // 4) <= members < masks.size:
        counts[HYPERPLANES] += 1
        counts[HYPERPLANE_DELAY] = SHORT_DELAY
    else:
        counts[HYPERPLANE_DELAY] = 2 * masks.size
        for other in range(masks.size):
            masks[other] &= ~bit
    return int(masks.size * residues.row_work(known))


@inlined
def learn_circuit(learnt: Dependences, known: Residues, basis: np.ndarray) -> int:
    """Now and then, strip a singular basis of each line that it can spare. Returns the work."""
    trial, counts, size = learnt.trial, learnt.counts, basis.size
    counts[CIRCUIT_DELAY] -= 1
    if counts[CIRCUIT_DELAY] > 0:
        return 0
    for place in range(size):
        trial[place] = basis[place]
    for place in range(size - 1, -1, -1):
        trial[place], trial[size - 1] = trial[size - 1], trial[place]
        if size > 2 and residues.dependent(known, trial, size - 1):
            size -= 1
    # A circuit that lacks just one line of a basis is in too few of them to repay the search.
    useful = size <= min(MAX_CIRCUIT, basis.size - 2)
    counts[CIRCUIT_DELAY] = SHORT_DELAY if useful else LONG_DELAY
    if useful:
        slot = counts[CIRCUITS] % KEPT_CIRCUITS
        counts[CIRCUITS] += 1
        for place in range(MAX_CIRCUIT):
            learnt.places[learnt.circuits[slot, place], place] &= ~(1 << slot)
            line = learnt.circuits[slot, place] = trial[min(place, size - 1)]
            learnt.places[line, place] |= 1 << slot
    return int(basis.size * basis.size * residues.row_work(known))
