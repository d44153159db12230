"""HiGHS's guess at the basis from which the exact simplex should start. It is not trusted.

HiGHS minimises t ≥ 0 subject to a·x + wt ≥ b on each row, for weights w > 0. That program always
has an optimum, which HiGHS finds far more surely than a ray of an infeasible one. If t > 0, its
multipliers are Farkas's. A row with one entry is given as a bound instead. The other rows are given
a batch at a time, the most violated first, so a tall system costs little more than a square one.
"""

from typing import NamedTuple

import numpy as np

from exactbound.feasibility.floats import HUGE, Rounded
from exactbound.feasibility.highs import TOLERANCE, LinearProgram
from exactbound.feasibility.simplex import Basis
from exactbound.matrix.doubles import CompressedRows, Doubles, Indices

NO_ROW = -1


class Proposal(NamedTuple):
    """A basis and, if the polyhedron seems to have a point, a positive multiple of that point."""

    basis: Basis
    point: Doubles | None = None


class _Bounds(NamedTuple):
    """The tightest bounds on each variable, and the rows that they come from."""

    lower: Doubles
    upper: Doubles
    lower_rows: Indices
    upper_rows: Indices


def propose_basis(rounded: Rounded, attempt: int) -> Proposal:
    """Each attempt weights the rows differently, and so may end at another basis."""
    return _Search(rounded, attempt).run()


class _Search:
    def __init__(self, rounded: Rounded, attempt: int) -> None:
        self.rounded = rounded
        self.scales = rounded.column_sizes()  # HiGHS's variables are x times these
        self.bounds = _bounds(rounded, self.scales)
        self.weights = np.ones(len(rounded.b))
        if attempt:
            self.weights = 10 ** np.random.default_rng(attempt).uniform(-2, 2, len(rounded.b))
        self.program = LinearProgram()
        self.given: Indices = np.zeros(0, np.intp)  # an equality is given twice

    def run(self) -> Proposal:
        lower, upper = self.bounds.lower, self.bounds.upper
        costs = np.append(np.zeros(len(lower)), 1)
        self.program.start(costs, np.append(lower, 0), np.append(upper, np.inf))
        x = np.where(np.isfinite(lower), lower, np.where(np.isfinite(upper), upper, 0))
        while len(batch := self._most_violated(x)):
            self._give(batch, 1)
            self._give(batch[self.rounded.equal[batch]], -1)
            optimal, solution = self.program.solve(self.rounded.work), self.program.point
            x = solution[:-1]
            if not optimal or solution[-1] > TOLERANCE:
                return Proposal(self._basis(x))
        return Proposal(self._basis(x), x / self.scales)

    def _most_violated(self, x: Doubles) -> Indices:
        gaps = self.rounded.b - self.rounded.times(x / self.scales)
        shortfalls = np.where(self.rounded.equal, abs(gaps), gaps)
        for rows in (self.given, self.bounds.lower_rows, self.bounds.upper_rows):
            shortfalls[rows[rows != NO_ROW]] = -np.inf
        if not (shortfalls > TOLERANCE).any():
            return self.given[:0]
        count = min(3 * len(x) + 50, int((shortfalls > -np.inf).sum()))
        return np.sort(np.argsort(-shortfalls, kind="stable")[:count])

    def _give(self, batch: Indices, sign: int) -> None:
        rows = self.rounded.take(batch)
        values, owners = rows.values / self.scales[rows.columns], rows.rows
        sizes = np.zeros(len(batch))
        np.maximum.at(sizes, owners, abs(values))
        sizes = sign * np.where(sizes > 1e-280, sizes, 1)
        ends = rows.starts[1:]
        elastic = CompressedRows(
            np.insert(values / sizes[owners], ends, self.weights[batch]),
            np.insert(rows.columns, ends, rows.width),
            rows.starts + np.arange(len(batch) + 1),
            rows.width + 1,
        )
        self.program.add_rows(elastic, np.clip(self.rounded.b[batch] / sizes, -HUGE, HUGE))
        self.given = np.concatenate([self.given, batch])

    def _basis(self, x: Doubles) -> Basis:
        """The tight rows and bounds, on the variables that are basic or held by those bounds."""
        lower, upper, lower_rows, upper_rows = self.bounds
        holders = np.where(abs(x - lower) <= abs(x - upper), lower_rows, upper_rows)
        if (basic := self.program.basic) is None:
            columns = np.flatnonzero(holders != NO_ROW)
            return Basis(holders[columns].tolist(), columns.tolist())
        tight, suspect = ~basic.rows, None
        if basic.columns[-1]:  # with t there is one tight row too many
            weightiest = int(np.argmax(np.where(tight, self.program.duals, -np.inf)))
            tight[weightiest], suspect = False, int(self.given[weightiest])
            pressed = np.where(self.program.reduced_costs[:-1] > 0, lower_rows, upper_rows)
            holders = np.where(lower == upper, pressed, holders)
        held = ~basic.columns[:-1] & (holders != NO_ROW)
        rows = [*self.given[tight].tolist(), *holders[held].tolist()]
        columns = np.flatnonzero(basic.columns[:-1] | held)
        return Basis(rows, columns.tolist(), suspect) if len(rows) == len(columns) else Basis()


def _bounds(rounded: Rounded, scales: Doubles) -> _Bounds:
    n = len(scales)
    lower, upper = [-np.inf] * n, [np.inf] * n
    lower_rows, upper_rows = [NO_ROW] * n, [NO_ROW] * n
    singles = np.flatnonzero(rounded.row_lengths() == 1)
    rows = rounded.take(singles)
    limits = rounded.b[singles] / rows.values * scales[rows.columns]
    facts = singles, rounded.equal[singles], rows.columns, rows.values, limits
    for i, equal, j, entry, limit in zip(*(fact.tolist() for fact in facts)):
        if lower[j] <= limit <= upper[j]:  # a bound that would cross another stays a row
            if entry > 0 or equal:
                lower[j], lower_rows[j] = limit, i
            if entry < 0 or equal:
                upper[j], upper_rows[j] = limit, i
    return _Bounds(np.array(lower), np.array(upper), np.array(lower_rows), np.array(upper_rows))
