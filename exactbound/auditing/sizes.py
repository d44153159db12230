"""The step sizes that a program is likely to have meant."""

from fractions import Fraction

from gmpy2 import mpq

from exactbound.exact.rounding import to_digits

SIMPLE_DENOMINATOR = 1_000


def plainest(shortest: mpq, longest: mpq) -> mpq:
    """A short decimal or a simple fraction in an interval of sizes.

    >>> print(plainest(mpq("0.0369"), mpq("0.0372")), plainest(mpq("0.33333"), mpq("0.33334")))
    37/1000 1/3
    """
    if shortest == longest:
        return longest
    middle = (shortest + longest) / 2
    for size in (to_digits(longest, "down", 1), to_digits(longest, "down", 2), _simple(middle)):
        if shortest <= size <= longest:
            return size
    digits = 4
    while not shortest <= (size := to_digits(middle, "down", digits)):
        digits *= 2
    return size


def roundings(estimate: float) -> list[mpq]:
    """The plain sizes near an estimate, the plainest first."""
    if not 0 < estimate < float("inf"):
        return []
    sizes = [mpq(f"{estimate:.{decimals}e}") for decimals in (0, 1, 2, 5)]
    return list(dict.fromkeys(filter(None, [*sizes, _simple(mpq(estimate))])))


def _simple(value: mpq) -> mpq:
    fraction = Fraction(int(value.numerator), int(value.denominator))
    return mpq(fraction.limit_denominator(SIMPLE_DENOMINATOR))
