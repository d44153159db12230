"""Telling from the digits of a trace how it was computed and printed.

Any allowance for rounding could hide an illegal step, so one is granted only where the digits
show rounding. Where they merely hint at it, the reading is *doubtful*: a trace that is legal
only under a doubtful reading is not decided until the user states its format.
"""

import re
from math import frexp, isfinite, log2
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.auditing.arithmetic import (
    FLOAT32,
    FLOAT64,
    PRECISIONS,
    Arithmetic,
    Precision,
    Printing,
    prints_as,
    significant,
)
from exactbound.auditing.trace import Trace
from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import MAX_DIGITS, parse_rational

SAMPLE_CELLS = 20_000
ROUND_TRIP_DIGITS = 17
USUAL_DIGITS = 6  # what %g prints
FEWEST_DIGITS = 3  # that anyone prints an iterate to
CONVINCING_BITS = 12
NUMBER = r"[+-]?+(?=\.?\d)(?:\d++/0*+\d++|\d*+(?:\.\d*+)?+(?:[eE][+-]?+\d{1,4}+)?+)"
NUMBERS = re.compile(f"{NUMBER}(?:\0{NUMBER})*+", re.ASCII)
# The figures of a number such as 2.000001, which is off by a hair rather than rounded.
HAIR = re.compile(r"(000|999|^.00|^.99).$")


class Reading(NamedTuple):
    arithmetic: Arithmetic
    doubtful: bool


def readings(trace: Trace, precision: str | None, printed: str | None) -> list[Reading]:
    """The ways to read a trace, strictest first. What the user states is not inferred."""
    if precision is not None and precision not in PRECISIONS:
        raise InputError(f"the precision is {', '.join(PRECISIONS)}, not {quoted(precision)}")
    stated = None if printed is None else Printing.of(printed)
    decimals, fractions = _survey(trace)
    if fractions and (stated or PRECISIONS.get(precision or "exact")):
        raise InputError(f"{trace.name} holds fractions, so it is exact and takes no format")
    if precision == "exact" or fractions or not (decimals or precision or printed):
        return [Reading(Arithmetic(None, stated), False)]
    stride = 1 + len(trace.rows) * len(trace.cells(0)) // SAMPLE_CELLS
    cells = trace.cells(*range(len(trace.rows))[::-stride])
    precisions = [(PRECISIONS[precision], False)] if precision else _precisions(cells)
    found = [
        Reading(Arithmetic(kind, printing), unsure or vague)
        for kind, unsure in precisions
        for printing, vague in (_printings(cells, kind) if printed is None else [(stated, False)])
    ]
    return sorted(found, key=lambda reading: reading.doubtful)


def _survey(trace: Trace) -> tuple[bool, bool]:
    """Check every number. Say whether any is a decimal, and whether any is a fraction."""
    for step, row in enumerate(trace.rows):
        if len(row) <= MAX_DIGITS and NUMBERS.fullmatch(row):
            continue
        for cell in trace.cells(step):
            if len(cell) > MAX_DIGITS or not NUMBERS.fullmatch(cell):
                with at(trace.place(step)):
                    parse_rational(cell)
                    raise InputError(f"{quoted(cell)} must be written like 3, -3/7, 0.5 or 1e-9")
    decimals = any("." in row or "e" in row or "E" in row for row in trace.rows)
    return decimals, any("/" in row for row in trace.rows)


def _precisions(cells: list[str]) -> list[tuple[Precision | None, bool]]:
    """float64; then float32, if every number is a float32 as printed and some need its bits."""
    evidence = {}
    for cell in cells:
        value = FLOAT32.nearest(float(cell))
        if not isfinite(value) or not prints_as(value, cell):
            return [(FLOAT64, False)]
        fraction, exponent = frexp(value)
        mantissa = int(abs(fraction) * 2**FLOAT32.bits)
        if value % 1 and mantissa % 256 and 4 <= mantissa.bit_count() <= 20:
            # In bits, how unlikely it is that other digits this fine would spell a float32.
            evidence[value] = max(0, exponent - FLOAT32.bits - significant(cell)[1] * log2(10))
    return [
        (FLOAT64, False),
        *[(FLOAT32, sum(evidence.values()) < CONVINCING_BITS)] * bool(evidence),
    ]


def _printings(cells: list[str], precision: Precision | None) -> list[tuple[Printing | None, bool]]:
    numerals = [significant(cell) for cell in cells]
    lengths = {len(figures) for figures, _ in numerals if figures}
    places = {-last for _, last in numerals}
    exponents = ["e" in cell.lower() for cell in cells]
    if not lengths or (not any(exponents) and all(map(_is_dyadic, cells))):
        return [(None, False)]
    digits, decimals = max(lengths), max(places)
    padded = any(figures[-1:] in ("", "0") for figures, _ in numerals)
    if not any(exponents) and len(places) == 1 and decimals > (1 if padded else 3):
        return [(Printing(decimals), False)]
    if digits >= ROUND_TRIP_DIGITS:
        return [(None, False)]
    if all(exponents) and len(lengths) == 1 and digits > 1:
        return [(Printing(digits=digits), False)]
    shortest = any(cell.endswith((".0", ".")) for cell in cells)  # %g never ends so
    plain = None if shortest or digits > USUAL_DIGITS else Printing(digits=USUAL_DIGITS)
    return _trimmed(numerals, plain, hairs_are_noise=precision is FLOAT32)


def _trimmed(
    numerals: list[tuple[str, int]], plain: Printing | None, hairs_are_noise: bool
) -> list[tuple[Printing | None, bool]]:
    """Trailing zeros were dropped, so the longest numbers are all that shows the format."""
    distinct = {figures for figures, _ in numerals if figures}
    digits, decimals = max(map(len, distinct)), max(-last for _, last in numerals)
    longest = {figures for figures in distinct if len(figures) == digits}
    finest = {figures for figures, last in numerals if figures and -last == decimals}
    reaching = longest | finest
    natural = any(
        max(len(figures), decimals) > 3 and not HAIR.search(figures) for figures in reaching
    )
    common = len(reaching) >= min(3, len(distinct) / 2)
    by_place = len(finest) >= len(longest)
    if natural and common and max(digits, decimals * by_place) >= USUAL_DIGITS:
        return [(Printing(decimals, digits), False)]
    coarse = [Printing(decimals), *[Printing(digits=digits)] * (digits >= FEWEST_DIGITS)]
    if not by_place:
        coarse.reverse()
    varied = len({figures[-1] for figures in reaching}) >= 3
    hinted = natural or varied or (hairs_are_noise and max(digits, decimals) >= USUAL_DIGITS)
    return [(plain, False), *((printing, True) for printing in coarse if hinted)]


def _is_dyadic(cell: str) -> bool:
    """Numbers such as 3.0 and 0.250000 are floats as they stand."""
    value = float(cell)
    return isfinite(value) and mpq(value) == parse_rational(cell)
