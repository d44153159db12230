"""Values as LaTeX, and LaTeX as the MathML that a browser sets with no script."""

import re

from gmpy2 import mpq
from latex2mathml.converter import convert
from markupsafe import Markup

from exactbound.bounds.base import Bound
from exactbound.exact.rounding import Direction, decimal, root_decimal
from exactbound.gauge.cylinders import Cylinder
from exactbound.gauge.flats import Flat
from exactbound.support import typeset
from exactbound.system import System

MAX_NAMED_ROWS = 5
MAX_ENTRIES = 10

# Browsers space every operator as a binary one. These bring back TeX's spacing.
_TIDYING = (
    (r' xmlns="[^"]*"', ""),
    (r"((?:&#x00028;|&#x0002C;)</mo><mo)(?=>&#x02212;)", r'\1 form="prefix"'),
    (r"<mo(?=>&#x0002F;| stretchy=.true)", '<mo lspace="0" rspace="0"'),
    (r"<mo(?=[^>]*>(max|min|det)<)", '<mo lspace="0.1em" rspace="0.1em"'),
    (r"<mi>:</mi>", '<mo lspace="0.25em" rspace="0.25em">:</mo>'),
)


class Latex(str):
    """Mathematics of our own making, to be put in as it is."""


def latex(value: object) -> str:
    if isinstance(value, Latex):
        return value
    if isinstance(value, Bound):
        return typeset.norm_bound(value.norm_squared, value.log2_norm)
    if isinstance(value, Flat):
        rows = [str(row + 1) for row in value.rows[:MAX_NAMED_ROWS]]
        rows += [r"\ldots"] * (len(value.rows) > MAX_NAMED_ROWS)
        return rf"\{{{','.join(rows)}\}}" if rows else r"\emptyset"
    if isinstance(value, Cylinder):
        space = latex(value.flat) + r"^\perp" * value.complement
        return rf"\|\pi_{{{space}}} x\|^2 \le {latex(value.squared)}"
    return typeset.latex(value)


def up(value: mpq, digits: int = 4) -> Latex:
    return Latex(typeset.scientific(decimal(value, "up", digits)))


def root(square: mpq, direction: Direction, digits: int = 4) -> Latex:
    return Latex(typeset.scientific(root_decimal(square, direction, digits)))


def radius(bound: Bound) -> Latex:
    square = bound.norm_squared
    return Latex(f"2^{{{bound.log2_norm}}}") if square is None else root(square, "up")


def inequality(system: System, row: int) -> list[str]:
    """One row, in pieces, so that it can break across lines."""
    a = [mpq(entry, system.denominators[row]) for entry in system.numerators[row][:MAX_ENTRIES]]
    entries = [*map(latex, a), *[r"\ldots"] * (system.dimension > MAX_ENTRIES)]
    relation = system.relations[row].replace(">=", r"\ge")
    return ("(" + ",\n".join(entries) + rf") \cdot x {relation} {latex(system.b[row])}").split("\n")


def mathml(source: str, display: bool = False) -> Markup:
    markup = convert(source, display="block" if display else "inline")
    for pattern, replacement in _TIDYING:
        markup = re.sub(pattern, replacement, markup)
    return Markup(markup)
