"""Exact values as a reader can take them in.

A decimal is exact unless it ends in an ellipsis. Then it is cut short and not rounded, so every
digit that it shows is right.
"""

from collections.abc import Iterable

from gmpy2 import mpq

from exactbound.exact.rounding import decimal

FIGURES = 6
EXACT_FIGURES = 12
# Digits of a fraction, above and below: one that reads at a glance, and one still worth writing.
SHORT_FRACTION, LONG_FRACTION = 5, 10


def is_decimal(value: mpq) -> bool:
    return decimal(value, "down", EXACT_FIGURES) == decimal(value, "up", EXACT_FIGURES)


def all_decimal(rows: Iterable[Iterable[mpq]]) -> bool:
    """Whether data could have been typed as decimals."""
    return all(is_decimal(entry) for row in rows for entry in row)


def numeral(value: mpq, decimals: bool = False) -> str:
    """A short fraction, or a decimal. With `decimals`, a decimal wherever that is exact.

    >>> numeral(mpq(1, 50)), numeral(mpq(1, 50), True), numeral(mpq(-1234, 567))
    ('1/50', '0.02', '-2.17636…')
    """
    if is_decimal(value) and (decimals or _digits(value) > SHORT_FRACTION):
        return decimal(value, "down", EXACT_FIGURES)
    return str(value) if _digits(value) <= SHORT_FRACTION else _cut_short(value)


def with_fraction(value: mpq) -> str:
    """`numeral`, after the exact fraction if that says more and is not too long.

    >>> with_fraction(mpq(1234, 567)), with_fraction(mpq(10**20 + 1, 10**29))
    ('1234/567 = 2.17636…', '1.00000…e-9')
    """
    text = numeral(value)
    return f"{value} = {text}" if "…" in text and _digits(value) <= LONG_FRACTION else text


def _digits(value: mpq) -> int:
    return len(str(abs(value)).replace("/", ""))


def _cut_short(value: mpq) -> str:
    # One figure must follow the point, or the ellipsis would seem to hide whole digits.
    figures = FIGURES + (10 ** (FIGURES - 1) <= abs(value) < 10**FIGURES)
    mantissa, mark, exponent = decimal(abs(value), "down", figures).partition("e")
    missing = figures - len(mantissa.replace(".", "").lstrip("0"))
    point = "." if missing and "." not in mantissa else ""
    return f"{'-' * (value < 0)}{mantissa}{point}{'0' * missing}…{mark}{exponent}"
