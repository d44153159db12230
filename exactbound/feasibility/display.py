"""Exact values as their owners would write them."""

from gmpy2 import mpq

from exactbound.exact.rounding import brief, decimal


def shown(value: mpq) -> str:
    """A short decimal if that is exact, else a short fraction, else an enclosure.

    >>> shown(mpq(17, 100)), shown(mpq(1, 3))
    ('0.17', '1/3')
    """
    text = decimal(value, "down", 20)
    return text if text == decimal(value, "up", 20) else brief(value, 24)
