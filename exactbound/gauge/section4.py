"""Lemmas 4.2 and 4.3 on one instance."""

from collections.abc import Iterator

from gmpy2 import mpq

from exactbound.gauge.cuts import Radii
from exactbound.gauge.statements import Statement


def ratios_4_2(radii: Radii) -> list[mpq]:
    """The right side of (4.2) over its left, for each nonzero flat and each line outside it."""
    return [
        4 * (radii.steps[line] + square) / (sine_squared * radii.cuts[join])
        for flat, square in radii.cuts.items()
        if flat.rank
        for line, join, sine_squared in flat.covers
    ]


def lemmas_4(radii: Radii, unit_kappa2: mpq) -> Iterator[Statement]:
    squares = [square for flat, square in radii.cuts.items() if flat.rank]
    in_range = all(0 < square <= 1 for square in (*squares, *radii.steps.values()))
    ratios = ratios_4_2(radii)
    worst = max(ratios, default=mpq(0))
    holds = radii.cuts[radii.flats.zero] == 0 and in_range and worst <= 1
    values = {"largest ratio of the sides of (4.2)": worst}
    yield Statement.of("Lemma 4.2", holds, len(radii.flats) + len(ratios), values)

    width = 1 - max(squares)
    yield Statement.of("Lemma 4.3(i)", 4 * width >= 1, len(radii.flats), {"min r_P⊥²": width})

    thinnest = min(radii.steps.values())
    bound = 1 / (unit_kappa2 * 2 ** (3 * radii.flats.system.dimension + 2))
    values = {"min r_a²": thinnest, "bound²": bound}
    yield Statement.of("Lemma 4.3(ii)", thinnest >= bound, len(radii.steps), values)
