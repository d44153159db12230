"""An upper bound on R·vol(B̂) over every order of one basis, and the order that seems best.

With v the volume of a flat's unit vectors and Y = Rv, the ladder's step reads

    Y'² = Y² + 2zcY + z²,  where z = u₀v + qY and c² = 1 − v'²/v².

No small volume divides here, so absolute errors in the Gram minors are all that matter.
"""

from typing import NamedTuple

import numpy as np

from exactbound.support.compiled import inlined


class Heights(NamedTuple):
    units: np.ndarray  # [line, column], in an orthonormal frame
    overshoots: np.ndarray  # each u₀/√K, rounded up
    growth: float  # q, rounded up
    below_top: float  # Y² ≤ this·Σu₀² on any m − 1 lines; infinite if that is not known
    error: float  # of any squared volume
    blocks: np.ndarray  # Schur complements, one a depth
    stack: np.ndarray  # [depth]: the last member of the set
    grams: np.ndarray  # [set]: v²
    heights: np.ndarray  # [set]: Y
    lasts: np.ndarray  # [set]: the last member in its best order


def fresh_heights(units: np.ndarray, overshoots: np.ndarray, growth: float) -> Heights:
    rank = units.shape[1] if overshoots.size else 0
    return Heights(
        units,
        overshoots,
        growth,
        (1 + 1 / (rank - 2)) ** (rank - 2) if rank > 2 and not growth else np.inf,
        2 * rank**2 * (rank + 7) * 2.0**-53,
        np.empty((rank + 1, rank, rank)),
        np.empty(rank + 1, np.int64),
        np.empty(1 << rank),
        np.empty(1 << rank),
        np.empty(1 << rank, np.int64),
    )


@inlined
def _find_grams(space: Heights, basis: np.ndarray, omitted: int) -> bool:
    """The principal minors that omit at most so many lines, by shared Cholesky steps."""
    blocks, stack, rank = space.blocks, space.stack, basis.size
    for i in range(rank):
        for j in range(i, rank):
            total = 0.0
            for column in range(rank):
                total += space.units[basis[i], column] * space.units[basis[j], column]
            blocks[0, i, j] = total
    space.grams[0], stack[0] = 1.0, -1
    depth, members = 0, 0
    while depth >= 0:
        stack[depth] += 1
        new = stack[depth]
        if new == rank or new - depth > omitted:
            depth -= 1
            members -= 1 << stack[max(depth, 0)]
            continue
        pivot = blocks[depth, new, new]
        if not pivot > 0:
            return False
        space.grams[members + (1 << new)] = space.grams[members] * pivot
        for i in range(new + 1, rank):
            ratio = blocks[depth, new, i] / pivot
            for j in range(i, rank):
                blocks[depth + 1, i, j] = blocks[depth, i, j] - ratio * blocks[depth, new, j]
        members += 1 << new
        depth += 1
        stack[depth] = new
    return True


@inlined
def _by_last_step(space: Heights, basis: np.ndarray) -> float:
    """Y' ≤ Y + u₀v, with the closed form for Y. Where many bases tie, this discards most."""
    highest, whole = 0.0, (1 << basis.size) - 1
    for last in range(basis.size):
        squares = 0.0
        for other in range(basis.size):
            overshoot = space.overshoots[basis[other]]
            squares += 0.0 if other == last else overshoot * overshoot
        volume = np.sqrt(space.grams[whole - (1 << last)] + space.error)
        height = np.sqrt(space.below_top * squares) + space.overshoots[basis[last]] * volume
        highest = max(highest, height)
    return highest


@inlined
def _by_every_order(space: Heights, basis: np.ndarray) -> float:
    rank, heights = basis.size, space.heights
    for members in range(1 << rank):
        heights[members] = 0.0
    for members in range((1 << rank) - 1):
        height = heights[members] = np.sqrt(heights[members])
        square = min(space.grams[members] + space.error, 1.0)
        volume, inverse = np.sqrt(square), 1 / square
        for new in range(rank):
            grown = members | 1 << new
            if grown != members:
                sine = max(space.grams[grown] - space.error, 0.0) * inverse
                z = space.overshoots[basis[new]] * volume + space.growth * height
                reached = height * (height + 2 * z * np.sqrt(1 + 2.0**-50 - sine)) + z * z
                if not reached <= heights[grown]:
                    heights[grown], space.lasts[grown] = reached, new
    members = (1 << rank) - 1
    for place in range(rank - 1, -1, -1):
        space.stack[place] = basis[space.lasts[members]]
        members -= 1 << space.lasts[members]
    for place in range(rank):
        basis[place] = space.stack[place]
    return float(np.sqrt(heights[-1]))


@inlined
def bound_height(space: Heights, basis: np.ndarray, thorough: bool) -> float:
    """Bound R·vol(B̂)/√K, of which the closed form says 1. If `thorough`, also order the basis."""
    if not _find_grams(space, basis, basis.size if thorough else 1):
        return 1.0
    height = _by_every_order(space, basis) if thorough else _by_last_step(space, basis)
    height *= 1 + 2.0**-40
    return height if height < 1 else 1.0
