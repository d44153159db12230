"""HiGHS's guess at the basis from which the exact simplex should start. It is not trusted."""

import highspy
import numpy as np
from numpy.typing import NDArray

from exactbound.feasibility.floats import HUGE, Doubles, as_doubles
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.feasibility.simplex import Basis
from exactbound.support.budget import Work

Flags = NDArray[np.bool_]

_TOLERANCE = 1e-9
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
    A, b = as_doubles(polyhedron)
    A /= _largest(A, axis=0)
    lengths = _largest(A, axis=1)
    A, b = A / lengths[:, None], np.clip(b / lengths, -HUGE, HUGE)
    equal = np.isin(np.arange(len(b)), list(polyhedron.equalities))
    solver = _solver(polyhedron.dimension)
    given: list[int] = []
    x = np.zeros(polyhedron.dimension)
    while batch := _most_violated(b - _times(A, x), equal, given, len(x)):
        work.spend(A.size * 2e-9)
        given += batch
        _add_rows(solver, A[batch], b[batch], equal[batch])
        if _run(solver, work) != highspy.HighsModelStatus.kOptimal:
            break
        x = np.array(solver.getSolution().col_value)
    return _basis(solver, given)


def _times(A: Doubles, x: Doubles) -> Doubles:
    """A·x without BLAS, whose rounding, and so the basis chosen, can depend on its threads."""
    product: Doubles = np.einsum("ij,j", A, x)
    return product


def _largest(A: Doubles, axis: int) -> Doubles:
    largest = abs(A).max(axis=axis)
    return np.where(largest > 1e-280, largest, 1.0)


def _most_violated(gaps: Doubles, equal: Flags, given: list[int], dimension: int) -> list[int]:
    shortfall = np.where(equal, abs(gaps), gaps)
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


def _add_rows(solver: highspy.Highs, A: Doubles, b: Doubles, equal: Flags) -> None:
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
    *_, ray = solver.getDualRay()  # type: ignore[attr-defined]
    return Basis(rows, columns, given[int(np.argmax(abs(ray) * loose))])
