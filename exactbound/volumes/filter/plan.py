"""The lines as the filter sees them: well-scaled floats with an error bound, logs and residues."""

from collections.abc import Sequence
from math import inf, prod, sqrt
from operator import mul
from typing import NamedTuple

import numpy as np
from gmpy2 import context, mpfr, mpq, mpz, rec_sqrt

from exactbound.volumes.chains import Chain
from exactbound.volumes.filter.logs import NEVER, log_root
from exactbound.volumes.filter.residues import Moduli, moduli
from exactbound.volumes.goals import SmallestBasis
from exactbound.volumes.lines import Lines


class Geometry(NamedTuple):
    """Line i is the unit vector Σ F[c, i]·d[c]·e[c] in an orthonormal frame e, with |F| ≤ 1.

    Logarithms are in the units of `logs`, each rounded to the side that discards less.
    """

    coordinates: np.ndarray  # F
    error: float  # of any minor of F, as `walk` computes it
    scales: np.ndarray  # log d[c]
    lengths: np.ndarray  # log |p|
    longest: np.ndarray  # [count, line]: the largest sum of so many `lengths` from this line on
    gap: int  # a nonzero det F is at floor 2^(gap − Σ lengths)
    unit: int  # det F is 2^(unit − Σ lengths) times the determinant on the lattice's columns
    reaches: np.ndarray  # [goal, line]: −log of the length that the goal gives the line
    farthest: np.ndarray  # [goal, count, line]: as `longest`, for `reaches`
    heaviest: np.ndarray  # the same for `reaches` + `lengths`


class Plan(NamedTuple):
    """All that a shard needs, here or on another machine."""

    goals: Sequence[SmallestBasis]
    geometry: Geometry
    moduli: Moduli
    units: np.ndarray
    overshoots: np.ndarray  # empty unless the first goal is a Chain
    growth: float


def make_plan(goals: Sequence[SmallestBasis]) -> Plan:
    lines = goals[0].lines
    coordinates, squares = _graded_frame(lines)
    lengths = np.array([log_root(norm, "up") for norm in lines.norms])
    reaches = np.array([_reaches(goal) for goal in goals])
    covolume = lines.lattice.covolume_squared / prod(squares)
    geometry = Geometry(
        coordinates,
        _minor_error(coordinates),
        np.array([log_root(square, "down") for square in squares]),
        lengths,
        _largest_sums(lengths, lines.rank),
        log_root(covolume, "down"),
        log_root(covolume / lines.lattice.index**2, "down"),
        reaches,
        np.array([_largest_sums(reach, lines.rank) for reach in reaches]),
        np.array([_largest_sums(reach + lengths, lines.rank) for reach in reaches]),
    )
    hadamard_bits = (prod(lines.norms[: lines.rank]).bit_length() + 1) // 2
    residues = moduli(lines.lattice.projected(lines.vectors), hadamard_bits)
    units = np.ascontiguousarray(coordinates.T) * np.sqrt([float(square) for square in squares])
    return Plan(goals, geometry, residues, units, *_ladder_terms(goals[0]))


def _graded_frame(lines: Lines) -> tuple[np.ndarray, list[mpq]]:
    """F and each d², by exact Gram–Schmidt that always takes the unit vector farthest away.

    Thin directions come out stretched, so badly scaled data costs the filter no accuracy.
    """
    vectors, norms = lines.vectors, list(map(mpz, lines.norms))
    residuals, previous = norms, 1  # Gram determinants of the pivots and one more line
    minors: list[tuple[list[mpz], mpz, mpz]] = []
    squares = []
    with context(precision=80):
        shrinks, coordinates = list(map(rec_sqrt, map(mpfr, norms))), []
        for _ in range(lines.rank):
            _, pivot = max(zip(map(mpq, residuals, norms), range(len(lines))))
            lead, chosen = residuals[pivot], list(map(mpz, vectors[pivot]))
            products = [sum(map(mul, chosen, p)) for p in vectors]
            for earlier, old_lead, divisor in minors:  # Bareiss's recurrence divides exactly
                shared = earlier[pivot]
                products = [
                    (old_lead * x - shared * y) // divisor for x, y in zip(products, earlier)
                ]
            scale = 1 / (shrinks[pivot] * lead)
            coordinates.append([float(x * scale * s) for x, s in zip(products, shrinks)])
            squares.append(mpq(lead, previous * norms[pivot]))
            residuals = [(lead * r - x * x) // previous for r, x in zip(residuals, products)]
            minors.append((products, lead, previous))
            previous = lead
    return np.array(coordinates), squares


def _minor_error(coordinates: np.ndarray) -> float:
    """4·H·m^1.5·2^(m − 53), where H is Hadamard's bound. The proof needs only 3 of the 4."""
    rank = len(coordinates)
    hadamard = np.sort(np.sqrt((coordinates**2).sum(axis=0)))[-rank:].prod()
    return float(4 * hadamard * rank * sqrt(rank) * 2.0 ** (rank - 53))


def _reaches(goal: SmallestBasis) -> list[int]:
    lengths = map(mul, goal.weights, goal.lines.norms)
    return [0 if length == 1 else -log_root(length, "down") for length in lengths]


def _largest_sums(terms: np.ndarray, most: int) -> np.ndarray:
    sums = np.full((most + 1, len(terms) + 1), NEVER)
    sums[0] = 0
    for count in range(1, most + 1):
        starts = len(terms) - count + 1
        taken = terms[:starts] + sums[count - 1, 1 : starts + 1]
        sums[count, :starts] = np.maximum.accumulate(taken[::-1])[::-1]
    return sums


def _ladder_terms(goal: SmallestBasis) -> tuple[np.ndarray, float]:
    if not isinstance(goal, Chain):
        return np.empty(0), 0.0
    # `bound_height` allows for the rounding here. The floor keeps its squares from underflow.
    floor = mpq(1, 2**400)
    overshoots = np.sqrt([float(max(u / goal.factor, floor)) for u in goal.overshoots])
    if not goal.growth:
        return overshoots, 0.0
    return overshoots, sqrt(max(goal.growth, floor)) if goal.growth < 1 / floor else inf
