"""The radius of Q in L, from a box around it: two sets of multipliers for each axis."""

from math import lcm
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.bounds.orders import interior_point
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.regions import Multipliers, Shape
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import shorten, sqrt
from exactbound.matrix.doubles import Doubles
from exactbound.support.budget import Work

GAP = 1e-4
# What a face may give up for fewer multipliers, which are quicker to check.
SPARSITY_PRICE = 2e-3
# An axis is this many times as long as all that the rounding of its multipliers can add to it.
AXIS_OVER_ROUNDING = 2**20


class Face(NamedTuple):
    """On Q, d·x ≤ size·dual_norm + constant, where d = −Σ y·a."""

    multipliers: Multipliers
    d: Vector
    dual_norm: mpq
    constant: mpq

    def reach(self, size: mpq, centre: Vector) -> mpq:
        return size * self.dual_norm + self.constant - dot(self.d, centre)


class Box:
    def __init__(self, shape: Shape, size: mpq, centre: Vector, work: Work) -> None:
        """The box fits the Q of this size and centre best, and bounds that of any other."""
        inner = shape.inner
        length = 2.0 ** np.frexp(AXIS_OVER_ROUNDING * inner.lengths.sum())[1]
        listed = [_whole(length * y) for y in _proposals(shape, size, centre, work)]
        work.charge(sum(len(y.sides) for y in listed) * 2e-6)
        b = [side.b for side in inner.system.sides]
        faces = [
            Face(y, d, shape.dual_norm(y), shape.constant(y) - _weighted(y, b))
            for y, d in zip(listed, _directions(inner, listed))
        ]
        self.axes = list(zip(faces[::2], faces[1::2]))
        self.normals = [tuple(mpq(length) * entry for entry in each) for each in inner.normals]
        skew = (moved(ahead.d, mpq(1), behind.d) for ahead, behind in self.axes)
        sigma_squared = _least_eigenvalue_bound([ahead.d for ahead, _ in self.axes] + self.normals)
        self.gap = sqrt(max(sigma_squared, mpq(0)), "down")
        self.gap -= sqrt(sum(map(norm_squared, skew), mpq(0)), "up")
        if self.gap < mpq(length) / 1000:
            raise NotDecided("the rows are too ill-conditioned for its proposals")

    def radius_squared(self, size: mpq, centre: Vector) -> mpq:
        widths = [
            shorten(max(ahead.reach(size, centre), behind.reach(size, centre), mpq(0)), "up")
            for ahead, behind in self.axes
        ]
        return shorten(norm_squared(widths) / self.gap**2, "up")

    def evidence(self) -> dict[str, object]:
        axes = [[_listed(face.multipliers) for face in axis] for axis in self.axes]
        return {"normals": self.normals, "axes": axes, "factor": None}


def _proposals(shape: Shape, size: mpq, centre: Vector, work: Work) -> list[Doubles]:
    """Multipliers y ≥ 0 with −Σ y·a near each axis, and then near its opposite."""
    inner = shape.inner
    interior_point.require_box_in_reach(len(inner.sides), len(inner.axes), work)
    weights, offsets, level = shape.polyhedral(float(size))
    room = weights * (offsets - inner.b + inner.sides @ np.array(centre, np.float64))
    level = max(level, 1.01 * float(np.maximum(-room, 0).sum()))  # it must hold the centre
    B, transform = interior_point.whitened(inner.coordinates * weights[:, None])
    proposals = []
    for e in (sign * axis for axis in transform for sign in (1, -1)):
        y = interior_point.farthest(B, room, level, e, GAP, work).multipliers
        proposals.append(weights * _sparser(B, room, level, e, y))
    return proposals


def _sparser(B: Doubles, c: Doubles, level: float, e: Doubles, y: Doubles) -> Doubles:
    """Keep the few largest multipliers, if they can be adjusted to do about as well as all."""
    value = level * y.max() + c @ y
    largest_first = np.argsort(-y * np.linalg.norm(B, axis=1))
    count = B.shape[1] + 1
    while count < len(y) / 2:
        kept = largest_first[:count]
        values = _balanced(B[kept], e, y[kept])
        if values is not None:
            price = level * values.max() + c[kept] @ values - value
            if price <= SPARSITY_PRICE * abs(value):
                return np.bincount(kept, values, len(y)).astype(np.float64)
        count += count // 2 + 1
    values = _balanced(B, e, y)
    return y if values is None else values


def _balanced(B: Doubles, e: Doubles, y: Doubles) -> Doubles | None:
    """y ≥ 0 with Bᵀy = −e, changing least the multipliers that are near 0 or near max y."""
    weights = y * (1 + GAP - y / y.max())
    gram = (B.T * weights) @ B
    gram += 1e-14 * np.trace(gram) * np.eye(len(gram))
    for _ in range(3):
        y = y + weights * (B @ np.linalg.solve(gram, -e - B.T @ y))
    balanced = np.abs(B.T @ y + e).max() <= 1e-13 * (y @ np.abs(B)).max()
    return y if balanced and y.min() >= 0 else None


def _whole(y: Doubles) -> Multipliers:
    rounded = np.rint(y)
    (sides,) = np.nonzero(rounded > 0)
    return Multipliers(sides.tolist(), list(map(int, rounded[sides].tolist())))


def _weighted(y: Multipliers, values: list[mpq]) -> mpq:
    return dot(y.values, map(values.__getitem__, y.sides))


def _directions(inner: InnerRows, listed: list[Multipliers]) -> list[Vector]:
    """−Σ y·a for each set of multipliers."""
    system = inner.system
    common = lcm(*set(system.denominators))
    factors = [-side.sign * (common // side.denominator) for side in system.sides]
    weights = [[0] * len(system) for _ in listed]
    for by_row, y in zip(weights, listed):
        for side, value in zip(*y):
            by_row[system.sides[side].row] += factors[side] * value
    sums = fmpz_mat(weights) * fmpz_mat(list(system.matrix))
    return [tuple(mpq(int(entry), common) for entry in row) for row in sums.tolist()]


def _least_eigenvalue_bound(vectors: list[Vector]) -> mpq:
    """Gershgorin's, for their Gram matrix."""
    entries, common = scaled(entry for vector in vectors for entry in vector)
    matrix = fmpz_mat(len(vectors), len(vectors), entries)
    gram = (matrix * matrix.transpose()).tolist()
    least = min(2 * row[i] - sum(map(abs, row)) for i, row in enumerate(gram))
    return mpq(int(least), common**2)


def _listed(y: Multipliers) -> dict[str, object]:
    return {"sides": y.sides, "multipliers": list(map(mpq, y.values))}
