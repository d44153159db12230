"""A trace: the iterates that a program printed, x₀ first."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from exactbound.auditing.precision import PrecisionName, approximate
from exactbound.auditing.printing import value_of
from exactbound.exact.numbers import Vector
from exactbound.matrix.doubles import Doubles

BLOCK_CELLS = 50_000
_NOT_WHOLE = re.compile("[./e]")


@dataclass(frozen=True, eq=False)
class Trace:
    """The iterates before the first that is not finite; `overflow` is that one, if there is one.

    `values` are the nearest floats. `texts` has each iterate as it was written, with blanks between
    its numbers, since the digits tell how it may have been rounded; an array has none. `lines`
    places each iterate in its file. `precision` is known if the numbers came with a type.
    """

    name: str
    values: Doubles
    texts: Sequence[str] | None = None
    lines: Sequence[int] | None = None
    precision: PrecisionName | None = None
    overflow: str | None = None
    one_object: bool = False  # a list that holds the same array again and again

    @classmethod
    def written(cls, name: str, texts: Sequence[str]) -> "Trace":
        """From numbers that are known to be well written."""
        if any("/" in text for text in texts):
            values = np.array([approximate(map(value_of, text.split())) for text in texts])
            return cls(name, values, texts, precision="exact")
        return cls(name, np.loadtxt(texts, ndmin=2), texts)

    @property
    def steps(self) -> int:
        return len(self.values) - 1

    def cells(self, step: int) -> list[str]:
        if self.texts is None:
            return list(map(repr, self.values[step].tolist()))
        return self.texts[step].split()

    def recorded(self, step: int) -> Vector:
        """An iterate, taken at its word."""
        return tuple(map(value_of, self.cells(step)))

    def slices(self) -> Iterator[slice]:
        """The iterates in parts that are quick to work on at once; the first are the shortest."""
        longest = 1 + BLOCK_CELLS // self.values.shape[1]
        begin, length = 0, min(16, longest)
        while begin <= self.steps:
            yield slice(begin, min(begin + length, self.steps + 1))
            begin, length = begin + length, min(4 * length, longest)

    def text(self, part: slice) -> str:
        if self.texts is None:
            return " ".join(map(repr, self.values[part].ravel().tolist()))
        return " ".join(self.texts[part])

    @cached_property
    def largest(self) -> float:
        return float(abs(self.values).max())

    @cached_property
    def whole(self) -> bool:
        """Whether every number is written as an integer."""
        return self.texts is not None and not any(map(_NOT_WHOLE.search, self.texts))

    @property
    def starts_at_origin(self) -> bool:
        """A -0.0 is more likely a small number that was rounded."""
        return not any(self.recorded(0)) and not any(cell[0] == "-" for cell in self.cells(0))

    def through(self, step: int) -> "Trace":
        texts = None if self.texts is None else self.texts[: step + 1]
        return replace(self, values=self.values[: step + 1], texts=texts, overflow=None)
