"""How a program printed its numbers, and which values print as a given one."""

import re
from collections.abc import Iterable
from functools import cache
from math import isfinite
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.precision import ZERO
from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import parse_rational
from exactbound.matrix.doubles import Doubles

_NUMERAL = re.compile(r"-?(\d*+)(?:\.(\d*+))?(?:e([+-]?\d+))?")
_DECIMALS = re.compile(r"\.(\d*+)(?!e)")
_SCIENTIFIC = re.compile(r"(?<![\d.])[\d.]++e[+-]?\d+")
_EXPONENT = re.compile(r"e[+-]?\d+")
_FIGURES = re.compile(r"[1-9]\d*")


class Printing(NamedTuple):
    """Numbers rounded to so many decimals, or significant digits.

    With both, the digits are those of the numbers that have an exponent, as in NumPy's `print`.
    With neither, each number is rounded to its own last digit, which every format implies.
    """

    decimals: int | None = None
    digits: int | None = None

    @classmethod
    def of(cls, text: object) -> "Printing | None":
        """Read a format such as "%.6f". None for "repr", which loses nothing."""
        if text == "repr":
            return None
        match = re.fullmatch(r"%?\d{0,3}(?:\.(\d{1,3}))?([feg])", str(text).lower(), re.ASCII)
        if not match:
            raise InputError(f"a format is repr, or like %.6f, %.3e or %g, not {quoted(text)}")
        count, style = int(match[1] or 6), match[2]
        return cls(count) if style == "f" else cls(digits=max(1, count + (style == "e")))

    def __str__(self) -> str:
        styles = [f"%.{count}{style}" for count, style in zip(self, "fg") if count is not None]
        return " or ".join(styles) or "any format"

    def interval(self, cell: str) -> tuple[mpq, mpq]:
        """The least and the greatest value that print as this one. A half may round either way.

        >>> [str(end) for end in Printing(digits=2).interval("10")]
        ['199/20', '21/2']
        """
        value = value_of(cell)
        if self.decimals is not None and (self.digits is None or "e" not in cell):
            half = _half_unit(-self.decimals)
            return value - half, value + half
        figures, last = significant(cell)
        if self.digits is None:
            return value - _half_unit(last), value + _half_unit(last)
        half = _half_unit(last + len(figures) - self.digits) if figures else ZERO
        inward = half / 10 if figures.rstrip("0") == "1" else half  # below 10 come 9.9 and 9.8
        return (value - inward, value + half) if value > 0 else (value - half, value + inward)

    def radii(self, values: Doubles) -> Doubles:
        """In floats, a distance within which every number prints as these do."""
        radii = np.full(values.shape, np.inf if self.decimals is None else 0.5 * 0.1**self.decimals)
        if self.digits is not None:
            first = np.floor(np.log10(abs(values)) - 1e-9)
            radii = np.minimum(radii, 0.5 * 10 ** (first + 1 - self.digits))
        return np.asarray(radii * (1 - 1e-9))

    def first_misfit(self, values: Doubles) -> int | None:
        """The first row with a number that this format does not print, even by way of float32."""
        units = 2 * self.radii(values)
        misfits = abs(values - np.rint(values / units) * units) > 2.0**-22 * abs(values)
        return int(misfits.any(axis=1).argmax()) if misfits.any() else None


ANY_FORMAT = Printing()


def widest_interval(cell: str) -> tuple[mpq, mpq]:
    """The values that any format can print as this one, even after `round` has shortened them.

    A number that was rounded may be written at length again: padded in scientific notation, or
    widened from float32. Then it is right only to the last digit of its float's shortest text.

    >>> [str(end) for end in widest_interval("2.5000e-01")]
    ['49/200', '51/200']
    """
    low, high = ANY_FORMAT.interval(cell)
    value = float(cell)
    widened = len(cell) > 12 and abs(value) < 1e38 and float(np.float32(value)) == value
    if isfinite(value) and (widened or "e" in cell):
        lower, higher = ANY_FORMAT.interval(str(np.float32(value) if widened else value))
        return min(low, lower), max(high, higher)
    return low, high


def coarsest_formats(blocks: Iterable[str]) -> list[Printing]:
    """The coarsest format of each kind that prints all these numbers, which blanks part.

    >>> [str(each) for each in coarsest_formats(["0.25 -12.5"])]
    ['%.3g', '%.2f']
    """
    places: set[int] = set()
    digits = scientific_digits = scientific_places = 0
    for text in blocks:
        decimals = _DECIMALS.findall(text)
        scientific = _SCIENTIFIC.findall(text) if "e" in text else []
        places.update(map(len, decimals))
        if len(decimals) + len(scientific) <= text.count(" "):
            places.add(0)
        bare = _EXPONENT.sub("", text).replace(".", "")
        digits = max(digits, max(map(len, _FIGURES.findall(bare)), default=1))
        for figures, last in map(significant, set(scientific)):
            scientific_digits = max(scientific_digits, len(figures), 1)
            scientific_places = max(scientific_places, -last)
    if not places:
        return [Printing(digits=digits)]
    if len(places) == 1 and not scientific_digits:
        return [Printing(max(places))]
    mixed = [Printing(max(places), scientific_digits)] if scientific_digits else []
    return [Printing(digits=digits), Printing(max(scientific_places, *places)), *mixed]


def distances(floats: Doubles, values: Doubles) -> Doubles:
    """How far floats can be from the printed numbers that are nearest to `values`."""
    return np.asarray(abs(floats - values) + np.spacing(abs(values)) * (values != 0))


def value_of(cell: str) -> mpq:
    """The value of a cell that is known to be a decimal or a fraction."""
    try:
        return mpq(cell)
    except ValueError:  # GMP is the quicker, but refuses some spellings, such as -.5e1
        return parse_rational(cell)


def significant(cell: str) -> tuple[str, int]:
    """The figures of a decimal from its first nonzero one, and the power of ten of the last.

    >>> significant("-0.0250"), significant("1.5e3")
    (('250', -4), ('15', 2))
    """
    match = _NUMERAL.fullmatch(cell)
    whole, decimals, exponent = match.groups("") if match else ("", "", "")
    return (whole + decimals).lstrip("0"), int(exponent or 0) - len(decimals)


@cache
def _half_unit(exponent: int) -> mpq:
    return mpq(10) ** exponent / 2
