"""The best sizes for a given order of sides, by linear programming.

A pattern is an entry, made once, and then a cycle, made N times. Each move must begin on a violated
side and end at most one full step past it. These conditions are linear in the lengths ℓ, and
in a cycle they are needed in the first and last repetitions alone.

With G the Gram matrix of the cycle's moves, the last repetition has slacks (N − 1)·Gℓ above the
first. For N near 10¹² no solver could keep that product accurate, so the unknowns are
q = (I + (N − 1)G)ℓ. Then ℓ = Kq and the rise is q − Kq, where K has its eigenvalues in (0, 1].
The exact sizes come from q by the same equation, solved in rationals.
"""

from typing import NamedTuple

import numpy as np
from flint import fmpq, fmpq_mat
from gmpy2 import mpq

from exactbound.exact.rounding import log2, to_integer
from exactbound.feasibility.highs import TOLERANCE
from exactbound.matrix.doubles import Doubles
from exactbound.witness.run import Block, Move, Run
from exactbound.witness.space import SearchSpace, View, Word

MAX_ITERATIONS = 5_000
MARGIN = 100 * TOLERANCE  # kept clear of each limit, so that rounding cannot cross it


class Pattern(NamedTuple):
    """Sides are named by their places in a view."""

    entry: Word
    cycle: Word = ()
    repeat: int = 1


class SizedPattern(NamedTuple):
    """A pattern with its unknowns and lengths. It moves x by `shift`, and adds `gain` to |x|²."""

    pattern: Pattern
    unknowns: Doubles
    lengths: Doubles
    shift: Doubles
    gain: float


def best_sizes(
    space: SearchSpace, view: View, pattern: Pattern, toward: Doubles, most: int, needed: float
) -> SizedPattern | None:
    """The pattern sized for a gain above `needed`, with its cycle made at most `most` times."""
    tried: dict[int, SizedPattern | None] = {}

    def gain(repeat: int) -> float:
        if repeat not in tried:
            tried[repeat] = _solve(space, view, pattern._replace(repeat=repeat), toward)
        sized = tried[repeat]
        return sized.gain if sized else -np.inf

    repeat, factor = min(most, max(2, pattern.repeat)), 4.0
    while gain(repeat) == -np.inf and repeat > 2 and len(tried) < 4:
        repeat = max(2, repeat >> len(tried))
    while factor > 1.005 and gain(repeat) * factor**2 > max(needed, 0):
        for scale in (factor, 1 / factor):
            while gain(other := min(most, max(1, round(repeat * scale)))) > 1.001 * gain(repeat):
                repeat = other
        factor **= 0.5
    sized = tried[repeat]
    while sized and (shorter := _pruned(sized)) != sized.pattern:
        sized = _solve(space, view, shorter, view.x + sized.shift)
    return sized if sized and sized.gain > needed else None


def _solve(
    space: SearchSpace, view: View, pattern: Pattern, toward: Doubles
) -> SizedPattern | None:
    """The lengths that go farthest along `toward`, or None if the pattern cannot be followed."""
    word, split = [*pattern.entry, *pattern.cycle], len(pattern.entry)
    if not word or space.finished():
        return None
    normals, identity = view.normals[word], np.eye(len(word))
    lengths, shifts = identity.copy(), normals.copy()
    if pattern.cycle:
        left, singular, right = np.linalg.svd(normals[split:], full_matrices=False)
        singular[singular < 1e-14] = 0
        damping = 1 / (1 + float(pattern.repeat - 1) * singular**2)
        lengths[split:, split:] -= left * (1 - damping) @ left.T
        shifts[split:] = left * (float(pattern.repeat) * singular * damping) @ right
    begins = np.tril(normals @ normals.T, -1) @ lengths
    begins = np.vstack([begins, (begins + identity - lengths)[split:]])
    again = [*range(len(word)), *range(split, len(word))]
    room, full = -view.slack[word][again], view.full[word][again]
    # A side that no earlier move can affect may be stepped on at a tie.
    clear = np.where(np.abs(begins).max(axis=1) > 1e-14, MARGIN, 0)
    matrix = np.vstack([begins, begins + lengths[again], lengths])
    caps = view.full[word] - MARGIN if space.single_steps else np.full(len(word), np.inf)
    upper = np.concatenate([room - clear, room + full - MARGIN, caps])
    lower = np.concatenate([np.full(2 * len(again), -np.inf), np.zeros(len(word))])
    gains, program = shifts @ toward, space.program
    program.start(-gains / (np.abs(gains).max() or 1))
    program.add_rows(matrix, lower, upper)
    unknowns = program.point if program.iterate(MAX_ITERATIONS) else None
    space.work.charge(6e-4 + matrix.size * (3e-7 + 3e-9 * program.iterations))
    if unknowns is None:
        return None
    shift = unknowns @ shifts
    return SizedPattern(
        pattern, unknowns, lengths @ unknowns, shift, float((2 * view.x + shift) @ shift)
    )


def _pruned(sized: SizedPattern) -> Pattern:
    """The pattern without its idle moves, whose conditions only hold the others back."""
    entry, cycle, repeat = sized.pattern
    busy = (sized.lengths > TOLERANCE).tolist()
    return Pattern(
        tuple(side for side, used in zip(entry, busy) if used),
        tuple(side for side, used in zip(cycle, busy[len(entry) :]) if used),
        repeat,
    )


def exact_run(space: SearchSpace, view: View, sized: SizedPattern) -> Run:
    """The pattern in rationals. Rounding moves no slack by more than a small part of the margin."""
    entry, cycle, repeat = sized.pattern
    sides = [view.sides[place] for place in (*entry, *cycle)]
    scales = [space.unit / space.norms[side] for side in sides]
    sizes = [mpq(unknown) * scale for unknown, scale in zip(sized.unknowns.tolist(), scales)]
    split = len(entry)
    if cycle:
        sizes[split:] = _cycle_sizes(space, sides[split:], sizes[split:], repeat)
    grains = [scale / (1 if place < split else repeat) for place, scale in enumerate(scales)]
    moves = [Move(side, _rounded(t, grain)) for side, t, grain in zip(sides, sizes, grains)]
    blocks = Block(1, tuple(moves[:split])), Block(repeat, tuple(moves[split:]))
    return tuple(block for block in blocks if block.moves)


def _cycle_sizes(
    space: SearchSpace, sides: list[int], unknowns: list[mpq], repeat: int
) -> list[mpq]:
    """Solve |a_j|²·t_j + (N − 1)·a_j·Σ t_i a_i = |a_j|²·q_j, which is (I + (N − 1)G)ℓ = q."""
    rows = fmpq_mat(
        [
            [fmpq(entry, side.denominator) for entry in side.numerators]
            for side in (space.system.sides[index] for index in sides)
        ]
    )
    gram = rows * rows.transpose()
    matrix, target = gram * (repeat - 1), fmpq_mat(len(sides), 1)
    for j, unknown in enumerate(unknowns):
        matrix[j, j] += gram[j, j]
        target[j, 0] = gram[j, j] * fmpq(int(unknown.numerator), int(unknown.denominator))
    space.work.charge(1e-3 + 1e-6 * len(sides) ** 3)
    return [mpq(int(t.p), int(t.q)) for t in matrix.solve(target).entries()]


def _rounded(size: mpq, grain: mpq) -> mpq:
    """A decimal within 10⁻¹⁰ grains of the size."""
    unit = mpq(10) ** (log2(grain, "down") * 30103 // 100000 - 10)
    return to_integer(size / unit + mpq(1, 2), "down") * unit
