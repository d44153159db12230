"""A guide for steps whose sizes vary and were rounded in print: a linear program finds the sizes.

No size can be chosen by itself, since its error stays in every later iterate.
"""

import numpy as np
from gmpy2 import mpq
from scipy import sparse

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.precision import approximate
from exactbound.auditing.program import Program
from exactbound.auditing.search import beginning
from exactbound.auditing.steps import Steps
from exactbound.auditing.trace import Trace
from exactbound.exact.linear import moved
from exactbound.exact.numbers import Vector
from exactbound.feasibility.highs import LinearProgram
from exactbound.matrix.doubles import CompressedRows
from exactbound.support.budget import Work

MOST_CELLS = 50_000


def fitted(program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> list[Vector]:
    """Take for each line the row that is best aligned with its move, and keep far inside the boxes.

    The unknowns are corrections, in units of the typical width, to the printed iterates (d), and to
    the sizes that fit each move alone (e). Then d′ − d − e·a/|a| is what that fit leaves over.
    """
    steps, rows = Steps(program, arithmetic.precision, work), program.rows
    if trace.values.size > MOST_CELLS or not rows.sides:
        return []
    boxes = [arithmetic.box(trace, step) for step in range(trace.steps + 1)]
    centres = np.array([box.float_centre for box in boxes])
    widths = np.array([box.float_widths for box in boxes])
    if not (first := beginning(steps, boxes[0])) or not widths.any():
        return []
    widths[0], centres[0] = first.float_widths, first.float_centre
    unit, moves = np.median(widths[widths > 0]), np.diff(centres, axis=0)
    sides = [_best_side(steps, *line) for line in zip(centres, widths, moves)]
    norms, count, dimension = rows.norms[sides], trace.steps, steps.dimension
    directions = rows.A[sides] / norms[:, None]
    lengths, moving = (moves * directions).sum(axis=1), moves.any(axis=1)
    if not np.isfinite(lengths / unit).all():
        return []

    # The variables are d for every line, e for every step, and the share of each box to keep clear.
    cells = centres.size
    ahead = sparse.eye_array(cells - dimension, cells, k=dimension)
    behind = sparse.eye_array(cells - dimension, cells)
    along = sparse.block_diag(list(directions[:, :, None]))
    identity, clear = sparse.eye_array(cells), widths.reshape(-1, 1) / unit
    # A row must be violated with a little to spare, but for the first: at x = 0 it is a tie.
    blocks = [
        [ahead - behind, -along, None],
        [identity, None, clear],
        [-identity, None, clear],
        [along.T @ behind, None, np.sign(np.arange(count))[:, None] / 1000],
    ]
    matrix = sparse.block_array(blocks, format="csr")
    leftovers = (lengths[:, None] * directions - moves).ravel() / unit
    violations = (rows.b[sides] / norms - (centres[:-1] * directions).sum(axis=1)) / unit
    upper = np.concatenate([leftovers, *[clear.ravel()] * 2, np.where(moving, violations, np.inf)])
    lower = np.concatenate([leftovers, np.full(2 * cells + count, -np.inf)])
    longest = approximate([program.model.step_bound])[0] * norms * moving
    linear = LinearProgram()
    linear.start(
        np.concatenate([np.zeros(cells + count), [-1]]),
        np.concatenate([np.full(cells, -np.inf), -lengths / unit, [0]]),
        np.concatenate([np.full(cells, np.inf), (longest - lengths) / unit, [1]]),
    )
    linear.add_rows(
        CompressedRows(matrix.data, matrix.indices, matrix.indptr, matrix.shape[1]), lower, upper
    )
    if not linear.solve(work):
        return []
    corrections = linear.point * unit
    start = tuple(map(mpq, (centres[0] + corrections[:dimension]).tolist()))
    points = [start if program.free_start else first.centre]
    for side, size in zip(sides, ((lengths + corrections[cells:-1]) / norms * moving).tolist()):
        points.append(
            moved(points[-1], min(max(mpq(size), mpq(0)), program.model.step_bound), rows.a(side))
        )
    return points


def _best_side(steps: Steps, x: np.ndarray, widths: np.ndarray, move: np.ndarray) -> int:
    rows = steps.rows
    steps.work.spend(2e-9 * rows.A.size + 2e-5)
    violated = rows.A @ x - rows.b <= rows.sizes @ widths
    return int(np.where(violated, rows.A @ move / rows.norms, -np.inf).argmax())
