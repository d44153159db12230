"""Values as LaTeX."""

import math
import re

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.exact.rounding import Direction, decimal, log2, root_decimal
from exactbound.gauge.cylinders import Cylinder
from exactbound.gauge.flats import Flat
from exactbound.report.numerals import all_decimal, numeral, with_fraction
from exactbound.support import typeset
from exactbound.system import System

MAX_NAMED_ROWS = 5
MAX_ENTRIES = 10

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


class Latex(str):
    """Mathematics of our own making, to be put in as it is."""


def latex(value: object) -> str:
    if isinstance(value, Latex):
        return value
    if isinstance(value, mpq):
        return _set(with_fraction(value))
    if isinstance(value, Flat):
        rows = [f"a_{{{row + 1}}}" for row in value.rows[:MAX_NAMED_ROWS]]
        rows += [r"\ldots"] * (len(value.rows) > MAX_NAMED_ROWS)
        return rf"\{{{','.join(rows)}\}}" if rows else r"\emptyset"
    if isinstance(value, Cylinder):
        space = latex(value.flat) + r"^\perp" * value.complement
        limit = latex(value.squared)
        if value.complement and value.squared < 1:  # a thin cut would show as 0.999999…
            limit = f"1 - {_set(numeral(1 - value.squared))}"
        return rf"\|\pi_{{{space}}} x\|^2 \le {limit}"
    if isinstance(value, tuple):
        return _vector([numeral(entry) for entry in value])
    return typeset.latex(value)


def flat_name(flat: Flat) -> str:
    """As plain text, which a long table sets faster than mathematics."""
    names = [f"a{str(row + 1).translate(_SUBSCRIPTS)}" for row in flat.rows]
    return ", ".join(names) or "none"


def up(value: mpq, digits: int = 4) -> Latex:
    return _set(decimal(value, "up", digits))


def root(square: mpq, direction: Direction, digits: int = 4) -> Latex:
    return _set(root_decimal(square, direction, digits))


def exact_root(square: mpq) -> Latex:
    """√square, with its decimal if it is not a short one."""
    below, above = root(square, "down"), root(square, "up")
    if below == above:
        return below
    return Latex(rf"\sqrt{{{_set(numeral(square))}}} = {below}\ldots")


def radius(bound: Bound) -> Latex:
    return _set(re.sub(r"\^(\d+)", r"^{\1}", bound.shown))


def power(value: mpq | int) -> Latex:
    """A count, a chance or a unit. A long one is usually a power of 10 or of 2."""
    number = mpq(value)
    if not mpq(1, 10**4) <= number <= 10**4:
        for base in (10, 2):
            exponent = round(log2(number, "down") / math.log2(base))
            if mpq(base) ** exponent == number:
                return Latex(f"{base}^{{{exponent}}}")
    return _set(numeral(number, decimals=True))


def inequalities(system: System, count: int) -> list[str]:
    """The first rows, in decimals if they all are."""
    shown = range(min(count, len(system)))
    rows = [(*system.row(row)[:MAX_ENTRIES], system.b[row]) for row in shown]
    decimals = all_decimal(rows)
    written = []
    for row, relation in zip(rows, system.relations):
        *a, b = (numeral(entry, decimals) for entry in row)
        a += ["…"] * (system.dimension > MAX_ENTRIES)
        sign = relation.replace(">=", r"\ge")
        written.append(rf"{_vector(a)} \cdot x {sign} {_set(b)}")
    return written


def _vector(numerals: list[str]) -> str:
    return "(" + r",\ ".join(map(_set, numerals)) + ")"


def _set(numerals: str) -> Latex:
    fractions = re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", numerals)
    return Latex(typeset.scientific(fractions).replace("…", r"\ldots "))
