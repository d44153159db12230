"""The radius of Q in L, from a box around it: two sets of multipliers for each axis."""

from itertools import compress
from math import lcm
from typing import NamedTuple

import numpy as np
from flint import fmpz_mat
from gmpy2 import mpq

from exactbound.bounds.gains import violations
from exactbound.bounds.orders import interior_point
from exactbound.bounds.orders.inner import LONGEST, InnerRows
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
# Multipliers are corrected, at most so often, while d misses its axis by this share of its length.
MISS, CORRECTIONS = 1e-4, 5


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
        normals = inner.frame.normals(work)
        listed = [_whole(length * y) for y in _proposals(shape, size, centre, work)]
        listed, directions = _refined(inner, listed, length, work)
        b = [side.b for side in inner.system.sides]
        faces = [
            Face(y, d, shape.dual_norm(y), shape.constant(y) - _weighted(y, b))
            for y, d in zip(listed, directions)
        ]
        self.axes = list(zip(faces[::2], faces[1::2]))
        self.normals = [tuple(mpq(length) * entry for entry in each) for each in normals]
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
    by_row = violations(inner.system, centre)
    at_centre = np.array([side.sign * float(by_row[side.row]) for side in inner.system.sides])
    room = weights * (offsets - at_centre)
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


def _refined(
    inner: InnerRows, listed: list[Multipliers], length: float, work: Work
) -> tuple[list[Multipliers], list[Vector]]:
    """The multipliers and their d. Those for a thin axis need more digits than a float has."""
    identity = np.eye(len(inner.axes))
    targets = length * np.array([sign * axis for axis in identity for sign in (1, -1)])
    for remaining in range(CORRECTIONS, -1, -1):
        work.charge(sum(len(y.sides) for y in listed) * 2e-6)
        directions = _directions(inner, listed)
        misses = np.array(directions, np.float64) @ inner.axes.T - targets
        wide = np.linalg.norm(misses, axis=1) > MISS * length
        if not remaining or not wide.any():
            break
        for i in np.flatnonzero(wide):
            work.spend(5 * interior_point.iteration_seconds(len(listed[i].sides), len(identity)))
            listed[i] = _corrected(inner.coordinates, listed[i], misses[i])
    return listed, directions


def _corrected(coordinates: Doubles, y: Multipliers, miss: Doubles) -> Multipliers:
    """Add `miss` to Σ y·a, changing each multiplier by a small share of itself."""
    roots = np.sqrt(np.array(y.values, np.float64))
    rows = coordinates[y.sides] * roots[:, None]
    scales = np.linalg.norm(rows, axis=0) + 1 / LONGEST
    changes = roots * np.linalg.lstsq((rows / scales).T, miss / scales)[0]
    values = [value + round(change) for value, change in zip(y.values, changes.tolist())]
    kept = [value > 0 for value in values]
    return Multipliers(list(compress(y.sides, kept)), list(compress(values, kept)))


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
    margin = min(2 * row[i] - sum(map(abs, row)) for i, row in enumerate(gram))
    return mpq(int(margin), common**2)


def _listed(y: Multipliers) -> dict[str, object]:
    return {"sides": y.sides, "multipliers": list(map(mpq, y.values))}
