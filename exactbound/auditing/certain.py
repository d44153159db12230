"""Many visits of an epoch at once, for as long as no rounding can change a decision.

Floats propose the decisions. One is kept if it holds throughout the enclosure, by the margin of
`ScreenedRows.margins`. The enclosure's new centre is then summed exactly, and its widths grow by
the allowances of `steps`.
"""

from collections import Counter
from collections.abc import Sequence
from math import lcm
from operator import add

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.enclosures import AxisBox, IterateSet
from exactbound.auditing.precision import TINY, approximate, upper
from exactbound.auditing.program import RowUpdate
from exactbound.auditing.rows import MARGIN
from exactbound.auditing.steps import Steps
from exactbound.exact.linear import moved
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles, Indices

MOST_VISITS = 1024  # so few sums of floats stay far within MARGIN of the largest
MOST_ENTRIES = 2**20
VISIT_SECONDS, ENTRY_SECONDS, CALL_SECONDS = 8e-6, 2e-8, 3e-4  # nominal


def most_at_once(steps: Steps) -> int:
    """How many visits `certain_visits` takes; 0 where it does not apply."""
    program, rows = steps.program, steps.rows
    plain = program.model.kind == "constant" and program.batch == 1 and not program.deviation
    if not (plain and program.logged == "epoch" and rows.sides_by_item is not None):
        return 0
    return min(MOST_VISITS, MOST_ENTRIES // (rows.sides_by_item.shape[1] * steps.dimension))


def certain_visits(
    steps: Steps, box: IterateSet, items: Sequence[int]
) -> tuple[IterateSet, int, list[RowUpdate]]:
    """The enclosure after the first few of these visits, how many they are, and their updates."""
    rows, size = steps.rows, steps.model.step_bound
    sides = np.asarray(rows.sides_by_item)[items]
    steps.work.spend(
        CALL_SECONDS + VISIT_SECONDS * len(items) + ENTRY_SECONDS * sides.size * steps.dimension
    )
    iterates, slacks = _proposed(steps, box.float_centre, sides)
    visits, worst = np.arange(len(items)), slacks.argmin(axis=1)
    chosen, stepping = sides[visits, worst], slacks[visits, worst] <= 0
    sizes = (approximate([size]) + steps.floor) * steps.row_sizes(chosen) * stepping[:, None]
    magnitudes = abs(iterates) + MARGIN * abs(iterates).max(axis=0) + TINY
    growth = _growth(steps, box, magnitudes[:-1], sizes)
    widths = box.float_widths + growth[:-1] + MARGIN * magnitudes.max(axis=0)
    margins = rows.margins(
        sides, widths[:, None], (magnitudes[:-1] + widths)[:, None], steps.sum_error, steps.floor
    )
    # A step is certain if its side is violated, and has less slack than the item's other sides.
    ceilings = np.where(stepping, (slacks + margins)[visits, worst], 0)
    above = (slacks - margins > ceilings[:, None]).sum(axis=1)
    certain = np.where(
        stepping, (ceilings < 0) & (above == sides.shape[1] - 1), above == sides.shape[1]
    )
    count = len(items) if certain.all() else int(certain.argmin())
    used = chosen[:count][stepping[:count]].tolist()
    if not used:
        return box, count, []
    centre, grain = _after(steps, box.centre, used)
    largest = magnitudes[: count + 1].max() + sizes[:count].max()
    exact = box.is_point and _never_rounds(steps, grain, largest)
    errors = [0.0] * len(centre) if exact else growth[count].tolist()
    after = AxisBox(centre, tuple(map(add, box.widths, map(upper, errors))))
    return after, count, [RowUpdate((side,), 1, size) for side in used]


def _proposed(steps: Steps, x: Doubles, sides: Indices) -> tuple[Doubles, Doubles]:
    """A loop in floats: the iterates from x on, and the slacks at each visit."""
    [size] = approximate([steps.model.step_bound])
    iterates, slacks = [x], []
    for A, b in zip(steps.rows.A[sides], steps.rows.b[sides]):
        slacks.append(A @ x - b)
        if slacks[-1][worst := slacks[-1].argmin()] <= 0:
            x = x + size * A[worst]
        iterates.append(x)
    return np.array(iterates), np.array(slacks)


def _growth(steps: Steps, box: IterateSet, magnitudes: Doubles, sizes: Doubles) -> Doubles:
    """How much the widths have grown before each visit, and after the last.

    Each allowance includes u times the growth so far, so k of them compound by at most 1 + γₖ.
    """
    errors = steps.error_bounds(magnitudes + box.float_widths, sizes)
    compounding = 1 + steps.precision.gamma(len(sizes) + 1) if steps.precision else 1
    return np.vstack([np.zeros(steps.dimension), errors.cumsum(axis=0) * compounding])


def _after(steps: Steps, x: Vector, used: list[int]) -> tuple[Vector, int]:
    """x after a step on each of these sides, and a common denominator of x and the steps."""
    counts = [(steps.rows.sides[side], count) for side, count in Counter(used).items()]
    common, size = lcm(*{side.denominator for side, _ in counts}), steps.model.step_bound
    weights = [(side.row, count * side.sign * common // side.denominator) for side, count in counts]
    steps.work.spend(1e-7 * len(weights) * steps.dimension)
    total = steps.rows.system.matrix.combination(weights)
    grain = lcm(common * int(size.denominator), *(int(entry.denominator) for entry in x))
    return moved(x, size / common, total), grain


def _never_rounds(steps: Steps, grain: int, largest: float) -> bool:
    """Whether the multiples of 1/grain, up to the largest, are all floats."""
    precision = steps.precision
    if precision is None:
        return True
    finest = grain.bit_count() == 1 and grain * mpq(precision.smallest) <= 1
    return finest and grain * upper(largest * precision.unit) <= 1
