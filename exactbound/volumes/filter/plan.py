"""The lines as the filter sees them: floats with an error bound, logarithms and residues."""

from collections.abc import Sequence
from math import prod
from operator import mul
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.support.budget import watched
from exactbound.volumes.chains import Chain, closed_form_factor
from exactbound.volumes.filter.choice import suitable_frame
from exactbound.volumes.filter.frames import PREPARING, CoordinateFrame, lattice_rows
from exactbound.volumes.filter.heights import FloatChain, float_chain
from exactbound.volumes.filter.logs import BITS, NEVER, log_root
from exactbound.volumes.filter.residues import Moduli, moduli
from exactbound.volumes.goals import SmallestBasis

# By the number of columns left: with more lines left than this, eliminating beats the screen.
SCREENED_LINES = {3: 70, 4: 100, 5: 22, 6: 16, 7: 13, 8: 11}


class Geometry(NamedTuple):
    """A frame, with its lengths and scales as logarithms that are rounded to discard less."""

    coordinates: np.ndarray
    bounds: np.ndarray
    error: float
    scales: np.ndarray  # log d
    determinant: int  # log √`CoordinateFrame.determinant`
    lengths: np.ndarray  # log l
    longest: np.ndarray  # [count, line]: the largest sum of so many `lengths` from this line on
    gap: int  # a nonzero det F is at least 2^(gap − Σ lengths)
    unit: int  # det F is 2^(unit − Σ lengths) times the determinant on the lattice's columns
    reaches: np.ndarray  # [goal, line]: −log(l·√weight)
    farthest: np.ndarray  # [goal, count, line]: as `longest`, for `reaches`
    heaviest: np.ndarray  # the same for `reaches` + `lengths`
    shares: np.ndarray  # [goal, line]: at least 4^(reach − the goal's largest)
    peaks: np.ndarray  # [line]: the largest of these in a basis, at most 0, adds to limit 0
    screened: np.ndarray  # [columns left]: the most lines that the screen takes


class Plan(NamedTuple):
    """All that a shard needs, here or on another machine."""

    goals: Sequence[SmallestBasis]
    geometry: Geometry
    moduli: Moduli
    chain: FloatChain


def make_plan(goals: Sequence[SmallestBasis]) -> Plan:
    """Plan for one goal or two."""
    lines = goals[0].lines
    frame = suitable_frame(lines)
    hadamard_bits = (prod(lines.norms[: lines.rank]).bit_length() + 1) // 2
    residues = moduli(lattice_rows(lines), hadamard_bits)
    return Plan(goals, _geometry(goals, frame), residues, float_chain(goals[0], frame))


def _geometry(goals: Sequence[SmallestBasis], frame: CoordinateFrame) -> Geometry:
    lines = goals[0].lines
    lengths = np.array([log_root(square, "up") for square in watched(frame.lengths, PREPARING)])
    reaches = np.array([_reaches(goal, frame) for goal in goals])
    covolume = lines.lattice.covolume_squared / frame.determinant
    screened = {lines.rank: len(lines)} if frame.scaled else SCREENED_LINES
    return Geometry(
        frame.coordinates,
        frame.bounds,
        frame.error,
        np.array([log_root(square, "down") for square in frame.scales]),
        log_root(frame.determinant, "down"),
        lengths,
        _largest_sums(lengths, lines.rank),
        log_root(covolume, "down"),
        log_root(covolume / lines.lattice.index**2, "down"),
        reaches,
        np.array([_largest_sums(reach, lines.rank) for reach in reaches]),
        np.array([_largest_sums(reach + lengths, lines.rank) for reach in reaches]),
        _shares(reaches),
        np.array(_peaks(goals[0])),
        np.array([screened.get(columns, 0) for columns in range(lines.rank + 1)]),
    )


def _reaches(goal: SmallestBasis, frame: CoordinateFrame) -> list[int]:
    squares = map(mul, goal.weights, watched(frame.lengths, PREPARING))
    return [0 if square == 1 else -log_root(square, "down") for square in squares]


def _largest_sums(terms: np.ndarray, most: int) -> np.ndarray:
    sums = np.full((most + 1, len(terms) + 1), NEVER)
    sums[0] = 0
    for count in range(1, most + 1):
        starts = len(terms) - count + 1
        taken = terms[:starts] + sums[count - 1, 1 : starts + 1]
        sums[count, :starts] = np.maximum.accumulate(taken[::-1])[::-1]
    return sums


def _shares(reaches: np.ndarray) -> np.ndarray:
    halvings = 2 * (reaches.max(axis=1, keepdims=True) - reaches) >> BITS
    shares: np.ndarray = np.ldexp(1.0, -np.minimum(halvings, 1000).astype(np.int32))
    return shares


def _peaks(goal: SmallestBasis) -> list[int]:
    """The closed form holds basis by basis, with its largest overshoot in place of each."""
    if not isinstance(goal, Chain):
        return [0] * len(goal.lines)
    rank = goal.lines.rank
    level = log_root(closed_form_factor([mpq(1)] * rank, goal.growth, rank) / goal.factor, "up")
    floor = min(filter(None, goal.overshoots))
    return [min(level + log_root(u or floor, "up"), 0) for u in watched(goal.overshoots, PREPARING)]
