"""Floats to draw with, from rationals of any size. No stated value comes from here."""

import math
from collections.abc import Iterable

from gmpy2 import mpq

from exactbound.exact.rounding import sqrt

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def decades(square: mpq) -> float:
    """log₁₀ of the square root. For 0 it is NaN, which a chart leaves out.

    >>> round(decades(mpq(10) ** 800))
    400
    """
    if not square:
        return math.nan
    return (math.log10(int(square.numerator)) - math.log10(int(square.denominator))) / 2


def exponent_for(square: mpq) -> int:
    """The power of ten to take as the unit, for lengths up to √square."""
    return round(decades(square)) if square and abs(decades(square)) > 4 else 0


def length(square: mpq, exponent: int = 0) -> float:
    """√square, in units of 10^exponent."""
    return float(sqrt(square, "down") / mpq(10) ** exponent)


def direction(vector: Iterable[mpq | int]) -> list[float]:
    """The unit vector along a nonzero one."""
    entries = list(map(mpq, vector))
    largest = max(map(abs, entries))
    floats = [float(entry / largest) for entry in entries]
    return [entry / math.hypot(*floats) for entry in floats]


def power_of_ten(exponent: int) -> str:
    """
    >>> power_of_ten(2), power_of_ten(-400)
    ('100', '10⁻⁴⁰⁰')
    """
    if -2 <= exponent <= 3:
        return f"{10.0**exponent:g}"
    return "10" + str(exponent).translate(_SUPERSCRIPTS)
