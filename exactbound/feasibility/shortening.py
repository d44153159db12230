"""Replacing a point by one with few digits."""

from collections.abc import Callable
from contextlib import suppress
from math import gcd

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector, scaled
from exactbound.feasibility.polyhedron import bits

SHORT_BITS = 40
MAX_DIGITS = 1000
MAX_READ = 1000  # nobody reads more entries than this, so the fewest digits are not sought


def is_short(x: Vector) -> bool:
    return all(bits(entry) <= SHORT_BITS for entry in x)


def whole(x: Vector) -> Vector:
    """The shortest vector of integers that points the same way."""
    numerators, _ = scaled(x)
    divisor = gcd(*numerators) or 1
    return tuple(mpq(entry // divisor) for entry in numerators)


def shortened(x: Vector, acceptable: Callable[[Vector], bool]) -> Vector:
    """An acceptable rounding of x to few decimal digits, or x if none shorter is found.

    The search ends early if `acceptable` raises `NotDecided`.
    """
    most = min(max(map(bits, x)) // 3, MAX_DIGITS)
    largest = max(map(abs, x))
    exponent = largest.numerator.num_digits(10) - largest.denominator.num_digits(10)

    def rounded(digits: int) -> Vector:
        unit = mpq(10) ** (exponent + 1 - digits)
        return tuple(round(entry / unit) * unit for entry in x)

    best, too_few, enough = x, -1, 1 if len(x) <= MAX_READ else 8
    with suppress(NotDecided):
        while not acceptable(trial := rounded(enough)):
            too_few, enough = enough, 2 * enough
            if too_few > most:
                return x
        best = trial
        while enough - too_few > 1 and len(x) <= MAX_READ:
            middle = (too_few + enough) // 2
            if acceptable(trial := rounded(middle)):
                best, enough = trial, middle
            else:
                too_few = middle
    return min(x, best, key=lambda point: sum(map(bits, point)))


def shortened_direction(x: Vector, acceptable: Callable[[Vector], bool]) -> Vector:
    """The same, in integers, where only the direction of x matters."""
    largest = max(map(abs, x)) or 1
    return whole(shortened(tuple(entry / largest for entry in x), acceptable))
