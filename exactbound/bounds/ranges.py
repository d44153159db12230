"""The range of each coordinate."""

from collections.abc import Iterable

from gmpy2 import mpq

from exactbound.bounds.base import Bound, outward
from exactbound.exact.rounding import sqrt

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
