"""Lemma 3.1 on one instance, from a table of the volume of every independent set of lines."""

from collections.abc import Iterator
from math import prod

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.gauge.flats import Flat, Flats
from exactbound.gauge.statements import Statement
from exactbound.support.budget import Budget
from exactbound.system import System
from exactbound.volumes import bit_length, find_kappas

_Volumes = dict[frozenset[Flat], mpq]


def kappas_squared(system: System, budget: Budget) -> tuple[mpq, mpq]:
    """κ(A)² and κ(Â)², from the search for small volumes."""
    raw, unit = find_kappas(system, budget)
    if raw.squared is None or unit.squared is None:
        raise NotDecided("the exact κ is out of reach within the limits")
    return raw.squared, unit.squared


def kappa_squared_from_bases(flats: Flats, unit: _Volumes) -> mpq:
    """What κ(A)² would be if subsets of rank m alone counted."""
    actual = _actual_volumes(flats, unit)
    return 1 / min(volume for lines, volume in actual.items() if len(lines) == flats.top.rank)


def lemma_3_1(flats: Flats, kappa2: mpq, unit_kappa2: mpq, budget: Budget) -> Iterator[Statement]:
    """Decide the four parts, given κ(A)² and κ(Â)² as found by other means."""
    rank, lengths = flats.top.rank, [side.norm_squared for side in flats.system.sides]
    unit, agree = unit_volumes(flats, budget)
    actual = _actual_volumes(flats, unit)
    bases = [lines for lines in unit if len(lines) == rank]

    agree = agree and min(actual.values()) * kappa2 == 1
    yield Statement.of("Lemma 3.1(i)", agree, len(actual), {"κ(A)²": kappa2})

    holds = all(_splits_hold(unit, basis, budget) for basis in bases)
    holds = holds and min(map(unit.__getitem__, bases)) == min(unit.values()) == 1 / unit_kappa2
    of_bases = kappa_squared_from_bases(flats, unit)
    values = {"κ(Â)²": unit_kappa2, "κ(A)² from bases alone": of_bases}
    note = _printed(of_bases == kappa2)
    yield Statement.of("Lemma 3.1(ii)", holds, len(bases) * 2**rank, values, note=note)

    bound = kappa2 * max(lengths) ** rank
    printed = kappa2 / min(lengths) ** rank
    values = {"κ(Â)²": unit_kappa2, "bound²": bound, "printed bound²": printed}
    note = _printed(unit_kappa2 <= printed)
    yield Statement.of("Lemma 3.1(iii)", unit_kappa2 <= bound, 1, values, note=note)

    bits = bit_length(flats.system)
    values = {"κ(A)²": kappa2, "D": mpq(bits)}
    yield Statement.of("Lemma 3.1(iv)", kappa2 <= mpq(4) ** bits, 1, values)


def _printed(holds: bool) -> str:
    return "false in general as printed" + (", though true here" if holds else ", and false here")


def unit_volumes(flats: Flats, budget: Budget) -> tuple[_Volumes, bool]:
    """The Gram determinant of every independent set of unit rows, and whether all orders agree.

    The paper's det R is the product of the sines as the rows are added. If every choice of the
    last row gives the same product, for every set, then by induction every order does.
    """
    volumes, agree = {frozenset[Flat](): mpq(1)}, True
    level = {frozenset[Flat](): flats.zero}
    while level:
        below, level = level, {}
        for lines, flat in below.items():
            budget.check()
            for line, join, sine_squared in flat.covers:
                larger, volume = lines | {line}, volumes[lines] * sine_squared
                agree &= volumes.setdefault(larger, volume) == volume
                level[larger] = join
    return volumes, agree


def _actual_volumes(flats: Flats, unit: _Volumes) -> _Volumes:
    """vol(B)² with the shortest row of each line, for each nonempty set."""
    lengths = {side.row: side.norm_squared for side in flats.system.sides}
    shortest = {line: min(lengths[row] for row in line.rows) for line in flats.lines}
    return {lines: unit[lines] * prod(map(shortest.__getitem__, lines)) for lines in unit if lines}


def _splits_hold(volumes: _Volumes, basis: frozenset[Flat], budget: Budget) -> bool:
    """vol(B₂) ≥ vol(F, B₂) ≥ vol(B) for each split; the middle one is vol(B)/vol(B₁)."""
    budget.check()
    parts, whole = [frozenset[Flat]()], volumes[basis]
    for line in basis:
        parts += [part | {line} for part in parts]
    sizes = [volumes[part] for part in parts]  # reversed, each part meets its complement
    return all(second >= whole / first >= whole for first, second in zip(sizes, reversed(sizes)))
