"""Numbers and instances in words. A long number is cut to about eight digits, in a stated way."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from .arithmetic import bit_size, ceil_root
from .fields import Ranges
from .instance import Instance

SHORT_BITS = 50
PLAIN_DIGITS = 7
RANGES_SHOWN = 8
ORDER_IN_WORDS = {
    "any": "in any order",
    "epochs": "in passes that each visit every row once",
    "most-violated": "each on a farthest violated row",
    "random": "each on a violated row drawn uniformly",
}


def rounded_up(value: Fraction | int) -> str:
    return _rounded(value, ceil)


def rounded_down(value: Fraction | int) -> str:
    return _rounded(value, floor)


def _rounded(value: Fraction | int, to_integer: Callable[[Fraction], int]) -> str:
    if bit_size(value) < SHORT_BITS:
        return str(value)
    exponent = _magnitude(value) - 7
    return _decimal(to_integer(value / Fraction(10) ** exponent), exponent)


def root_rounded_up(square: Fraction) -> str:
    """√square, for a positive square, to about four digits."""
    exponent = _magnitude(square) // 2 - 3
    return _decimal(ceil_root(ceil(square / Fraction(100) ** exponent)), exponent)


def _magnitude(value: Fraction | int) -> int:
    """About log₁₀ |value|. It decides only how many digits are shown."""
    binary_exponent = value.numerator.bit_length() - value.denominator.bit_length()
    return binary_exponent * 30103 // 100000


def _decimal(digits: int, exponent: int) -> str:
    """digits·10^exponent, for digits that are not 0."""
    significant = str(digits).rstrip("0")
    zeros = len(str(digits)) - len(significant)
    number = Decimal(f"{significant}e{exponent + zeros}")
    return f"{number:f}" if 0 <= number.adjusted() < PLAIN_DIGITS else f"{number:g}"


def enclosed(value: Fraction) -> str:
    """The value if it is short, and otherwise an interval that holds it."""
    low, high = rounded_down(value), rounded_up(value)
    return low if low == high else f"[{low}, {high}]"


def exactly(value: Fraction | int) -> str:
    if rounded_down(value) == rounded_up(value):
        return rounded_up(value)
    numerator = Decimal(value.numerator)  # str() refuses a long int, but not a long Decimal
    return f"{numerator}" if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def printable(text: str) -> str:
    """Users' text, with whatever a terminal would obey written as an escape."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def column_name(instance: Instance, column: int) -> str:
    if instance.column_names is None:
        return f"x{column + 1}"
    return printable(instance.column_names[column])


def norm_bound(norm_squared: Fraction) -> str:
    bound = f"every iterate has |x|² ≤ {rounded_up(norm_squared)}"
    return f"{bound} (so |x| ≤ {root_rounded_up(norm_squared)})" if norm_squared > 0 else bound


def norm_and_ranges(norm_squared: Fraction, ranges: Ranges) -> str:
    rest = ["…"] if len(ranges) > RANGES_SHOWN else []
    lows = [rounded_down(low) for low, _ in ranges[:RANGES_SHOWN]]
    highs = [rounded_up(high) for _, high in ranges[:RANGES_SHOWN]]
    return f"{norm_bound(norm_squared)} and {_tuple(lows + rest)} ≤ x ≤ {_tuple(highs + rest)}"


def describe(instance: Instance) -> str:
    """The size of A, and the whole model, with nothing rounded or left out."""
    start = "0"
    if not instance.start.is_zero():
        start = _tuple([exactly(entry) for entry in instance.start.entries()])
    size = f"U = {exactly(instance.step_bound)}"
    if instance.step == "projection":
        size = f"λ = {exactly(instance.relaxation)}"
    order = ORDER_IN_WORDS[instance.order]
    if instance.updates is not None and instance.failure_probability is not None:
        order += f" (T = {exactly(instance.updates)}, δ = {exactly(instance.failure_probability)})"
    shape = f"A is {len(instance.rows)} × {instance.dimension}"
    return f"{shape}; runs start at {start} and take {instance.step} steps with {size}, {order}"


def _tuple(entries: Sequence[str]) -> str:
    return f"({', '.join(entries)})"
