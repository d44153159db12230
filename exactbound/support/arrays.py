"""Reading the matrices and vectors that Python programs hold."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from math import prod
from typing import Any, Protocol, overload

from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import Floats, Number, Vector, rational

MAX_DIMENSION = 100_000
MAX_SPARSE_SIDE = 2_000_000
MAX_ENTRIES = 50_000_000


class Shaped(Protocol):
    """A NumPy array, a pandas frame or series, or a SciPy sparse matrix."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Numbers = Sequence[Number] | Shaped
Matrix = Sequence[Numbers] | Shaped
Labels = Sequence[object] | Shaped


@dataclass(frozen=True)
class Numbered(Sequence[str]):
    """Names such as "line 7", each written only when it is asked for."""

    prefix: str
    numbers: Sequence[int]

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, place: int) -> str: ...
    @overload
    def __getitem__(self, place: slice) -> "Numbered": ...
    def __getitem__(self, place: int | slice) -> "str | Numbered":
        if isinstance(place, slice):
            return Numbered(self.prefix, self.numbers[place])
        return f"{self.prefix}{self.numbers[place]}"


def check_size(rows: int, dimension: int, nonzeros: int | None = None) -> None:
    """Refuse, before it is built, a matrix that would not fit in memory.

    A matrix that will be held sparse is measured by its `nonzeros`.
    """
    if nonzeros is None:
        limits = [(dimension, "columns", MAX_DIMENSION), (rows * dimension, "entries", MAX_ENTRIES)]
    else:
        limits = [
            (dimension, "columns", MAX_SPARSE_SIDE),
            (rows, "rows", MAX_SPARSE_SIDE),
            (nonzeros, "nonzeros", MAX_ENTRIES),
        ]
    for count, things, limit in limits:
        if count > limit:
            amount = f"{rows:,} × {dimension:,}" if things == "entries" else f"{count:,}"
            raise InputError(f"{amount} {things} are past the limit of {limit:,}")


def items(values: Any, name: str, floats: Floats = "binary") -> list[Any]:
    """The members of a list, an array or a series, in order."""
    if hasattr(values, "to_numpy"):
        values = values.to_numpy()
    # tolist() widens float32, which keeps its value but not its shortest decimal.
    if hasattr(values, "tolist") and not (floats == "decimal" and hasattr(values, "dtype")):
        values = values.tolist()
    if isinstance(values, str | bytes | Mapping | Set) or not hasattr(values, "__iter__"):
        raise InputError(f"{name} must be a list, not {quoted(values)}")
    return list(values)


def vector(values: Any, name: str, floats: Floats = "binary") -> Vector:
    """Convert a list, an array, or a matrix of one row or column."""
    shape = getattr(values, "shape", ())
    members = items(values, name, floats)
    if len(shape) == 2 and prod(shape) == max(shape):
        members = [entry for member in members for entry in items(member, name, floats)]
    entries = []
    for place, value in enumerate(members, 1):
        try:
            entries.append(rational(value, floats))
        except InputError as error:
            raise InputError(f"{name}, entry {place}: {error}") from None
    return tuple(entries)
