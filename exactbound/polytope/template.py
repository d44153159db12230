"""The search's picture of the problem, in floats and in orthonormal coordinates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from gmpy2 import mpq

from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.rounding import sqrt
from exactbound.matrix.doubles import Doubles
from exactbound.polytope.chart import Chart
from exactbound.polytope.kernels import COLD, GUARD, Flags, Indices

CEILING = 2.0**20  # every height starts here; past it a float cannot tell a contraction
FAR = mpq(10**30)  # stands for any greater length
RIGHT_ANGLE = 1e-13  # a smaller cosine is meant to be 0, and is made so in the end


@dataclass(frozen=True)
class Walls:
    """Side a is violated where normals[a]·z ≤ offsets[a], and overshoots by at most steps[a].

    A coordinate z_i is units[i] times the chart's y_i. At `origin`, |x| has its least, `altitude`.
    """

    normals: Doubles
    offsets: Doubles
    steps: Doubles
    units: Doubles
    origin: Doubles
    altitude: float

    @classmethod
    def of(cls, chart: Chart) -> "Walls":
        squares = [norm_squared(axis) for axis in chart.basis]
        units = [sqrt(square / squares[0], "up") for square in squares]
        normals, offsets, steps = [], [], []
        for guard, move in zip(chart.guards, chart.moves):
            vector = [unit * entry for unit, entry in zip(units, move)]
            length = sqrt(norm_squared(vector), "up")
            normals.append([entry / length for entry in vector])
            offsets.append(max(guard[-1] / (length * squares[0]), -FAR))
            steps.append(min(chart.overshoot * length, FAR))
        foot = [dot(chart.start, axis) / square for axis, square in zip(chart.basis, squares)]
        origin = [min(max(-y * unit, -FAR), FAR) for y, unit in zip(foot, units)]
        beyond = (norm_squared(chart.start) - norm_squared(chart.along(foot))) / squares[0]
        return cls(
            np.array(normals, float),
            np.array(offsets, float),
            np.array(steps, float),
            np.array(units, float),
            np.array(origin, float),
            float(min(beyond, FAR)) ** 0.5,
        )

    @property
    def rank(self) -> int:
        return len(self.units)

    @property
    def generic(self) -> Doubles:
        """A direction in no special position, along which distinct points differ."""
        return np.array([(i + np.pi) ** 0.5 for i in range(self.rank)])

    @cached_property
    def planes(self) -> Indices:
        """A number for each side, shared by the sides that have one wall."""
        signs = np.sign(self.normals @ self.generic)[:, None]
        planes = np.column_stack([self.normals, self.offsets]) * signs
        return np.unique(planes.round(12), axis=0, return_inverse=True)[1].ravel()

    def cosines(self, directions: Doubles) -> Doubles:
        """One row a side, one column a direction."""
        cosines = self.normals @ directions.T
        return np.where(abs(cosines) < RIGHT_ANGLE, 0.0, cosines)

    def flattened(self, vectors: Doubles, sides: Flags) -> Doubles:
        """Each vector without its part in the span of the sides marked in its row."""
        spans = sides[:, :, None] * self.normals
        along = np.linalg.pinv(spans, 1e-10) @ (spans @ vectors[:, :, None])
        return vectors - along[:, :, 0]

    def snapped(self, vectors: Doubles) -> Doubles:
        """Unit vectors, at right angles to each side to which they nearly are."""
        directions = unit(vectors)
        return unit(self.flattened(directions, abs(directions @ self.normals.T) < 1e-8))


def unit(vectors: Doubles) -> Doubles:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1.0)


@dataclass
class Template:
    """Piece i is {z : directions·z ≤ heights[i]}; a jump on side a leads to following[i, a].

    The pieces share their directions, since they must agree where two walls meet. `bases` holds
    the last basis of the linear programme for each piece, side and direction, and `idle` counts
    the rounds for which each direction has been of no use.
    """

    directions: Doubles
    heights: Doubles
    following: Indices
    bases: Indices
    idle: Indices

    @classmethod
    def box(cls, sides: int, rank: int) -> "Template":
        return cls(
            np.array([sign * axis for axis in np.eye(rank) for sign in (1, -1)]),
            np.full((1, 2 * rank), CEILING),
            np.zeros((1, sides), np.int64),
            np.full((1, sides, 2 * rank, rank), COLD),
            np.zeros(2 * rank, np.int64),
        )

    @property
    def size(self) -> float:
        """The half-width of a cube that holds all pieces."""
        return max(float(self.heights[:, : 2 * self.directions.shape[1]].max()), 2.0**-60)

    def changed(self, kept: Flags, added: Doubles) -> "Template":
        pieces, sides, _, rank = self.bases.shape
        places = np.append(np.where(kept, np.cumsum(kept) - 1, COLD), [COLD, GUARD])
        bases = places[self.bases[:, :, kept]]
        bases[(bases == COLD).any(axis=-1)] = COLD
        return Template(
            np.vstack([self.directions[kept], added]),
            np.hstack([self.heights[:, kept], np.full((pieces, len(added)), CEILING)]).copy(),
            self.following,
            np.concatenate([bases, np.full((pieces, sides, len(added), rank), COLD)], 2).copy(),
            np.append(self.idle[kept], np.zeros(len(added), np.int64)),
        )

    def split(self, walls: Walls) -> "Template":
        """From one piece, make one for the start and one for each wall, which its jumps enter."""
        count = walls.planes.max() + 2
        return Template(
            self.directions,
            self.heights.repeat(count, axis=0),
            np.tile(walls.planes + 1, (count, 1)),
            self.bases.repeat(count, axis=0),
            self.idle,
        )
