"""Moving the centre across L until it lies deep inside every outer side. Nothing inner changes."""

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.gains import lengths_squared, violations
from exactbound.bounds.orders.inner import InnerRows, exact_point
from exactbound.errors import NotDecided
from exactbound.exact.linear import moved
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

MARGIN = mpq(1001, 1000)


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
    matrix, columns = system.matrix.take(inner.outer), system.matrix.used_columns
    work.spend(len(matrix) * len(columns) * (2e-7 + min(len(matrix), len(columns)) * 1e-8))
    rows = matrix.take_columns(columns).doubles(matrix.sizes)
    rows /= np.linalg.norm(rows, axis=1)[:, None]
    shared = np.searchsorted(columns, inner.columns)
    rows[:, shared] -= rows[:, shared] @ inner.axes.T @ inner.axes
    needed = np.array(shortfalls(problem, inner.outer, centre, rho * MARGIN), np.float64)
    if needed.max() <= 0:
        return centre
    shift = np.zeros(system.dimension)
    shift[columns] = _shortest(rows, needed / needed.max()) * needed.max() * float(MARGIN)
    return moved(centre, mpq(1), exact_point(shift))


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
