"""The one way in which HiGHS is called. Its answers are proposals, and are never trusted."""

from typing import NamedTuple

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from exactbound.matrix.doubles import CompressedRows, Doubles
from exactbound.support.budget import SLICE_SECONDS, Work

Flags = NDArray[np.bool_]
_ModelStatus = highspy.HighsModelStatus

TOLERANCE = 1e-9

_OPTIONS: dict[str, bool | int | float | str] = {
    "output_flag": False,
    "solver": "simplex",
    "simplex_strategy": 1,  # the serial dual method; "threads" would bind the whole process
    "presolve": "off",  # it leaves no basis when it finds a conflict
    "small_matrix_value": 1e-12,
    "primal_feasibility_tolerance": TOLERANCE,
    "dual_feasibility_tolerance": TOLERANCE / 10,
}


class Basic(NamedTuple):
    """Which variables, and the slacks of which rows, are in the basis."""

    columns: Flags
    rows: Flags


class LinearProgram:
    """Minimise costs·x within bounds on x and on rows·x. Scale the data to about 1 first.

    Making one costs as much as a small solve, so `start` again with the same one. Rows that are
    added after a solve are taken in from the last basis.

    >>> program = LinearProgram()
    >>> program.start(np.array([1.0, 2.0]), lower=0)
    >>> program.add_rows(np.array([[1.0, 1.0]]), lower=3)
    >>> program.iterate(100), program.point.tolist(), program.duals.tolist()
    (True, [3.0, 0.0], [1.0])
    """

    def __init__(self) -> None:
        self._highs = highspy.Highs()
        for name, value in _OPTIONS.items():
            self._highs.setOptionValue(name, value)

    def start(self, costs: Doubles, lower: ArrayLike = -np.inf, upper: ArrayLike = np.inf) -> None:
        """Begin a program with these variables and no rows."""
        count = len(costs)
        self._highs.clearModel()
        self._highs.addVars(count, _filled(lower, count), _filled(upper, count))
        self.set_costs(costs)

    def set_costs(self, costs: Doubles) -> None:
        self._highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)

    def add_rows(
        self, rows: Doubles | CompressedRows, lower: ArrayLike = -np.inf, upper: ArrayLike = np.inf
    ) -> None:
        if not isinstance(rows, CompressedRows):
            rows = CompressedRows.of_dense(rows)
        self._highs.addRows(
            rows.height,
            _filled(lower, rows.height),
            _filled(upper, rows.height),
            len(rows.values),
            rows.starts[:-1].astype(np.int32),
            rows.columns.astype(np.int32),
            rows.values,
        )

    def iterate(self, limit: int) -> bool:
        """Make at most so many iterations, and say whether they reached the optimum."""
        self._highs.setOptionValue("simplex_iteration_limit", limit)
        self._highs.run()
        return self._highs.getModelStatus() == _ModelStatus.kOptimal

    def solve(self, work: Work) -> bool:
        """Iterate to the end, and say whether that is the optimum. Raises `NotDecided` past `work`.

        It goes a slice at a time, since HiGHS swallows any exception in a callback, even Ctrl-C.
        """
        highs = self._highs
        cost = 1e-5 + highs.getNumNz() * 5e-9 + (highs.getNumRow() + highs.getNumCol()) * 2e-8
        while True:
            highs.setOptionValue("time_limit", highs.getRunTime() + work.budget.time_left())
            optimal = self.iterate(int(SLICE_SECONDS / cost) + 50)
            work.spend(cost * (self.iterations + 10))
            if highs.getModelStatus() not in (
                _ModelStatus.kIterationLimit,
                _ModelStatus.kTimeLimit,
            ):
                return optimal

    @property
    def iterations(self) -> int:
        """How many the last call of `iterate` made."""
        return max(0, self._highs.getInfo().simplex_iteration_count)

    @property
    def point(self) -> Doubles:
        return np.array(self._highs.getSolution().col_value)

    @property
    def duals(self) -> Doubles:
        """A multiplier for each row: positive at its lower bound, and negative at its upper."""
        return np.array(self._highs.getSolution().row_dual)

    @property
    def reduced_costs(self) -> Doubles:
        """The same for the bounds of each variable."""
        return np.array(self._highs.getSolution().col_dual)

    @property
    def basic(self) -> Basic | None:
        """None if there is no basis yet."""
        if not self._highs.getBasis().valid:
            return None
        # Each member is j for column j, or −1 − i for row i.
        _, members = self._highs.getBasicVariables()  # type: ignore[attr-defined]
        columns = np.zeros(self._highs.getNumCol(), np.bool_)
        rows = np.zeros(self._highs.getNumRow(), np.bool_)
        columns[members[members >= 0]] = True
        rows[-1 - members[members < 0]] = True
        return Basic(columns, rows)


def _filled(values: ArrayLike, count: int) -> Doubles:
    return np.full(count, values, np.float64)
