"""The best sizes for a given order of sides, by linear programming.

A plan is an entry, made once, and then a cycle, made N times. Each move must begin on a violated
side and end at most one full step past it. These conditions are linear in the lengths ℓ, and
in a cycle they are needed in the first and last repetitions alone.

With G the Gram matrix of the cycle's moves, the last repetition has slacks (N − 1)·Gℓ above the
first. For N near 10¹² no solver could keep that product accurate, so the unknowns are
q = (I + (N − 1)G)ℓ. Then ℓ = Kq and the rise is q − Kq, where K has its eigenvalues in (0, 1].
The exact sizes come from q by the same equation, solved in rationals.
"""

from typing import NamedTuple

import highspy
import numpy as np
from flint import fmpq, fmpq_mat
from gmpy2 import mpq

from exactbound.exact.rounding import log2, to_integer
from exactbound.witness.run import Block, Move, Run
from exactbound.witness.scene import Floats, Scene, View, Word

MARGIN = 1e-7  # kept clear of each limit: a hundred times the solver's tolerance
NEGLIGIBLE = 1e-9


class Plan(NamedTuple):
    """Sides are named by their places in a view."""

    entry: Word
    cycle: Word = ()
    repeat: int = 1


class Sized(NamedTuple):
    """A plan with its unknowns and lengths. It moves x by `shift`, and adds `gain` to |x|²."""

    plan: Plan
    unknowns: Floats
    lengths: Floats
    shift: Floats
    gain: float


def solve(
    scene: Scene, view: View, plan: Plan, toward: Floats, single_steps: bool, margin: float = MARGIN
) -> Sized | None:
    """The lengths that go farthest along `toward`, or None if the plan cannot be followed."""
    word, split = [*plan.entry, *plan.cycle], len(plan.entry)
    if not word:
        return None
    normals, identity = view.normals[word], np.eye(len(word))
    lengths, shifts = identity.copy(), normals.copy()
    if plan.cycle:
        left, singular, right = np.linalg.svd(normals[split:], full_matrices=False)
        singular[singular < 1e-14] = 0
        damping = 1 / (1 + float(plan.repeat - 1) * singular**2)
        lengths[split:, split:] -= left * (1 - damping) @ left.T
        shifts[split:] = left * (float(plan.repeat) * singular * damping) @ right
    begins = np.tril(normals @ normals.T, -1) @ lengths
    begins = np.vstack([begins, (begins + identity - lengths)[split:]])
    again = [*range(len(word)), *range(split, len(word))]
    room, full = -view.slack[word][again], view.full[word][again]
    # A side that no earlier move can affect may be stepped on at a tie.
    clear = np.where(np.abs(begins).max(axis=1) > 1e-14, margin, 0)
    matrix = np.vstack([begins, begins + lengths[again], lengths])
    caps = view.full[word] - margin if single_steps else np.full(len(word), np.inf)
    upper = np.concatenate([room - clear, room + full - margin, caps])
    lower = np.concatenate([np.full(2 * len(again), -np.inf), np.zeros(len(word))])
    scene.meter.spent += 8e-4 + 4e-7 * matrix.size + 2e-9 * matrix.size * len(word)
    unknowns = _maximise(shifts @ toward, matrix, lower, upper)
    if unknowns is None:
        return None
    shift = unknowns @ shifts
    return Sized(plan, unknowns, lengths @ unknowns, shift, float((2 * view.x + shift) @ shift))


def _maximise(costs: Floats, matrix: Floats, lower: Floats, upper: Floats) -> Floats | None:
    solver, count = highspy.Highs(), len(costs)
    for option, value in (
        ("output_flag", False),
        ("presolve", "off"),
        ("solver", "simplex"),
        ("simplex_iteration_limit", 20 * len(matrix)),
        ("primal_feasibility_tolerance", 1e-9),
        ("small_matrix_value", 1e-12),
    ):
        solver.setOptionValue(option, value)
    solver.addVars(count, np.full(count, -np.inf), np.full(count, np.inf))
    solver.changeColsCost(count, np.arange(count), -costs / (np.abs(costs).max() or 1))
    rows, columns = np.nonzero(matrix)
    starts = np.searchsorted(rows, np.arange(len(matrix)))
    solver.addRows(len(matrix), lower, upper, len(rows), starts, columns, matrix[rows, columns])
    solver.run()
    optimal = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return np.array(solver.getSolution().col_value) if optimal else None


def pruned(sized: Sized) -> Plan:
    """The plan without its idle moves, whose conditions only hold the others back."""
    entry, cycle, repeat = sized.plan
    busy = (sized.lengths > NEGLIGIBLE).tolist()
    return Plan(
        tuple(side for side, used in zip(entry, busy) if used),
        tuple(side for side, used in zip(cycle, busy[len(entry) :]) if used),
        repeat,
    )


def exact_run(scene: Scene, view: View, sized: Sized) -> Run:
    """The plan in rationals. Rounding moves no slack by more than a small part of the margin."""
    entry, cycle, repeat = sized.plan
    sides = [view.sides[place] for place in (*entry, *cycle)]
    scales = [scene.unit / scene.norms[side] for side in sides]
    sizes = [mpq(unknown) * scale for unknown, scale in zip(sized.unknowns.tolist(), scales)]
    split = len(entry)
    if cycle:
        sizes[split:] = _cycle_sizes(scene, sides[split:], sizes[split:], repeat)
    grains = [scale / (1 if place < split else repeat) for place, scale in enumerate(scales)]
    moves = [Move(side, _rounded(t, grain)) for side, t, grain in zip(sides, sizes, grains)]
    blocks = Block(1, tuple(moves[:split])), Block(repeat, tuple(moves[split:]))
    return tuple(block for block in blocks if block.moves)


def _cycle_sizes(scene: Scene, sides: list[int], unknowns: list[mpq], repeat: int) -> list[mpq]:
    """Solve |a_j|²·t_j + (N − 1)·a_j·Σ t_i a_i = |a_j|²·q_j, which is (I + (N − 1)G)ℓ = q."""
    rows = fmpq_mat(
        [
            [fmpq(entry, side.denominator) for entry in side.numerators]
            for side in (scene.system.sides[index] for index in sides)
        ]
    )
    gram = rows * rows.transpose()
    matrix, target = gram * (repeat - 1), fmpq_mat(len(sides), 1)
    for j, unknown in enumerate(unknowns):
        matrix[j, j] += gram[j, j]
        target[j, 0] = gram[j, j] * fmpq(int(unknown.numerator), int(unknown.denominator))
    scene.meter.spent += 1e-3 + 1e-6 * len(sides) ** 3
    return [mpq(int(t.p), int(t.q)) for t in matrix.solve(target).entries()]


def _rounded(size: mpq, grain: mpq) -> mpq:
    """A decimal within 10⁻¹⁰ grains of the size."""
    unit = mpq(10) ** (log2(grain, "down") * 30103 // 100000 - 10)
    return to_integer(size / unit + mpq(1, 2), "down") * unit
