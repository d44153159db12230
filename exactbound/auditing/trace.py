"""Reading a trace: one iterate a line, x₀ first."""

import os
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from exactbound.errors import InputError, at
from exactbound.exact.numbers import rational
from exactbound.readers import npy
from exactbound.readers.delimited import read_cells
from exactbound.readers.source import File
from exactbound.support import arrays

COUNTERS = ("step", "update", "iteration", "iter", "epoch", "t", "k", "i")


def unpacked(source: Any) -> Any:
    """The array in a .npy file. Any other source stays as it is."""
    if isinstance(source, str | os.PathLike) and str(source).lower().endswith(".npy"):
        with at(str(source)):
            return npy.real_array(File(source))
    return source


@dataclass(frozen=True)
class Trace:
    """Iterates as text, since how a number is written tells how it was rounded.

    `lines` places each iterate in its file, if there is one.
    """

    name: str
    rows: list[str]
    lines: Sequence[int] | None = None

    @classmethod
    def of(cls, source: Any, names: Sequence[str], exact: bool = False) -> "Trace":
        """Read a file, a list or an array. Under `exact`, a float stands for its binary value."""
        dimension = len(names)
        if not isinstance(source, str | os.PathLike):
            rows = enumerate(arrays.items(source, "the trace"))
            with at("the trace"):
                texts = [_joined(_cells(row, t, exact), dimension, f"x{t}") for t, row in rows]
            return cls("the trace", texts)
        texts, lines = [], array("L")
        with at(str(source)):
            header, records = read_cells(source)
            columns = _columns(header, names)
            for line, cells in records:
                texts.append(_joined([cells[j] for j in columns], dimension, f"line {line}"))
                lines.append(line)
        return cls(str(source), texts, lines)

    def __post_init__(self) -> None:
        if not self.rows:
            raise InputError(f"{self.name} has no iterates")

    def cells(self, *steps: int) -> list[str]:
        return "\0".join(map(self.rows.__getitem__, steps)).split("\0")

    @property
    def opens_as_header(self) -> bool:
        """Whether the first line is 0,1,2…, as pandas heads columns that have no names."""
        first = self.cells(0)
        return bool(self.lines) and len(first) > 1 and first == list(map(str, range(len(first))))

    def place(self, step: int) -> str:
        return f"{self.name}: " + (f"line {self.lines[step]}" if self.lines else f"x{step}")


def _columns(header: list[str], names: Sequence[str]) -> list[int]:
    """Go by the system's own column names if the header has them; else leave out a counter."""
    places = {name: j for j, name in enumerate(header)}
    if len(places) == len(header) and len(places.keys() & names) == len(names):
        return [places[name] for name in names]
    spare = len(header) > len(names)
    return [j for j, name in enumerate(header) if not (spare and name.lower() in COUNTERS)]


def _joined(cells: list[str], dimension: int, place: str) -> str:
    if len(cells) != dimension:
        raise InputError(f"{place} has {len(cells)} entries, but the dimension is {dimension}")
    if (text := "\0".join(cells)).count("\0") >= dimension:
        raise InputError(f"{place} holds a NUL character")
    return text.replace("−", "-")


def _cells(row: Any, step: int, exact: bool) -> list[str]:
    listed = isinstance(row, Iterable) and not isinstance(row, str)
    with at(f"x{step}"):
        flat = row.ravel() if hasattr(row, "ravel") else row
        return [_text(value, exact) for value in arrays.items(flat if listed else [row], "it")]


def _text(value: Any, exact: bool) -> str:
    if isinstance(value, str | Decimal):
        return str(value).strip()
    floating = isinstance(value, float) or getattr(getattr(value, "dtype", None), "kind", "") == "f"
    return repr(float(value)) if floating and not exact else str(rational(value))
