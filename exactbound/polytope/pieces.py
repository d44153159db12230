"""Turning a proposal in floats into pieces with integer facets."""

import numpy as np
from gmpy2 import mpq

from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.rounding import log2, to_integer
from exactbound.matrix.doubles import Doubles
from exactbound.polytope.chart import Chart, Integers, identity, orthogonalised, reduced
from exactbound.polytope.check import Piece
from exactbound.polytope.policy import Solution
from exactbound.polytope.template import Walls

BITS = 46  # the error of rounding is far inside the margin that the heights carry


def exact_pieces(chart: Chart, walls: Walls, solution: Solution) -> list[Piece]:
    """Round, keeping exact what has no margin: the right angles and the copied heights."""
    template = solution.policy.template
    moves = [scaled(move)[0] for move in chart.moves]
    normals = [
        _across(direction * walls.units, [moves[a] for a in np.flatnonzero(cosines == 0)])
        for direction, cosines in zip(template.directions, walls.cosines(template.directions).T)
    ]
    grid = mpq(2) ** (log2(mpq(template.size), "down") - BITS)
    return [
        Piece(
            tuple(_facet(normal, _on_grid(mpq(h), grid)) for normal, h in zip(normals, heights)),
            tuple(following),
        )
        for heights, following in zip(_copied(solution).tolist(), template.following.tolist())
    ]


def _across(direction: Doubles, moves: list[Integers]) -> Vector:
    """A vector close to `direction` that is exactly at right angles to the moves."""
    span, target = orthogonalised(moves), [mpq(entry) for entry in direction.tolist()]
    normal = (mpq(0),) * len(target)
    for axis in orthogonalised([*span, *identity(len(target))])[len(span) :]:
        grid = mpq(1, 2 ** (BITS + max(map(abs, axis)).bit_length()))
        normal = moved(normal, _on_grid(dot(target, axis) / norm_squared(axis), grid), axis)
    return normal


def _copied(solution: Solution) -> Doubles:
    """Raise each height to those that are copied to it, which rounding may have left above it."""
    piece, side, direction = np.nonzero(solution.policy.copies)
    target = solution.policy.template.following[piece, side]
    heights = solution.heights.copy()
    while (heights[target, direction] < heights[piece, direction]).any():
        np.maximum.at(heights, (target, direction), heights[piece, direction])
    return heights


def _on_grid(value: mpq, grid: mpq) -> mpq:
    return to_integer(value / grid + mpq(1, 2), "down") * grid


def _facet(normal: Vector, height: mpq) -> Integers:
    return reduced(scaled([*(-entry for entry in normal), height])[0])
