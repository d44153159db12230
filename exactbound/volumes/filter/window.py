"""What the limits and the lattice say about everything below one path."""

import numpy as np

from exactbound.support.compiled import part
from exactbound.volumes.filter.logs import NEVER, rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.state import Channel, Path


@part
def bases_matter(geometry: Geometry, channel: Channel, path: Path, depth: int, start: int) -> bool:
    """Whether lines from `start` on could complete the path to a basis that is small, not zero."""
    needed = path.lines.size - depth
    if start + needed > geometry.lengths.size:
        return False
    for goal in range(channel.limits.size):
        chosen = path.reaches[depth, goal] + path.lengths[depth]
        if channel.limits[goal] + chosen + geometry.heaviest[goal, needed, start] >= geometry.gap:
            return True
    return False


@part
def window(
    geometry: Geometry, channel: Channel, path: Path, depth: int, start: int
) -> tuple[float, float]:
    """(low, high]: where the determinant of the lines that complete the path must lie to matter.

    At or below `low` the basis is singular, and above `high` it is too large for every goal.
    """
    needed, limit = path.lines.size - depth, NEVER
    for goal in range(channel.limits.size):
        reach = path.reaches[depth, goal] + geometry.farthest[goal, needed, start]
        limit = max(limit, channel.limits[goal] + reach)
    inverse = 1 / path.products[depth]
    high = (rough_power(limit) + geometry.error) * inverse
    if start + needed > geometry.lengths.size or inverse == np.inf:
        return -1.0, high
    gap = 0.9 * rough_power(geometry.gap - path.lengths[depth] - geometry.longest[needed, start])
    return (gap - geometry.error) * inverse, high
