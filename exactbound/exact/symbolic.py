"""Square roots of rationals as SymPy expressions."""

from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.exact.rounding import sqrt

if TYPE_CHECKING:
    from sympy import Expr

# SymPy simplifies a root by factoring it, which takes seconds at thousands of digits.
MAX_SIMPLIFIED_BITS = 256


def square_root(square: mpq) -> "Expr":
    """The exact root of a nonnegative number. A long irrational one is left unsimplified.

    >>> square_root(mpq(1, 50)), square_root(mpq(4, 9))
    (sqrt(2)/10, 2/3)
    """
    from sympy import Pow, Rational, S

    root = sqrt(square, "down")
    if root * root == square:
        return Rational(int(root.numerator), int(root.denominator))
    short = (square.numerator * square.denominator).bit_length() <= MAX_SIMPLIFIED_BITS
    return Pow(Rational(int(square.numerator), int(square.denominator)), S.Half, evaluate=short)
