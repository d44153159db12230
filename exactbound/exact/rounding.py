"""Roots, logarithms and decimals of rationals, rounded in a stated direction."""

from typing import Literal

from gmpy2 import is_square, isqrt, mpq, mpz

Direction = Literal["down", "up"]
PRECISION = 96


def to_integer(value: mpq, direction: Direction) -> int:
    numerator, denominator = value.numerator, value.denominator
    return int(numerator // denominator if direction == "down" else -(-numerator // denominator))


def log2(value: mpq, direction: Direction) -> int:
    """The floor or the ceiling of log₂ of a positive number.

    >>> log2(mpq(8), "up"), log2(mpq(9), "up"), log2(mpq(1, 3), "down")
    (3, 4, -2)
    """
    guess: int = value.numerator.bit_length() - value.denominator.bit_length()
    power = mpq(2) ** guess  # value / power lies strictly between 1/2 and 2
    return guess - int(value < power) if direction == "down" else guess + int(value > power)


def shorten(value: mpq, direction: Direction, bits: int = PRECISION) -> mpq:
    """Round to `bits` significant bits, unless the fraction is as short as that already."""
    if value.numerator.bit_length() + value.denominator.bit_length() <= 2 * bits:
        return value
    unit = mpq(2) ** (log2(abs(value), "down") + 1 - bits)
    return to_integer(value / unit, direction) * unit


def sqrt(square: mpq, direction: Direction, bits: int = PRECISION) -> mpq:
    """The square root: exact if it is rational, else good to `bits` bits on the side asked for.

    >>> print(sqrt(mpq(4, 9), "up"), sqrt(mpq(2), "down", 4), sqrt(mpq(2), "up", 4))
    2/3 11/8 23/16
    """
    if is_square(square.numerator) and is_square(square.denominator):
        return mpq(isqrt(square.numerator), isqrt(square.denominator))
    unit = mpq(2) ** (log2(square, "down") // 2 - bits)
    below = isqrt(to_integer(square / unit**2, "down"))  # ⌊√⌊t⌋⌋ = ⌊√t⌋, and √t is irrational
    return (below + (direction == "up")) * unit


def _scientific(value: mpq, direction: Direction, digits: int) -> tuple[int, int]:
    # num_digits may be one too large, so this starts at or below the right exponent.
    exponent = value.numerator.num_digits(10) - value.denominator.num_digits(10) - digits - 1
    while abs(mantissa := to_integer(value / mpq(10) ** exponent, direction)) >= 10**digits:
        exponent += 1
    return mantissa, exponent


def to_digits(value: mpq, direction: Direction, digits: int) -> mpq:
    """Round to so many significant decimal digits."""
    mantissa, exponent = _scientific(value, direction, digits)
    return mantissa * mpq(10) ** exponent


def decimal(value: mpq, direction: Direction, digits: int = 4) -> str:
    """Decimal text that is itself a bound on the side asked for.

    >>> decimal(mpq(2, 3), "down"), decimal(mpq(-2, 3), "down"), decimal(mpq(10**9 + 1), "up")
    ('0.6666', '-0.6667', '1.001e9')
    """
    if not value:
        return "0"
    mantissa, exponent = _scientific(value, direction, digits)
    sign, figures = "-" * (mantissa < 0), str(mpz(abs(mantissa)))
    point = len(figures) + exponent
    figures = figures.rstrip("0")
    if not -3 <= point <= max(6, digits):
        return f"{sign}{figures[0]}.{figures[1:]}".rstrip(".") + f"e{point - 1}"
    if point <= 0:
        return f"{sign}0.{'0' * -point}{figures}"
    return f"{sign}{figures[:point].ljust(point, '0')}.{figures[point:]}".rstrip(".")


def root_decimal(square: mpq, direction: Direction, digits: int = 4) -> str:
    """`decimal` of the square root."""
    return decimal(sqrt(square, direction, PRECISION + 4 * digits), direction, digits)


def brief(value: mpq, width: int = 40) -> str:
    """The exact value if it is short, else an enclosure.

    >>> brief(mpq(1, 3)), brief(mpq(1, 3) + mpq(1, 10**50))
    ('1/3', '[0.333333, 0.333334]')
    """
    if value.numerator.num_digits(10) + value.denominator.num_digits(10) <= width:
        return str(value)
    lower, upper = decimal(value, "down", 6), decimal(value, "up", 6)
    return lower if lower == upper else f"[{lower}, {upper}]"


def shown(value: mpq) -> str:
    """A short decimal if that is exact, else a short fraction, else an enclosure.

    >>> shown(mpq(17, 100)), shown(mpq(1, 3))
    ('0.17', '1/3')
    """
    text = decimal(value, "down", 20)
    return text if text == decimal(value, "up", 20) else brief(value, 24)
