"""Proposals of the true iterates, for when the printed ones are too coarse to steer by.

Each is only a guide: `search.exhibit` checks every step of it.
"""

from collections import deque
from operator import sub
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.enclosures import AxisBox
from exactbound.auditing.lines import unchained
from exactbound.auditing.precision import FLOAT64, approximate
from exactbound.auditing.program import Program
from exactbound.auditing.search import beginning, enclose, exact_move
from exactbound.auditing.steps import Steps
from exactbound.auditing.trace import Trace
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

BEAM_CELLS = 2_000_000  # the most numbers that one line of the beam works on
BEAM_SECONDS = 2e-8, 2e-4  # nominal, for each number and then for the line
ROOM = 0.75  # the share of its allowance that a steered step may use


def steered(program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> list[Vector]:
    """Constant steps, where the start or the rounding errors are not known well enough.

    Each coordinate of a box is reachable by itself. So a point of the last box can be traced back:
    undo the updates, and move to the nearest point of the box before.
    """
    steps = Steps(program, arithmetic.precision, work, share=ROOM)
    [branches] = deque(enclose(steps, trace, arithmetic, remember=True), maxlen=1)
    histories = [(state, unchained(history)) for state, history in branches]
    for state, history in histories:
        if len(history) == trace.steps:
            points = [state.enclosure.centre]
            for box, updates in reversed(history):
                undone = tuple(map(sub, points[-1], exact_move(program, updates)))
                points.append(box.nearest(undone))
            return points[::-1]
    return []


def beam(
    program: Program, trace: Trace, arithmetic: Arithmetic, work: Work, width: int
) -> tuple[list[Vector], bool]:
    """Single steps in any order, where many rows fit each line: follow `width` runs at once.

    The second result says whether a wider beam could do better.
    """
    steps, rows = Steps(program, arithmetic.precision, work), program.rows
    kind = (arithmetic.precision or FLOAT64).stored.kind
    box = arithmetic.box(trace, 0)
    if not (first := beginning(steps, box)):
        return [], False
    A, b = rows.A.astype(kind), rows.b.astype(kind)
    size = approximate([program.model.step_bound])[0] if program.model.kind == "constant" else None
    probe = np.sqrt(np.arange(2, steps.dimension + 2))
    levels, parents, narrowed = [first.float_centre.astype(kind)[None]], [], False
    for step in range(1, trace.steps + 1):
        before, box = box, arithmetic.box(trace, step)
        blur = box.float_widths + 4 * steps.sum_error * box.magnitudes
        sides = rows.along(box.float_centre - before.float_centre, blur + before.float_widths, size)
        sides = sides[: 1 + BEAM_CELLS // levels[-1].size]
        work.spend(BEAM_SECONDS[0] * (len(sides) * levels[-1].size + A.size) + BEAM_SECONDS[1])
        points, sources = _one_step(steps, levels[-1], A[sides], b[sides])
        distances = abs(points - box.float_centre) / (box.float_widths + np.spacing(box.magnitudes))
        inside = np.flatnonzero((distances <= 1 + _overshoot(steps, box)).all(axis=1))
        inside = inside[np.argsort((distances[inside] ** 2).sum(axis=1), kind="stable")]
        # Two orders of the same steps end at one point, but for rounding.
        keys = np.round(
            points[inside] @ probe / (256 * steps.sum_error * box.magnitudes.max() or 1)
        )
        kept = inside[np.sort(np.unique(keys, return_index=True)[1])]
        narrowed |= len(kept) > width
        if not len(kept):
            return [], narrowed
        # The true iterate is as likely to be near an edge of the box as near its centre.
        kept = kept[:: -(-len(kept) // width)]
        levels.append(points[kept])
        parents.append(sources[kept])
    place, path = 0, [levels[-1][0]]
    for level, parent in zip(levels[-2::-1], parents[::-1]):
        place = parent[place]
        path.append(level[place])
    return [tuple(map(mpq, x.tolist())) for x in reversed(path)], narrowed


def _overshoot(steps: Steps, box: AxisBox) -> Doubles:
    """How far outside the box rounding may leave a point, as a part of the box's widths."""
    unit = steps.precision.unit if steps.precision else 0
    return unit * box.magnitudes / (box.float_widths + np.spacing(box.magnitudes))


def _one_step(steps: Steps, points: Any, A: Any, b: Any) -> tuple[Any, Any]:
    """Each point as it is and after a step on each violated row, and the place of its source."""
    model, kind = steps.model, points.dtype
    slacks = points @ A.T - b
    tolerance = steps.sum_error / 2 * (abs(points) @ abs(A).T + abs(b))
    sources, sides = np.nonzero(slacks <= tolerance)
    if model.kind == "constant":
        sizes = approximate([model.step_bound]).astype(kind)
    else:
        relaxation = approximate([model.relaxation]).astype(kind)
        sizes = -relaxation * slacks[sources, sides] / (A * A).sum(axis=1)[sides]
    moved = points[sources] + sizes[:, None] * A[sides]
    return np.vstack([moved, points]), np.concatenate([sources, np.arange(len(points))])
