"""Turning text and Python numbers into rationals, with no rounding on the way."""

import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import inf, lcm
from typing import Any, Literal

from gmpy2 import mpq, mpz

from exactbound.errors import InputError, quoted

MAX_DIGITS = 100_000
MAX_EXPONENT = 10_000

Vector = tuple[mpq, ...]
# What `rational` reads. Text may be "3", "-2/3" or "0.1".
Number = int | float | str | Decimal | Fraction | mpz | mpq
Floats = Literal["binary", "decimal"]

_FRACTION = re.compile(r"([+-]?)(\d+)\s*/\s*(\d+)", re.ASCII)
_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eEdD]([+-]?\d+))?", re.ASCII)


def parse_rational(text: str) -> mpq:
    """Read an integer, a fraction or a decimal as exactly what it says.

    >>> [str(parse_rational(text)) for text in ("0.1", "-3/6", "+.5D2")]
    ['1/10', '-1/2', '50']
    """
    if len(text) > MAX_DIGITS:
        raise InputError(f"{quoted(text)} is longer than the limit of {MAX_DIGITS:,} digits")
    bare = text.strip().replace("−", "-")
    if match := _DECIMAL.fullmatch(bare):
        sign, whole, decimals, exponent = match.groups("")
        power = mpz(exponent.lstrip("+") or 0)
        if abs(power) > MAX_EXPONENT:
            raise InputError(f"{quoted(text)} has an exponent past the limit of ±{MAX_EXPONENT:,}")
        size = mpz(whole + decimals) * mpq(10) ** int(power - len(decimals))
    elif match := _FRACTION.fullmatch(bare):
        sign, numerator, denominator = match.groups()
        if not mpz(denominator):
            raise InputError(f"{quoted(text)} divides by zero")
        size = mpq(mpz(numerator), mpz(denominator))
    elif bare.lstrip("+-").lower() in ("nan", "inf", "infinity", "∞"):
        raise InputError(f"{quoted(text)} is NaN or infinite, not a finite number")
    else:
        raise InputError(f"{quoted(text)} is not a number")
    return -size if sign == "-" else size


def rational(value: Any, floats: Floats = "binary") -> mpq:
    """Convert any kind of number. A float means its binary value, or its shortest decimal.

    >>> print(rational(0.1), rational(0.1, "decimal"))
    3602879701896397/36028797018963968 1/10
    """
    if isinstance(value, int | mpq):
        return mpq(value)
    if isinstance(value, str | Decimal):
        return parse_rational(str(value))
    if hasattr(value, "denominator"):
        return mpq(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_") and hasattr(value, "is_Float"):  # a SymPy Float
        sign, mantissa, exponent, _ = value._mpf_
        if floats == "decimal" or abs(exponent) > 4 * MAX_EXPONENT:
            return parse_rational(str(value))
        return int(-mantissa if sign else mantissa) * mpq(2) ** int(exponent)
    if hasattr(value, "as_integer_ratio"):
        if floats == "decimal" or not -inf < value < inf:  # the parser refuses the non-finite
            return parse_rational(str(value))
        return mpq(*value.as_integer_ratio())
    if getattr(value, "dtype", None) == "bool" and value.shape == ():
        return mpq(int(value))
    raise InputError(f"{quoted(value)} is not a rational number")


def whole_number(value: Any, name: str, minimum: int = 0) -> int:
    """Read a count, such as a number of steps; `1e6` will do."""
    number = rational(value)
    if number.denominator != 1 or number < minimum:
        raise InputError(f"{name} must be a whole number of at least {minimum}, not {number}")
    return int(number)


def scaled(vector: Iterable[mpq | int]) -> tuple[tuple[int, ...], int]:
    """Write a vector as integers over their least common denominator.

    >>> scaled([mpq(1, 2), mpq(-2, 3)])
    ((3, -4), 6)
    """
    entries = list(vector)
    common = lcm(*{entry.denominator for entry in entries})
    if common == 1:
        return tuple(map(int, entries)), 1
    whole = mpz(common)
    return tuple(int(entry.numerator * (whole // entry.denominator)) for entry in entries), common
