"""Each rounding of the checker the wrong way round, for `mutate.py` to put in its place."""

from fractions import Fraction
from importlib import import_module
from math import ceil as ceil
from math import floor as floor
from math import isqrt


def ceil_quotient(a, b):
    return -(-a // b)


def ceil_root(square):
    return isqrt(square - 1) + 1 if square else 0


def root_down(square):
    p, q = square.as_integer_ratio()
    return Fraction(isqrt(p * q * 4**256), q * 2**256)


def square_of_sum_down(x_squared, y_squared):
    return x_squared + root_down(4 * x_squared * y_squared) + y_squared


def rounded_down(value):
    return import_module("exactbound.checker.words")._rounded(value, floor)


def rounded_up(value):
    return import_module("exactbound.checker.words")._rounded(value, ceil)
