"""The range of each coordinate, and the integer type that it needs."""

from collections.abc import Iterable

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Problem, outward
from exactbound.exact.rounding import sqrt, to_integer

Ranges = tuple[tuple[mpq, mpq], ...]


def coordinate_ranges(bounds: Iterable[Bound], dimension: int) -> Ranges | None:
    """What the bounds say together. A bound on the norm is one on each coordinate too."""
    boxes: list[Ranges] = []
    for bound in bounds:
        if bound.norm_squared is not None:
            radius = outward(sqrt(bound.norm_squared, "up"))
            boxes.append(bound.ranges or ((-radius, radius),) * dimension)
    sides = [tuple(zip(*intervals)) for intervals in zip(*boxes)]
    return tuple((max(lows), min(highs)) for lows, highs in sides) or None


def weight_bits(problem: Problem, ranges: Ranges) -> tuple[int, ...] | None:
    """The two's-complement bits for each weight, if the constant step U keeps weights whole."""
    model = problem.model
    if model.kind == "projection" or any(entry.denominator != 1 for entry in model.start):
        return None
    rows = zip(problem.system.numerators, problem.system.denominators)
    top, bottom = int(model.step_bound.numerator), int(model.step_bound.denominator)
    if any(top * entry % (bottom * denominator) for row, denominator in rows for entry in row):
        return None
    return tuple(
        1 + max(to_integer(high, "down"), ~to_integer(low, "up"), 0).bit_length()
        for low, high in ranges
    )
