"""The one linear program that the proposals need: max e·p subject to Σ (−Bp − c)⁺ ≤ level.

Its dual is min level·max y + c·y subject to Bᵀy = −e and y ≥ 0. B is tall and dense, so a step of
Mehrotra's predictor-corrector method costs one small Gram matrix. On real tables that is 2 to 20
times as fast as the simplex method, and it is indifferent to the scale of the columns.
"""

from typing import NamedTuple

import numpy as np

from exactbound.errors import NotDecided
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

MAX_ITERATIONS = 200
USUAL_ITERATIONS = 20
RESIDUAL = 1e-7
TO_BOUNDARY = 0.9


class Optimum(NamedTuple):
    point: Doubles  # p
    multipliers: Doubles  # y


class Iterate(NamedTuple):
    """Or a change to one. The pairs (y, slack) and (room, excess) are complementary."""

    p: Doubles
    y: Doubles
    room: Doubles  # max y − y
    excess: Doubles  # at least −Bp − c
    slack: Doubles  # Bp + c + excess

    @property
    def gap(self) -> float:
        return float(self.y @ self.slack + self.room @ self.excess)

    def moved(self, change: "Iterate") -> "Iterate":
        """As far along `change` as keeps everything positive, on each side of the duality."""
        dual = min(_reach(self.y, change.y), _reach(self.room, change.room))
        primal = min(_reach(self.excess, change.excess), _reach(self.slack, change.slack))
        return Iterate(
            self.p + primal * change.p,
            self.y + dual * change.y,
            self.room + dual * change.room,
            self.excess + primal * change.excess,
            self.slack + primal * change.slack,
        )


def iteration_seconds(rows: int, columns: int) -> float:
    return 1e-4 + rows * (6e-8 + columns**2 * 5e-11)


def require_box_in_reach(rows: int, rank: int, work: Work) -> None:
    """A box takes two programs for each axis."""
    if not work.affords(2 * rank * USUAL_ITERATIONS * iteration_seconds(rows, rank)):
        raise NotDecided("its linear programs are past the budget; a time limit sets a larger one")


def farthest(B: Doubles, c: Doubles, level: float, e: Doubles, gap: float, work: Work) -> Optimum:
    """Solve to this relative gap, or as near as it gets. B should have orthonormal columns."""
    scale, length = float(np.abs(c).mean() + level / len(B)), float(np.linalg.norm(e))
    c, level, e = c / scale, level / scale, e / length
    now = _start(B, c, level)
    for _ in range(MAX_ITERATIONS):
        newton = NewtonSystem(B, c, level, e, now)
        if newton.feasible and now.gap <= gap * max(abs(e @ now.p), level * now.y.max()):
            break
        work.spend(iteration_seconds(*B.shape))
        try:
            now = newton.step()
        except (FloatingPointError, np.linalg.LinAlgError):
            break  # the optimum is so near that the equations have lost their rank
    return Optimum(now.p * scale, now.y * length)


def _start(B: Doubles, c: Doubles, level: float) -> Iterate:
    """At p = 0, with the level spread evenly, and the complementary products about equal."""
    excess = np.full(len(B), level / len(B))
    slack = np.maximum(c, 0) + excess
    y = 1 / slack
    y /= np.sqrt((y**2 @ B**2).mean())
    top = y.max() * max(2.0, slack.min() / excess[0])
    return Iterate(np.zeros(B.shape[1]), y, top - y, excess, slack)


class NewtonSystem:
    """The linearised conditions for an optimum, reduced to the changes in p and in max y."""

    def __init__(self, B: Doubles, c: Doubles, level: float, e: Doubles, now: Iterate) -> None:
        self.B, self.now = B, now
        self.balance = B.T @ now.y + e
        self.mismatch = c + B @ now.p + now.excess - now.slack
        self.unspent = level - now.excess.sum()
        self.feasible = bool(np.abs(self.balance).max() <= RESIDUAL)
        self.pressure = now.excess / now.room
        self.weights = 1 / (now.slack / now.y + self.pressure)

    def step(self) -> Iterate:
        now, matrix = self.now, self._matrix()
        first, second = -now.y * now.slack, -now.room * now.excess
        predictor = self._change(matrix, first, second)
        target = (now.moved(predictor).gap / now.gap) ** 2 * now.gap / (2 * len(now.y))
        first += target - predictor.y * predictor.slack
        second += target - predictor.room * predictor.excess
        return now.moved(self._change(matrix, first, second))

    def _matrix(self) -> Doubles:
        weighted = self.B * np.sqrt(self.weights)[:, None]
        coupling = self.weights * self.pressure
        border = -self.B.T @ coupling
        corner = -coupling @ (self.now.slack / self.now.y)
        return np.block([[weighted.T @ weighted, border[:, None]], [border, corner]])

    def _change(self, matrix: Doubles, first: Doubles, second: Doubles) -> Iterate:
        """The change that adds these to the two complementary products."""
        now, B = self.now, self.B
        partial = self.weights * (first / now.y - second / now.room - self.mismatch)
        last = self.unspent - (second / now.room).sum() - self.pressure @ partial
        right = np.append(B.T @ partial + self.balance, last)
        solution = np.asarray(np.linalg.solve(matrix, right), np.float64)
        p, top = solution[:-1], solution[-1]
        y = partial + self.weights * (self.pressure * top - B @ p)
        room = top - y
        excess = (second - now.excess * room) / now.room
        return Iterate(p, y, room, excess, (first - now.slack * y) / now.y)


def _reach(values: Doubles, changes: Doubles) -> float:
    return TO_BOUNDARY / max(TO_BOUNDARY, float((-changes / values).max()))


def whitened(rows: Doubles) -> tuple[Doubles, Doubles]:
    """rows·T with orthonormal columns, and T. The columns of `rows` must be independent."""
    transform = np.linalg.inv(np.linalg.qr(rows, mode="r"))
    return rows @ transform, transform
