"""Floating-point guesses at where the exact methods should start. Nothing here is trusted."""

import highspy
import numpy as np
from numpy.typing import NDArray

from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.feasibility.simplex import Basis
from exactbound.feasibility.work import Work

Floats = NDArray[np.float64]

_TOLERANCE = 1e-9
_HUGE = 1e15
_SLICE_SECONDS = 0.5
_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "solver": "simplex",
    "simplex_strategy": 1,  # the serial dual method; "threads" would bind the whole process
    "presolve": "off",  # it leaves no basis when it finds a conflict
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": _TOLERANCE,
}


def propose_basis(polyhedron: Polyhedron, work: Work) -> Basis:
    """The basis at which HiGHS stops. It is given the most violated rows, a batch at a time."""
    A, b = _floats(polyhedron)
    A /= _largest(A, axis=0)
    lengths = _largest(A, axis=1)
    A, b = A / lengths[:, None], np.clip(b / lengths, -_HUGE, _HUGE)
    equal = np.isin(np.arange(len(b)), list(polyhedron.equalities))
    solver = _solver(polyhedron.dimension)
    given: list[int] = []
    x = np.zeros(polyhedron.dimension)
    while batch := _most_violated(np.where(equal, abs(b - A @ x), b - A @ x), given, len(x)):
        work.spend(A.size * 2e-9)
        given += batch
        _add_rows(solver, A[batch], b[batch], equal[batch])
        if _run(solver, work) != highspy.HighsModelStatus.kOptimal:
            break
        x = np.array(solver.getSolution().col_value)
    return _basis(solver, given)


def _floats(polyhedron: Polyhedron) -> tuple[Floats, Floats]:
    """The rows and right sides, each over the size of its row."""
    sizes = polyhedron.sizes
    if max(sizes).bit_length() < 1000:
        A = np.array(polyhedron.rows, dtype=float) / np.array(sizes, dtype=float)[:, None]
    else:
        A = np.array([[entry / size for entry in row] for row, size in zip(polyhedron.rows, sizes)])
    b = [side / size for side, size in zip(polyhedron.b, sizes)]
    # The same rows are tight after all right sides are scaled alike.
    unit = sorted(abs(side) for side in b if side) or [1]
    middle = unit[len(unit) // 2]
    return A, np.array([float(max(-_HUGE, min(side / middle, _HUGE))) for side in b])


def _largest(A: Floats, axis: int) -> Floats:
    largest = abs(A).max(axis=axis)
    return np.where(largest > 1e-280, largest, 1.0)


def _most_violated(shortfall: Floats, given: list[int], dimension: int) -> list[int]:
    shortfall[given] = -np.inf
    if not (shortfall > _TOLERANCE).any():
        return []
    count = min(3 * dimension + 50, len(shortfall) - len(given))
    return sorted(np.argsort(-shortfall, kind="stable")[:count].tolist())


def _solver(dimension: int) -> highspy.Highs:
    solver = highspy.Highs()
    for name, value in _OPTIONS.items():
        solver.setOptionValue(name, value)
    solver.addVars(dimension, np.full(dimension, -np.inf), np.full(dimension, np.inf))
    return solver


def _add_rows(solver: highspy.Highs, A: Floats, b: Floats, equal: NDArray[np.bool_]) -> None:
    rows, columns = np.nonzero(A)
    starts = np.searchsorted(rows, np.arange(len(b))).astype(np.int32)
    upper = np.where(equal, b, np.inf)
    solver.addRows(len(b), b, upper, len(rows), starts, columns.astype(np.int32), A[rows, columns])


def _run(solver: highspy.Highs, work: Work) -> highspy.HighsModelStatus:
    """Iterate in slices, between which the work is counted and an interrupt is seen."""
    cost = 2e-5 + solver.getNumNz() * 5e-9
    solver.setOptionValue("simplex_iteration_limit", int(_SLICE_SECONDS / cost) + 100)
    while True:
        solver.run()
        work.spend(cost * max(solver.getInfo().simplex_iteration_count, 1))
        if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kIterationLimit:
            return status


def _basis(solver: highspy.Highs, given: list[int]) -> Basis:
    found, basic = solver.getBasis(), highspy.HighsBasisStatus.kBasic
    rows = [i for i, status in zip(given, found.row_status) if status != basic]
    columns = [j for j, status in enumerate(found.col_status) if status == basic]
    if not found.valid or len(rows) != len(columns):
        return Basis()
    if solver.getModelStatus() != highspy.HighsModelStatus.kInfeasible:
        return Basis(rows, columns)
    loose = [status == basic for status in found.row_status]
    return Basis(rows, columns, given[int(np.argmax(abs(solver.getDualRay()[2]) * loose))])


def propose_support(polyhedron: Polyhedron, work: Work) -> list[int]:
    """The rows that seem tight at the point nearest 0, by Lawson and Hanson's reduction to NNLS."""
    from scipy.optimize import nnls

    A, b = _floats(polyhedron)
    given: list[int] = []
    support: list[int] = []
    x = np.zeros(polyhedron.dimension)
    target = np.append(x, 1.0)
    while batch := _most_violated(b - A @ x, given, len(x)):
        given += batch
        work.spend(A.size * 2e-9 + len(given) * len(x) * min(len(given), len(x)) * 4e-9)
        try:
            weights, _ = nnls(np.vstack([A[given].T, b[given]]), target, maxiter=30 * len(given))
        except RuntimeError:
            break
        support = [i for i, weight in zip(given, weights) if weight > 0]
        x = np.linalg.lstsq(A[support], b[support])[0]
    return support
