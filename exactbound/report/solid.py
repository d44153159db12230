"""The picture in three dimensions: the cuts as the page's ray caster needs them."""

import math
from itertools import combinations
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactbound.gauge import Flat, Radii
from exactbound.report.scales import direction, length

MAX_LINES = 24
THINNEST = mpq(1, 10**11)  # the least r² at which floats still tell a band from the sphere
DEEPEST_FACE, DEEPEST_BAND = mpq(1, 5), mpq(1, 60)
WHOLE = 1.16  # the half-width of a view of the whole ball


class Diamond(NamedTuple):
    """Where the bands of two lines cross, and the half-width of a view that shows it."""

    lines: tuple[Flat, Flat]
    span: float
    prominence: float


def deep_radii(radii: Radii) -> Radii:
    """Much deeper cuts than Algorithm 4.1's, for which Corollary 5.3 still holds.

    Let σ be the sine between a plane Q and a row a outside it. The face of Q misses the band of a
    if r_Q + r_a ≤ σ, and 1/√2 + 1/√12 < 1. The bands of a and b, at a sine s, cross within
    (r_a + r_b)/s of the middle of their plane's face, so r_Q need be no more than that.
    """
    flats = radii.flats
    bands = dict.fromkeys(flats.lines, DEEPEST_BAND)
    room = {}
    for plane in flats.of_rank(2):
        room[plane] = min([DEEPEST_FACE, *(cover.sine_squared / 2 for cover in plane.covers)])
        for cover in plane.covers:
            bands[cover.line] = min(bands[cover.line], cover.sine_squared / 12)
    for line in flats.lines:
        for cover in line.covers:
            bands[line] = min(bands[line], room[cover.join] * cover.sine_squared / 4)
    faces = dict.fromkeys(room, mpq(0))
    for line in flats.lines:
        for other, plane, sine_squared in line.covers:
            needed = 2 * (bands[line] + bands[other]) / sine_squared  # at least (r_a + r_b)²/s²
            faces[plane] = max(faces[plane], needed)
    return radii.with_squares({**bands, **faces})


def can_be_drawn(radii: Radii) -> bool:
    """Whether there are few enough bands to tell apart, and a diamond that floats can resolve."""
    flats = radii.flats
    if flats.system.dimension != 3 or len(flats.lines) > MAX_LINES or len(flats.lines) < 2:
        return False
    return sorted(radii.cuts[line] for line in flats.lines)[-2] >= THINNEST


def solid_data(radii: Radii) -> dict[str, Any]:
    """Each cut, and the diamond that shows best."""
    flats = radii.flats
    thick = [line for line in flats.lines if radii.cuts[line] >= THINNEST]
    diamonds = (_diamond(radii, *pair) for pair in combinations(thick, 2))
    shown = max(diamonds, key=lambda diamond: diamond.prominence)
    first, second = shown.lines
    plane = flats.spanned_by(first.rows + second.rows)
    return {
        "cuts": [
            {
                "basis": list(map(direction, flat.basis)),
                "lines": [i for i, line in enumerate(flats.lines) if line.rows[0] in flat.rows],
                "radius": length(radii.cuts[flat]),
            }
            for flat in flats
            if flat.rank in (1, 2)
        ],
        "numbers": [line.rows[0] + 1 for line in flats.lines],
        "facing": list(map(direction, plane.basis)),
        "span": shown.span,
    }


def _diamond(radii: Radii, first: Flat, second: Flat) -> Diamond:
    cover = next(cover for cover in first.covers if cover.line is second)
    thinner = length(min(radii.cuts[first], radii.cuts[second]))
    face = length(radii.cuts[cover.join])
    span = min(2.4 * face, 24 * thinner)
    span = WHOLE if 28 * thinner > WHOLE else span
    # Prefer a diamond that fills its face, and then one that needs little magnifying.
    fullness = thinner / face
    return Diamond((first, second), min(span, WHOLE), fullness * math.sqrt(thinner))
