"""Rows of numbers to integers over one denominator: exactly, quickly, in bounded memory."""

import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Clamped, Context, Decimal, InvalidOperation, Rounded, Subnormal
from functools import reduce
from itertools import repeat
from math import lcm
from typing import Any

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.exact.numbers import Floats, rational

ScaledRow = tuple[Sequence[int], int]

# "1e9999" takes a thousand times the memory of its text, and one long denominator lengthens
# its whole row. So what entries take beyond FREE_BITS each comes out of one allowance a file,
# to which a number that was really written at length adds its own size.
FREE_BITS = 1024
MAX_EXTRA_BITS = 2**27

_DECIMAL = r"[-+]?+[0-9]{0,99}+(?:\.[0-9]{0,99}+)?+"
_FRACTION = r"-?+[0-9]{1,99}+(?:/[1-9][0-9]{0,99}+)?+"
_DECIMALS, _FRACTIONS = (re.compile(f"{one}(?:,{one})*+") for one in (_DECIMAL, _FRACTION))
_POWERS = [10**power for power in range(100)]


class Numerals:
    """Converts the numbers of one input."""

    def __init__(self, floats: Floats = "binary") -> None:
        if floats not in ("binary", "decimal"):
            raise InputError("floats must be 'binary' or 'decimal'")
        self._floats = floats
        self._allowance = MAX_EXTRA_BITS
        # Any result that this context cannot hold exactly raises, and takes the general path.
        traps = [Clamped, InvalidOperation, Rounded, Subnormal]
        self._short = Context(prec=99, Emin=-99, Emax=99, traps=traps)

    def one(self, cell: Any) -> mpq:
        value = rational(cell, self._floats)
        if isinstance(cell, str) and len(cell) > 99:
            self._allowance += 8 * len(cell)
        self._spend(value.numerator.bit_length() + value.denominator.bit_length())
        return value

    def row(self, cells: Sequence[Any]) -> ScaledRow:
        """Integers and a positive denominator, not always in lowest terms.

        >>> Numerals().row(["0.25", "-1e1"]), Numerals().row(["1/2", "1/3"])
        (([25, -1000], 100), ([3, 2], 6))
        """
        if row := self.quick_row(cells):
            return row
        values = (cell if isinstance(cell, mpq) else self.one(cell) for cell in cells)
        return self._over_one_denominator([(int(v.numerator), int(v.denominator)) for v in values])

    def quick_row(self, cells: Sequence[Any]) -> ScaledRow | None:
        """The same for the common kinds of row; None for any other, and for a bad one."""
        kinds = set(map(type, cells))
        try:
            if kinds == {int}:
                return cells, 1
            if kinds == {str}:  # an empty cell, or one with a comma, raises ValueError
                return _decimals(cells) or self._fractions(cells) or self._scientific(cells)
            if kinds <= {int, bool, float} and self._floats == "binary":
                return self._binary(cells)
        except (OverflowError, ValueError):
            pass
        return None

    def sparse_row(self, entries: Mapping[int, Any]) -> tuple[dict[int, int], int]:
        """The same for a row that is given by the columns where it is not zero."""
        integers, denominator = self.row(list(entries.values()))
        return dict(zip(entries, integers)), denominator

    def _binary(self, cells: Sequence[float]) -> ScaledRow:
        return self._over_one_denominator([cell.as_integer_ratio() for cell in cells])

    def _scientific(self, cells: Sequence[str]) -> ScaledRow | None:
        context = self._short
        try:
            values = list(map(context.create_decimal, cells))
            # An unrounded sum has the least exponent of its terms.
            exponent = reduce(context.add, values, Decimal(0)).as_tuple().exponent
            if not isinstance(exponent, int):  # NaN or infinity
                return None
            scale = 10**-exponent
            return list(map(int, map(context.multiply, values, repeat(Decimal(scale))))), scale
        except ArithmeticError:
            return None

    def _fractions(self, cells: Sequence[str]) -> ScaledRow | None:
        if not _FRACTIONS.fullmatch(",".join(cells)):
            return None
        parts = (cell.partition("/") for cell in cells)
        return self._over_one_denominator([(int(p), int(q or 1)) for p, _, q in parts])

    def _over_one_denominator(self, ratios: Collection[Sequence[int]]) -> ScaledRow:
        common, paid = 1, FREE_BITS
        for denominator in {denominator for _, denominator in ratios}:
            common = lcm(common, denominator)
            if common.bit_length() > paid:
                self._spend(FREE_BITS + (common.bit_length() - paid) * len(ratios))
                paid = common.bit_length()
        return [top * (common // bottom) for top, bottom in ratios], common

    def _spend(self, bits: int) -> None:
        self._allowance -= max(bits - FREE_BITS, 0)
        if self._allowance < 0:
            raise InputError(
                "written out in full, the long numbers so far are past the limit of "
                f"{MAX_EXTRA_BITS >> 23} MiB"
            )


def _decimals(cells: Sequence[str]) -> ScaledRow | None:
    if not _DECIMALS.fullmatch(text := ",".join(cells)):
        return None
    digits = map(int, text.replace(".", "").split(",", len(cells) - 1))
    places = [len(cell.partition(".")[2]) for cell in cells]
    most = max(places)
    if min(places) == most:
        return list(digits), _POWERS[most]
    return [value * _POWERS[most - written] for value, written in zip(digits, places)], _POWERS[
        most
    ]
