"""Where each statement stands in the graph of what rests on what."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean

from exactbound.gauge.statements import PROPOSITIONS

WIDTH, ROW_HEIGHT = 360, 52


def layout(names: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Centres. A statement sits just above its first use, and near the middle of its users."""
    users = {
        name: [other for other in names if name in PROPOSITIONS[other].depends_on] for name in names
    }

    @cache
    def height(name: str) -> int:
        return max((height(user) + 1 for user in users[name]), default=0)

    top = max(map(height, names))
    heights = {n: height(n) if users[n] or PROPOSITIONS[n].depends_on else top for n in names}
    places: dict[str, tuple[float, float]] = {}
    for level in range(top + 1):
        row = [name for name in names if heights[name] == level]
        row.sort(key=lambda name: fmean([places[user][0] for user in users[name]] or [0]))
        for place, name in enumerate(row):
            places[name] = WIDTH * (place + 0.5) / len(row), ROW_HEIGHT * (top - level + 0.5)
    return {name: places[name] for name in names}
