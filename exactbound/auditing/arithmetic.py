"""How far honest code may stray: its floating-point precision, and how it printed."""

import re
import struct
from dataclasses import dataclass
from functools import cache, cached_property
from math import isfinite
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import Vector, parse_rational

NUMERAL = re.compile(r"[+-]?(?=\.?\d)(\d*+)(?:\.(\d*+))?(?:[eE]([+-]?\d{1,4}))?", re.ASCII)
ZERO = mpq(0)


@dataclass(frozen=True)
class Precision:
    """An IEEE format: its significant bits, its least positive number, and its `struct` code."""

    name: str
    bits: int
    least: mpq
    code: str

    @cached_property
    def unit(self) -> mpq:
        return mpq(1, 2**self.bits)

    def gamma(self, roundings: int) -> mpq:
        """A bound on the relative error of so many roundings in a row."""
        return roundings * self.unit / (1 - roundings * self.unit)

    def nearest(self, value: float) -> float:
        """Infinite past the format's range."""
        try:
            return float(struct.unpack(self.code, struct.pack(self.code, value))[0])
        except OverflowError:
            return float("inf")


FLOAT64 = Precision("float64", 53, mpq(1, 2**1074), "<d")
FLOAT32 = Precision("float32", 24, mpq(1, 2**149), "<f")
PRECISIONS = {"float64": FLOAT64, "float32": FLOAT32, "exact": None}


class Printing(NamedTuple):
    """Numbers rounded to so many decimals or significant digits; to either, if both are given."""

    decimals: int | None = None
    digits: int | None = None

    @classmethod
    def of(cls, text: object) -> "Printing | None":
        """Read a format such as "%.6f". None for "repr", which loses nothing."""
        if text == "repr":
            return None
        match = re.fullmatch(r"%?\d{0,3}(?:\.(\d{1,3}))?([feg])", str(text).lower(), re.ASCII)
        if not match:
            raise InputError(f"a format is repr, or like %.6f, %.3e or %g, not {quoted(text)}")
        count, style = int(match[1] or 6), match[2]
        return cls(count) if style == "f" else cls(digits=max(1, count + (style == "e")))

    def __str__(self) -> str:
        styles = zip(self, "fg")
        return " or ".join(f"%.{count}{style}" for count, style in styles if count is not None)

    def radius(self, cell: str) -> mpq:
        """Half a unit in the last place that this format prints."""
        radius = ZERO if self.decimals is None else _half_unit(-self.decimals)
        if self.digits is None:
            return radius
        figures, last = significant(cell)
        return max(radius, _half_unit(last + len(figures) - self.digits)) if figures else radius


@cache
def _half_unit(exponent: int) -> mpq:
    return mpq(10) ** exponent / 2


def significant(cell: str) -> tuple[str, int]:
    """The figures of a decimal from its first nonzero one, and the power of ten of the last.

    >>> significant("-0.0250"), significant("1.5e3")
    (('250', -4), ('15', 2))
    """
    match = NUMERAL.fullmatch(cell)
    whole, decimals, exponent = match.groups("") if match else ("", "", "")
    return (whole + decimals).lstrip("0"), int(exponent or 0) - len(decimals)


class Box(NamedTuple):
    """The program's iterate was within `radii` of `x`, coordinate by coordinate."""

    x: Vector
    radii: Vector


@dataclass(frozen=True)
class Arithmetic:
    """No precision means exact arithmetic; no printing means that printing lost nothing."""

    precision: Precision | None = None
    printing: Printing | None = None

    def __str__(self) -> str:
        name = self.precision.name if self.precision else "exact"
        return f"{name}, printed as {self.printing}" if self.printing else name

    def read(self, cells: list[str]) -> Box:
        if not self.printing and (floats := self.floats(cells)):
            return Box(tuple(map(mpq, floats)), (ZERO,) * len(cells))
        x = tuple(map(_value, cells))
        if not self.printing:
            return Box(x, (ZERO,) * len(x))
        # Shortest round-trip text is within half an ulp, which can be more than half a unit.
        unit = self.precision.unit if self.precision else ZERO
        radii = map(self.printing.radius, cells)
        return Box(x, tuple([max(radius, unit * abs(entry)) for radius, entry in zip(radii, x)]))

    def floats(self, cells: list[str]) -> list[float] | None:
        """The floats of this precision that the text prints, if it can be such."""
        if not self.precision:
            return None
        floats, wide = list(map(float, cells)), self.precision is FLOAT64
        floats = floats if wide else list(map(self.precision.nearest, floats))
        held = all(map(isfinite, floats)) and (wide or all(map(prints_as, floats, cells)))
        return floats if held else None


def _value(cell: str) -> mpq:
    """The value of a cell that is known to be a decimal or a fraction."""
    return parse_rational(cell) if "." in cell or "e" in cell.lower() else mpq(cell.lstrip("+"))


def prints_as(value: float, cell: str) -> bool:
    """Whether the text is the float, rounded to the text's last place."""
    if value == float(cell):
        return True
    return bool(abs(mpq(value) - parse_rational(cell)) <= _half_unit(significant(cell)[1]))
