"""Moving the centre across L until it lies deep inside every outer side. Nothing inner changes."""

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.gains import lengths_squared, violations
from exactbound.bounds.orders.frame import exact_point, products
from exactbound.bounds.orders.inner import InnerRows
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import shorten, sqrt
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

MARGIN = mpq(1001, 1000)
# Every row gets this share of the largest shortfall to spare, since floats miss a tiny one.
SPARE = 1e-7
SHIFT_BITS = 128


def shortfalls(problem: Problem, outer: list[int], centre: Vector, rho: mpq) -> list[mpq]:
    """For each outer row, by what distance the centre misses a·z − b ≥ W|a|² + ρ|a|, or more."""
    system, model = problem.system, problem.model
    size = 0 if model.kind == "projection" else model.step_bound
    v, squares = violations(system, centre), lengths_squared(system)
    found = []
    for i in outer:
        past = v[i] + size * squares[i]
        found.append(rho + past / sqrt(squares[i], "down" if past > 0 else "up"))
    return found


def deepened(problem: Problem, inner: InnerRows, centre: Vector, rho: mpq, work: Work) -> Vector:
    system = problem.system
    needed = np.array(shortfalls(problem, inner.outer, centre, rho * MARGIN), np.float64)
    if needed.max() <= 0:
        return centre
    # The normals and the columns that no inner row uses are a basis of L⊥. An outer row may lie
    # so near L that only exact products find its part there.
    matrix, normals = system.matrix.take(inner.outer), inner.frame.normals(work)
    unused = sorted(set(matrix.used_columns) - set(inner.columns))
    width = len(normals) + len(unused)
    work.spend(len(matrix) * width * (2e-7 + min(len(matrix), width) * 1e-8))
    shared = matrix.take_columns(inner.columns)
    parts = [products(shared, matrix.sizes, normal, work) for normal in normals]
    rows = np.column_stack([*parts, matrix.take_columns(unused).doubles(matrix.sizes)])
    lengths = np.sqrt(
        [square / size**2 for square, size in zip(matrix.norms_squared, matrix.sizes)]
    )
    across = np.linalg.norm(rows, axis=1)
    needed *= lengths / across
    shift = _shortest(rows / across[:, None], needed / needed.max() + SPARE) * needed.max()
    sizes = exact_point(shift * float(MARGIN))
    along_normals = [dot(sizes, column) for column in zip(*normals)]
    moves = dict(zip(inner.columns, along_normals)) | dict(zip(unused, sizes[len(normals) :]))
    return tuple(
        entry + shorten(moves.get(column, mpq(0)), "up", SHIFT_BITS)
        for column, entry in enumerate(centre)
    )


def _shortest(rows: Doubles, needed: Doubles) -> Doubles:
    """The least w with rows·w ≥ needed, by Lawson and Hanson's reduction to least squares."""
    from scipy.optimize import nnls

    stacked = np.vstack([rows.T, needed])
    try:
        weights, _ = nnls(stacked, np.append(np.zeros(rows.shape[1]), 1), maxiter=30 * len(rows))
    except (RuntimeError, np.linalg.LinAlgError):
        raise NotDecided("no centre was found inside the rows that are in no conflict") from None
    tight = weights > 0
    return np.asarray(np.linalg.lstsq(rows[tight], needed[tight])[0], np.float64)
