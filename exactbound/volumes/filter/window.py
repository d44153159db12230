"""What the limits and the lattice say about everything below one path."""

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
    """(low, high]: where |det F| must lie to matter, if lines from `start` on complete the path.

    At or below `low` a basis is singular, and above `high` it is too large for every goal. For the
    graded frame alone: `low` may be wrong by 2⁻¹⁰⁰⁰, which that frame's error covers.
    """
    needed, limit = path.lines.size - depth, NEVER
    for goal in range(channel.limits.size):
        reach = path.reaches[depth, goal] + geometry.farthest[goal, needed, start]
        limit = max(limit, channel.limits[goal] + reach)
    gap = geometry.gap - path.lengths[depth] - geometry.longest[needed, start]
    return 0.9 * rough_power(gap), rough_power(limit)
