"""Proposals for the centre z, in L. Any z is sound, and one that few rows reject does best."""

import numpy as np

from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.interior_point import farthest, iteration_seconds, whitened
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles
from exactbound.steps import StepModel
from exactbound.support.budget import Work

GAP = 1e-6
NEWTON_STEPS = 30


def least_total_gain(inner: InnerRows, model: StepModel, work: Work) -> Vector:
    """A hinge loss for constant steps, and least squares for projections."""
    if model.kind == "projection":
        unit = inner.coordinates / inner.lengths[:, None]
        point = _least_squares(unit, inner.b / inner.lengths, work)
    else:
        # The two sides of an equality add up to |v|, and its gain is that and a constant.
        one_sided = [inner.system.relations[side.row] != "=" for side in inner.system.sides]
        targets = inner.b + _depths(inner, model) * np.array(one_sided)
        point = _least_hinge(inner.coordinates, targets, work)
    return inner.frame.point(point)


def least_threshold(inner: InnerRows, model: StepModel, penalty: float, work: Work) -> Vector:
    """Minimise h + penalty·|z|₁, where every row's gain gives a threshold of at most h.

    As the multipliers of such constraints sum to at most 1, adding their excesses enforces them.
    """
    count, rank = inner.coordinates.shape
    unit = inner.coordinates / inner.lengths[:, None]
    rows = np.block(
        [
            [unit, np.ones((count, 1))],
            [np.zeros(rank), -1],
            [penalty * np.vstack([np.eye(rank), -np.eye(rank)]), np.zeros((2 * rank, 1))],
        ]
    )
    targets = np.append((inner.b + _depths(inner, model)) / inner.lengths, np.zeros(2 * rank + 1))
    return inner.frame.point(_least_hinge(rows, targets, work)[:-1])


def _depths(inner: InnerRows, model: StepModel) -> Doubles:
    """How far inside each side z must lie for its gain to be 0."""
    size = 0.0 if model.kind == "projection" else float(model.step_bound)
    return size * inner.lengths**2 / 2


def _least_hinge(rows: Doubles, targets: Doubles, work: Work) -> Doubles:
    """Minimise Σ (targets − rows·z)⁺: maximise the t for which that and t⁺ sum to a fixed level."""
    count, width = rows.shape
    level = 2 * float(np.maximum(targets, 0).sum())
    if not level:
        return np.zeros(width)
    B, transform = whitened(rows)
    with_t = np.block([[B, np.zeros((count, 1))], [np.zeros(width), -1]])
    along_t = np.append(np.zeros(width), 1)
    optimum = farthest(with_t, np.append(-targets, 0), level, along_t, GAP, work)
    return transform @ optimum.point[:-1]


def _least_squares(rows: Doubles, targets: Doubles, work: Work) -> Doubles:
    """Minimise Σ ((targets − rows·z)⁺)², by Newton's method with halved steps."""
    B, transform = whitened(rows)
    z = np.zeros(B.shape[1])

    def loss(point: Doubles) -> float:
        return float((np.maximum(targets - B @ point, 0) ** 2).sum())

    for _ in range(NEWTON_STEPS):
        work.spend(iteration_seconds(*B.shape))
        before, residuals = loss(z), targets - B @ z
        active = B[residuals >= 0]
        hessian = active.T @ active + 1e-12 * np.eye(len(z))
        step = np.linalg.solve(hessian, active.T @ residuals[residuals >= 0])
        z = next((z + step / 2**i for i in range(30) if loss(z + step / 2**i) < before), z)
        if loss(z) >= before * (1 - GAP):
            break
    return transform @ z
