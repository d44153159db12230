"""A floating-point guess at the rows that are tight at the nearest point. It is not trusted."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import qr_delete, solve_triangular

from exactbound.feasibility.active_set import Weights, take_in
from exactbound.feasibility.floats import Doubles, as_doubles
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.support.budget import Work

_NOISE = 1e-14


@np.errstate(all="ignore")
def propose_support(polyhedron: Polyhedron, work: Work) -> list[int]:
    A, b = as_doubles(polyhedron)
    factors, lengths = _Factors(A, work), np.linalg.norm(A, axis=1)
    weights: Weights = {}
    x, size = np.zeros(polyhedron.dimension), -1.0
    while size < (size := float(np.linalg.norm(x))):  # rounding can stall the rise of |x|
        work.spend(A.size * 1e-9)
        shortfalls = b - A @ x
        worst = int(np.argmax(shortfalls / lengths))
        if worst in weights or shortfalls[worst] <= _NOISE * size:
            break
        if (grown := take_in(weights, worst, shortfalls[worst], factors.split)) is None:
            break
        weights = grown
        x = factors.point(list(weights), b)
    return list(weights)


class _Factors:
    """The chosen rows as the columns of QR, updated as rows are dropped or appended."""

    def __init__(self, A: Doubles, work: Work) -> None:
        self.A, self.work = A, work
        self.rows: list[int] = []
        most = min(A.shape)
        self.Q, self.R = np.zeros((A.shape[1], most), order="F"), np.zeros((most, most), order="F")

    def split(self, rows: list[int], entering: int) -> tuple[Sequence[float], float]:
        Q, R = self._of(rows)
        inside, outside = _parts(Q, self.A[entering])
        rate = float(outside @ outside)
        independent = rate > _NOISE**2 and len(rows) < len(self.R)
        return solve_triangular(R, inside, check_finite=False).tolist(), rate * independent

    def point(self, rows: list[int], b: Doubles) -> Doubles:
        Q, R = self._of(rows)
        x: Doubles = Q @ solve_triangular(R, b[rows], trans="T", check_finite=False)
        return x

    def _of(self, rows: list[int]) -> tuple[Doubles, Doubles]:
        self.work.spend(1e-4 + len(rows) * len(self.Q) * 4e-9)
        for dropped in set(self.rows).difference(rows):
            m, place = len(self.rows) - 1, self.rows.index(dropped)
            Q, R = qr_delete(*self._current(), place, which="col", check_finite=False)
            self.Q[:, :m], self.R[:m, :m] = Q[:, :m], R[:m]
            del self.rows[place]
        for added in rows[len(self.rows) :]:
            m = len(self.rows)
            self.R[:m, m], outside = _parts(self.Q[:, :m], self.A[added])
            self.R[m, m] = np.linalg.norm(outside)
            self.Q[:, m] = outside / self.R[m, m]
            self.rows.append(added)
        return self._current()

    def _current(self) -> tuple[Doubles, Doubles]:
        m = len(self.rows)
        return self.Q[:, :m], self.R[:m, :m]


def _parts(Q: Doubles, row: Doubles) -> tuple[Doubles, Doubles]:
    """The row's coordinates in Q and what is left over, orthogonalised twice for accuracy."""
    inside = row @ Q
    outside = row - Q @ inside
    again = outside @ Q
    return inside + again, outside - Q @ again
