"""LaTeX for exact values and users' text, in the subset that MathJax, KaTeX and TeX all read."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice

from gmpy2 import mpq

from exactbound.errors import printable
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import brief, root_decimal

MAX_ITEMS = 12
LINE_WIDTH = 70

# Renderers disagree on escapes inside \text, so these stand outside it.
_SPECIALS = {
    **{special: f"\\{special}" for special in "#$%&_{}"},
    "\\": r"{\backslash}",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "<": "{<}",
    ">": "{>}",
}
_LABELS = {"norm_squared": r"\|x\|^2", "max_norm_squared": r"\max \|x\|^2", "x": "x"}
_LABELS |= {"small": r"\Lambda_s", "large": r"\Lambda_l"}


def text(words: str) -> str:
    r"""Users' text in mathematics mode, with nothing in it that TeX or a page would obey.

    >>> print(text("cost_1 < 5%"))
    \text{cost}\_\text{1 }{<}\text{ 5}\%
    """
    parts = filter(None, re.split(f"([{re.escape(''.join(_SPECIALS))}])", printable(words)))
    return "".join(_SPECIALS.get(part, rf"\text{{{part}}}") for part in parts)


def scientific(decimals: str) -> str:
    r"""
    >>> print(scientific("[1.5e-400, 2e7]"))
    [1.5 \times 10^{-400}, 2 \times 10^{7}]
    """
    return re.sub(r"e(-?\d+)", r" \\times 10^{\1}", decimals)


def latex(value: object) -> str:
    """A number, text, or any nest of sequences, mappings and dataclasses of them.

    A long rational becomes an interval that holds it.
    """
    if isinstance(value, mpq | int) and not isinstance(value, bool):
        return re.sub(r"(\d+)/(\d+)", r"\\frac{\1}{\2}", scientific(brief(mpq(value))))
    if hasattr(value, "_repr_latex_"):
        return str(value._repr_latex_()).removeprefix("$$").removesuffix("$$")
    if is_dataclass(value):
        return _fields(value)
    if isinstance(value, Mapping):
        lines = (f"{latex(key)} & {latex(entry)}" for key, entry in value.items())
        return _array("ll", _cut(lines, r"\vdots"))
    if isinstance(value, tuple | list):
        if value and (is_dataclass(value[0]) or isinstance(value[0], tuple | list)):
            return _array("l", _cut(map(latex, value), r"\vdots"))
        entries = ", ".join(_cut(map(latex, value), r"\ldots"))
        return rf"\left({entries}\right)" if r"\frac" in entries else f"({entries})"
    if len(words := str(value)) <= LINE_WIDTH:
        return text(words)
    return _array("l", _cut(map(text, textwrap.wrap(printable(words), LINE_WIDTH)), r"\vdots"))


def norm_bound(norm_squared: mpq | None, log2_norm: int | None = None) -> str:
    r"""A bound on |x|, from its square or else from its logarithm.

    >>> print(norm_bound(mpq(2)))
    \|x\| \le \sqrt{2} \le 1.415
    """
    if norm_squared is None:
        return rf"\|x\| \le 2^{{{log2_norm}}}"
    above = root_decimal(norm_squared, "up")
    plain = above == root_decimal(norm_squared, "down") or len(str(norm_squared)) > 12
    root = "" if plain else rf"\sqrt{{{latex(norm_squared)}}} \le "
    return rf"\|x\| \le {root}{scientific(above)}"


def inequalities(rows: Iterable[tuple[str, Vector, str, mpq]]) -> str:
    """A display of named rows (name, a, relation, b)."""
    signs = {">=": r"\ge"}
    lines = (
        rf"{latex(name)} & {latex(a)} \cdot x & {signs.get(relation, relation)} & {latex(b)}"
        for name, a, relation, b in rows
    )
    table = _array("lrcl", _cut(lines, r"\vdots"))
    return f"$${table}$$"


class Typeset:
    """Makes a dataclass display as mathematics in Jupyter."""

    def _repr_latex_(self) -> str:
        return f"$${_fields(self)}$$"


def _fields(value: object) -> str:
    """A table of the fields that say something."""
    assert is_dataclass(value)
    shown = ((each.name, getattr(value, each.name)) for each in fields(value) if each.repr)
    lines = [
        f"{_LABELS.get(name) or text(name.replace('_', ' '))} & {latex(entry)}"
        for name, entry in shown
        if entry is not None and not (isinstance(entry, tuple | dict) and not entry)
    ]
    return _array("l|l", lines)


def _cut(parts: Iterable[str], dots: str) -> list[str]:
    first = list(islice(parts, MAX_ITEMS + 1))
    return first if len(first) <= MAX_ITEMS else [*first[:-1], dots]


def _array(columns: str, lines: Iterable[str]) -> str:
    # The braces keep a line that opens with [ from being read as an argument of \\.
    return rf"\begin{{array}}{{{columns}}}" + r" \\ {}".join(lines) + r"\end{array}"
