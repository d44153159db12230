"""How far past the origin a step can land, which is all that the ladder needs to know of it.

With β = b/|a|, a step on a violated row ends at â·x' ≤ u₀, where

    u₀ = max(0, β + U|a|)     for sizes up to U,
    u₀ = max(0, β)            for projections with λ ≤ 1.

A projection with 1 < λ < 2 can land anywhere, but one that lands past u₀ + qR, where
u₀ = λ·max(0, β)/(2 − λ) and q = (λ − 1)/√(λ(2 − λ)), has taken R² or more off |x|².
"""

from typing import NamedTuple

from gmpy2 import mpq

from exactbound.bounds.base import Inapplicable, Problem, lines_of
from exactbound.steps import StepModel
from exactbound.support.budget import watched


class Overshoots(NamedTuple):
    squares: list[mpq]  # the largest u₀² on each line
    growth: mpq  # q²


def overshoots(problem: Problem) -> Overshoots:
    system, model, lines = problem.system, problem.model, problem.shared(lines_of)
    magnification, growth = _reflection(model)
    size = 0 if model.kind == "projection" else model.step_bound
    squares = []
    for members, norm in zip(watched(lines.members, "measuring the steps"), lines.norms):
        largest = mpq(0)
        for row, multiple in members:
            length = multiple * multiple * norm
            b = abs(system.b[row]) if system.relations[row] == "=" else system.b[row]
            if (landing := b + size * length) > 0:
                largest = max(largest, landing * landing / length)
        squares.append(largest * magnification)
    return Overshoots(squares, growth)


def _reflection(model: StepModel) -> tuple[mpq, mpq]:
    factor = model.relaxation
    if model.kind != "projection" or factor <= 1:
        return mpq(1), mpq(0)
    if factor == 2:
        raise Inapplicable("it needs a relaxation below 2")
    return (factor / (2 - factor)) ** 2, (factor - 1) ** 2 / (factor * (2 - factor))
