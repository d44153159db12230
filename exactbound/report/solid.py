"""The picture in three dimensions: the cuts as the page's ray caster needs them."""

import math
from typing import Any

from gmpy2 import mpq

from exactbound.gauge import Body
from exactbound.gauge.flats import Flat, Flats
from exactbound.report.scales import direction, length

MAX_LINES = 24
MAX_ZOOM = 1e5  # past this, floats no longer tell a cut from the sphere


def solid_data(body: Body) -> dict[str, Any]:
    """Each cut with its true and its exaggerated radius, and a diamond to look at."""
    flats = body.radii.flats
    line_radius = min(0.12, 0.3 / len(flats.lines))
    cuts = [
        {
            "basis": list(map(direction, flat.basis)),
            "lines": _lines_in(flats, flat),
            "radius": {
                "true": length(body.radii.cuts[flat]),
                "exaggerated": min(0.45, line_radius * _spread(flats, flat)),
            },
        }
        for flat in flats
        if flat.rank in (1, 2)
    ]
    least = min(length(body.radii.cuts[line]) for line in flats.lines)
    shown = max(flats.of_rank(2), key=lambda flat: _least_sine(flats, flat), default=flats.top)
    return {
        "cuts": cuts,
        "numbers": [line.rows[0] + 1 for line in flats.lines],
        "facing": list(map(direction, shown.basis)),
        "zoom": max(8, 0.5 / max(least, 0.5 / MAX_ZOOM)),
    }


def _lines_in(flats: Flats, flat: Flat) -> list[int]:
    return [place for place, line in enumerate(flats.lines) if line.rows[0] in flat.rows]


def _least_sine(flats: Flats, plane: Flat) -> mpq:
    """sin² of the least angle between two lines of a plane."""
    covers = (cover for place in _lines_in(flats, plane) for cover in flats.lines[place].covers)
    return min(cover.sine_squared for cover in covers if cover.join is plane)


def _spread(flats: Flats, flat: Flat) -> float:
    """Two bands of half-width r that cross at an angle θ share a diamond out to r/sin(θ/2)."""
    if flat.rank == 1:
        return 1
    return 1.08 / math.sin(math.asin(max(length(_least_sine(flats, flat)), 1e-9)) / 2)
