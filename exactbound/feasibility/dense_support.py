"""Goldfarb and Idnani's method in floats, on a dense polyhedron. It is not trusted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import qr_delete
from scipy.linalg.lapack import dtrtrs

from exactbound.feasibility.active_set import Weights, take_in
from exactbound.feasibility.floats import Rounded
from exactbound.matrix.doubles import Doubles, Indices

_NOISE, _LOST = 1e-14, 1e-11


class Support(NamedTuple):
    """The weights of the rows that are tight at `point`, the nearest to 0.

    If the polyhedron seems empty there is no point, and `suspect` conflicts with those rows.
    """

    weights: Weights
    point: Doubles | None
    suspect: int | None = None


@np.errstate(all="ignore")
def propose_support(rounded: Rounded, scales: Doubles | float = 1.0, enough: float = 1) -> Support:
    """Distance is measured in x times `scales`, and a row is satisfied at `enough` times its b.

    Rows are priced from a changing shortlist.
    """
    factors, b = _Factors(rounded, scales), rounded.b * enough
    weights: Weights = {}
    x, size = np.zeros(rounded.rows.width), 0.0
    while len(listed := _shortlist(b - rounded.times(x / scales), list(weights), x)):
        A, began = rounded.dense(listed) / scales, size
        lengths = np.linalg.norm(A, axis=1)
        for _ in listed:
            rounded.work.spend(A.size * 3e-10)
            shortfalls = b[listed] - A @ x
            place = int(np.argmax(shortfalls / lengths))
            worst = int(listed[place])
            if worst in weights or not shortfalls[place] > _NOISE * size:
                break
            shortfall = shortfalls[place] + rounded.b[worst] - b[worst]
            if (grown := take_in(weights, worst, shortfall, factors.split)) is None:
                return Support(dict.fromkeys(factors.rows, 0.0), None, worst)
            weights = grown
            x = factors.point(list(weights))
            size = float(np.linalg.norm(x))
        if not size > began:  # rounding can stall the rise of |x|
            break
    return Support(weights, x / scales)


def _shortlist(shortfalls: Doubles, tight: list[int], x: Doubles) -> Indices:
    """The rows that x violates most, or is nearest to violating; none if it violates none."""
    if not (np.delete(shortfalls, tight) > _NOISE * np.linalg.norm(x)).any():
        return np.zeros(0, np.intp)
    count = min(len(tight) + len(x) + 50, 3 * len(x) + 50)
    shortfalls[tight] = np.inf
    return np.argsort(-shortfalls, kind="stable")[:count]


class _Factors:
    """The chosen rows as the columns of QR, updated as rows are dropped or appended."""

    def __init__(self, rounded: Rounded, scales: Doubles | float) -> None:
        self.rounded, self.scales = rounded, scales
        self.rows: list[int] = []
        most = min(rounded.rows.shape)
        self.Q = np.zeros((rounded.rows.width, most), order="F")
        self.R = np.zeros((most, most), order="F")

    def split(self, rows: list[int], entering: int) -> tuple[Sequence[float], float]:
        self._update(rows)
        inside, outside = self._parts(entering)
        self.entering, shares = (inside, outside), self._solve(inside)
        rate, size = float(outside @ outside), abs(shares).max(initial=1)
        if rate**0.5 > _NOISE * size and len(rows) < len(self.R):
            return shares.tolist(), rate
        # The row depends on the others, and a share that should be 0 must not count as positive.
        return np.where(abs(shares) > _LOST * size, shares, 0).tolist(), 0.0

    def point(self, rows: list[int]) -> Doubles:
        """The point of least norm where the rows are tight. The last is the one last split."""
        m = len(self.rows)
        self.R[:m, m], outside = self.entering
        self.R[m, m] = np.linalg.norm(outside)
        self.Q[:, m] = outside / self.R[m, m]
        self.rows.append(rows[-1])
        x: Doubles = self.Q[:, : m + 1] @ self._solve(self.rounded.b[rows], transposed=True)
        return x

    def _update(self, rows: list[int]) -> None:
        """Drop every row but these."""
        self.rounded.work.spend(1e-4 + len(rows) * (5e-7 + len(self.Q) * 1.2e-9))
        for dropped in set(self.rows).difference(rows):
            m, place = len(self.rows), self.rows.index(dropped)
            Q, R = self.Q[:, :m], self.R[:m, :m]
            qr_delete(Q, R, place, which="col", overwrite_qr=True, check_finite=False)
            del self.rows[place]

    def _solve(self, right: Doubles, transposed: bool = False) -> Doubles:
        if not self.rows:  # LAPACK refuses an empty system
            return right
        # Whole columns are contiguous, so LAPACK reads their upper part with no copy.
        solution: Doubles = dtrtrs(self.R[:, : len(self.rows)], right, trans=transposed)[0]
        return solution

    def _parts(self, place: int) -> tuple[Doubles, Doubles]:
        """A row's coordinates in Q and what is left over, orthogonalised twice for accuracy."""
        Q, row = self.Q[:, : len(self.rows)], self.rounded.dense([place])[0] / self.scales
        inside = row @ Q
        outside = row - Q @ inside
        again = outside @ Q
        return inside + again, outside - Q @ again
