"""The inner loops of the search. They only propose, so they may use tolerances."""

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix.doubles import Doubles
from exactbound.support.compiled import kernel

Indices = NDArray[np.int64]
Flags = NDArray[np.bool_]

GUARD = -1  # in a basis: the side's own half-space, not a facet
COLD = -2  # in a basis: there is none yet
MAX_PIVOTS = 60
MIN_PIVOT = 1e-9


@kernel
def _invert(work: Doubles) -> None:
    """Gauss–Jordan on [M | I], in place."""
    n = len(work)
    for k in range(n):
        best = k
        for r in range(k + 1, n):
            if abs(work[r, k]) > abs(work[best, k]):
                best = r
        scale = 1.0 / work[best, k]
        for c in range(k, 2 * n):
            entry = work[best, c] * scale
            work[best, c] = work[k, c]
            work[k, c] = entry
        for r in range(n):
            factor = work[r, k]
            for c in range(k, 2 * n if r != k else k):
                work[r, c] -= factor * work[k, c]


@kernel
def _vertex(
    normals: Doubles, heights: Doubles, goal: Doubles, basis: Indices, work: Doubles, out: Doubles
) -> None:
    """Put the basis's multipliers in out[0], its vertex in out[1] and its inverse in `work`."""
    n = len(goal)
    for r in range(n):
        for c in range(n):
            work[r, c] = normals[c, basis[r]]
            work[r, n + c] = r == c
        out[0, r] = out[1, r] = 0.0
    _invert(work)
    for _ in range(2):  # the second pass corrects the residuals of the first
        for r in range(n):
            short, slack = goal[r], heights[basis[r]]
            for c in range(n):
                short -= out[0, c] * normals[r, basis[c]]
                slack -= out[1, c] * normals[c, basis[r]]
            out[2, r], out[3, r] = short, slack
        for r in range(n):
            for c in range(n):
                out[0, c] += out[2, r] * work[r, n + c]
                out[1, c] += out[3, r] * work[c, n + r]


@kernel
def _leaving(normals: Doubles, entering: int, work: Doubles, out: Doubles) -> int:
    """The ratio test, which breaks near ties for the larger pivot. −1 if there is no pivot."""
    n = len(work)
    leaving, best_ratio = -1, np.inf
    for r in range(n):
        pivot = 0.0
        for c in range(n):
            pivot += normals[c, entering] * work[c, n + r]
        ratio = (max(out[0, r], 0.0) + 1e-15) / pivot
        if pivot > MIN_PIVOT and ratio < best_ratio:
            leaving, best_ratio = r, ratio
    return leaving


@kernel
def maximise(
    normals: Doubles,
    heights: Doubles,
    goals: Doubles,
    tolerance: float,
    bases: Indices,
    weights: Doubles,
    points: Doubles,
) -> bool:
    """Maximise each goal over {y : y·normals ≤ heights}, by the dual simplex method.

    The first 2n normals are e₁, −e₁, e₂, … and the last is the guard. Each basis stays dual
    feasible, so its `weights` bound the maximum wherever the pivots stop. Returns False if the
    polytope is empty.
    """
    n, count = normals.shape
    work, out, excess = np.empty((n, 2 * n)), np.empty((4, n)), np.empty(count)
    for v in range(len(goals)):
        basis, goal = bases[v], goals[v]
        if basis[0] == COLD:
            for r in range(n):
                basis[r] = 2 * r + (goal[r] < 0)
        for pivots in range(MAX_PIVOTS + 1):
            _vertex(normals, heights, goal, basis, work, out)
            for j in range(count):
                excess[j] = -heights[j]
            for c in range(n):
                coordinate = out[1, c]
                for j in range(count):
                    excess[j] += coordinate * normals[c, j]
            entering, most = -1, tolerance
            for j in range(count):
                if excess[j] > most:
                    entering, most = j, excess[j]
            if entering < 0 or pivots == MAX_PIVOTS:
                break
            leaving = _leaving(normals, entering, work, out)
            if leaving < 0:
                return False
            basis[leaving] = GUARD if entering == count - 1 else entering
        for r in range(n):
            weights[v, r], points[v, r] = out[0, r], out[1, r]
    return True


@kernel
def demands(
    heights: Doubles,
    bases: Indices,
    weights: Doubles,
    constants: Doubles,
    gains: Doubles,
    following: Indices,
    best: Doubles,
    causes: Indices,
) -> None:
    """Raise `best` to the height that each move demands, and note the move in `causes`.

    The slide of piece i on side a is move 2(i·sides + a), and its jump is the next number.
    """
    pieces, sides, count, n = bases.shape
    for i in range(pieces):
        for a in range(sides):
            j, slide = following[i, a], 2 * (i * sides + a)
            for v in range(count):
                value = constants[i, a, v]
                if value == -np.inf:
                    continue
                for r in range(n):
                    value += weights[i, a, v, r] * heights[i, bases[i, a, v, r]]
                if value + gains[a, v] > best[j, v]:
                    best[j, v], causes[j, v] = value + gains[a, v], slide + 1
                if gains[a, v] > 0 and value > best[i, v]:
                    best[i, v], causes[i, v] = value, slide
