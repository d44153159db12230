"""Exact vectors, and the one operation that is not exact: a square root, rounded up."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import gcd, isqrt, lcm
from operator import mul
from typing import NamedTuple

Integers = tuple[int, ...]
Matrix = Sequence[Sequence[int]]

ROOT_BITS = 256


def dot(u: Iterable[int], v: Iterable[int]) -> int:
    total: int = sum(map(mul, u, v))
    return total


class Vector(NamedTuple):
    """Integers over one positive denominator, in lowest terms, so that == compares values."""

    numerators: Integers
    denominator: int = 1

    def entries(self) -> list[Fraction]:
        return [Fraction(x, self.denominator) for x in self.numerators]

    def is_zero(self) -> bool:
        return not any(self.numerators)

    def dot(self, other: "Vector") -> Fraction:
        numerator = dot(self.numerators, other.numerators)
        return Fraction(numerator, self.denominator * other.denominator)

    def norm_squared(self) -> Fraction:
        return self.dot(self)

    def plus(self, size: Fraction | int, other: "Vector") -> "Vector":
        """self + size·other."""
        self_factor = size.denominator * other.denominator
        other_factor = size.numerator * self.denominator
        pairs = zip(self.numerators, other.numerators)
        numerators = [self_factor * x + other_factor * y for x, y in pairs]
        return in_lowest_terms(numerators, self_factor * self.denominator)

    def minus(self, other: "Vector") -> "Vector":
        return self.plus(-1, other)


def in_lowest_terms(numerators: Sequence[int], denominator: int) -> Vector:
    common = gcd(denominator, *numerators)
    return Vector(tuple([x // common for x in numerators]), denominator // common)


def from_ratios(ratios: Sequence[tuple[int, int]]) -> Vector:
    """The vector whose entries are p/q, for the pairs (p, q) with q > 0."""
    denominator = lcm(*{q for _, q in ratios})
    return in_lowest_terms([p * (denominator // q) for p, q in ratios], denominator)


def vector(entries: Iterable[Fraction | int]) -> Vector:
    return from_ratios([entry.as_integer_ratio() for entry in entries])


def primitive(entries: Sequence[int]) -> Integers:
    """The shortest integer multiple of a nonzero vector whose first nonzero entry is positive."""
    first = next(x for x in entries if x)
    divisor = gcd(*entries) if first > 0 else -gcd(*entries)
    return tuple([x // divisor for x in entries])


def bit_size(value: Fraction | int) -> int:
    """The binary digits of the numerator and of the denominator, and one for the sign."""
    return value.numerator.bit_length() + value.denominator.bit_length() + 1


def ceil_root(square: int) -> int:
    """⌈√square⌉."""
    root = isqrt(square)
    return root if root * root == square else root + 1


def root_up(square: Fraction | int) -> Fraction:
    """√square if that is rational, and otherwise more, by less than one part in 2²⁵⁶."""
    # √(p/q) = √(p·q·s²)/(q·s). With s = 2²⁵⁶ the root on the right is at least 2²⁵⁶, and its
    # ceiling adds less than 1. If p/q is a square then so is p·q·s², and nothing is added.
    p, q = square.as_integer_ratio()
    s = 2**ROOT_BITS
    return Fraction(ceil_root(p * q * s * s), q * s)


def square_of_sum_up(x_squared: Fraction | int, y_squared: Fraction | int) -> Fraction:
    """At least (x + y)² = x² + √(4x²y²) + y², for lengths x and y given by their squares."""
    return x_squared + root_up(4 * x_squared * y_squared) + y_squared
