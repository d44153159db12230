"""Small dense linear programs, by HiGHS. Its answers are proposals."""

import highspy
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TOLERANCE = 1e-9
OPTIONS: dict[str, bool | float | str] = {
    "output_flag": False,
    "presolve": "off",
    "solver": "simplex",
    "simplex_iteration_limit": 5_000,
    "primal_feasibility_tolerance": TOLERANCE,
    "small_matrix_value": 1e-12,
}


class Solver:
    """One instance serves a whole search: making a new one costs as much as a solve."""

    def __init__(self) -> None:
        self.highs = highspy.Highs()
        for option, value in OPTIONS.items():
            self.highs.setOptionValue(option, value)

    @property
    def iterations(self) -> int:
        """How many the last solve took."""
        return max(0, self.highs.getInfo().simplex_iteration_count)

    def maximise(self, costs: Floats, rows: Floats, lower: Floats, upper: Floats) -> Floats | None:
        """The x with lower ≤ rows·x ≤ upper and the greatest costs·x, if one is found."""
        highs, count = self.highs, len(costs)
        highs.clearModel()
        highs.addVars(count, np.full(count, -np.inf), np.full(count, np.inf))
        highs.changeColsCost(count, np.arange(count), -costs / (np.abs(costs).max() or 1))
        row, column = np.nonzero(rows)
        starts = np.searchsorted(row, np.arange(len(rows)))
        highs.addRows(len(rows), lower, upper, len(row), starts, column, rows[row, column])
        highs.run()
        optimal = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        return np.array(highs.getSolution().col_value) if optimal else None
