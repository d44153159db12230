"""LaTeX for exact values and users' text, as Jupyter shows them."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice

from gmpy2 import mpq

from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import brief

MAX_ITEMS = 12


def text(words: str) -> str:
    """Users' text in mathematics mode, with nothing in it that TeX or a page would obey."""
    kept = (c if c.isalnum() or c in " .,:;=+-*/()[]|'" else "?" for c in words)
    return rf"\text{{{''.join(kept)}}}"


def latex(value: object) -> str:
    """A rational, text, or any nest of sequences, mappings and dataclasses of them."""
    if isinstance(value, mpq):
        numerator, _, denominator = brief(value).partition("/")
        return rf"\frac{{{numerator}}}{{{denominator}}}" if denominator else numerator
    if is_dataclass(value):
        shown = ((each.name, getattr(value, each.name)) for each in fields(value) if each.repr)
        value = {name.replace("_", " "): entry for name, entry in shown if entry is not None}
    if isinstance(value, Mapping):
        return _array("ll", (f"{latex(key)} & {latex(entry)}" for key, entry in value.items()))
    if isinstance(value, tuple | list):
        return rf"\left({', '.join(_cut(map(latex, value)))}\right)"
    return text(str(value))


def inequalities(rows: Iterable[tuple[str, Vector, str, mpq]]) -> str:
    """A display of named rows (name, a, relation, b)."""
    lines = (
        rf"{text(name)} & {latex(a)} \cdot x & {relation} & {latex(b)}".replace(">=", r"\ge")
        for name, a, relation, b in rows
    )
    return f"$${_array('lrcl', lines)}$$"


class Typeset:
    """Makes a dataclass display as mathematics in Jupyter."""

    def _repr_latex_(self) -> str:
        return f"$${latex(self)}$$"


def _cut(parts: Iterable[str]) -> list[str]:
    first = list(islice(parts, MAX_ITEMS + 1))
    return first if len(first) <= MAX_ITEMS else [*first[:-1], r"\cdots"]


def _array(columns: str, lines: Iterable[str]) -> str:
    return rf"\begin{{array}}{{{columns}}}" + r" \\ ".join(_cut(lines)) + r"\end{array}"
