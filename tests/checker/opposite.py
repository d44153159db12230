"""Each rounding of the checker the wrong way round, for `mutate.py` to put in its place."""

from fractions import Fraction
from importlib import import_module
from math import ceil as ceil
from math import floor as floor
from math import isqrt

# Coarser than the true roundings, so that the slack of those cannot hide a reversed one.
BITS = 40


def ceil_quotient(a, b):
    return -(-a // b)


def ceil_root(square):
    return isqrt(square - 1) + 1 if square else 0


def root_down(square):
    p, q = square.as_integer_ratio()
    if isqrt(p * q) ** 2 == p * q:
        return Fraction(isqrt(p * q), q)
    return shortened_down(Fraction(isqrt(p * q * 4**BITS), q * 2**BITS))


def shortened_down(value):
    unit = Fraction(2) ** (value.numerator.bit_length() - value.denominator.bit_length() - BITS)
    return floor(value / unit) * unit


def square_of_sum_down(x_squared, y_squared):
    return x_squared + root_down(4 * x_squared * y_squared) + y_squared


def rounded_down(value):
    return import_module("exactbound.checker.words")._rounded(value, floor)


def rounded_up(value):
    return import_module("exactbound.checker.words")._rounded(value, ceil)
