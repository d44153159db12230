"""Reading the matrices and vectors that Python programs hold."""

from collections.abc import Mapping, Sequence, Set
from math import prod
from typing import Any, Protocol

from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import Floats, Number, Vector, rational, scaled

MAX_DIMENSION = 100_000
MAX_ENTRIES = 50_000_000


class Shaped(Protocol):
    """A NumPy array, a pandas frame or series, or a SciPy sparse matrix."""

    @property
    def shape(self) -> tuple[int, ...]: ...


Numbers = Sequence[Number] | Shaped
Matrix = Sequence[Numbers] | Shaped
Labels = Sequence[object] | Shaped


def check_size(rows: int, dimension: int) -> None:
    """Refuse, before it is built, a matrix that would not fit in memory."""
    if dimension > MAX_DIMENSION:
        raise InputError(f"{dimension:,} columns are past the limit of {MAX_DIMENSION:,}")
    if rows * dimension > MAX_ENTRIES:
        raise InputError(
            f"{rows:,} × {dimension:,} entries are past the limit of {MAX_ENTRIES:,}, zeros counted"
        )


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


def scaled_rows(matrix: Any, floats: Floats = "binary") -> tuple[list[tuple[int, ...]], list[int]]:
    """The rows of a matrix as integers, and one denominator a row."""
    if len(getattr(matrix, "shape", ())) == 2:
        check_size(*matrix.shape)
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    elif hasattr(matrix, "columns"):
        # Column by column: a frame converted whole turns its integers into floats.
        matrix = zip(*(items(matrix[name], "A", floats) for name in matrix.columns))
    numerators, denominators = [], []
    for place, row in enumerate(items(matrix, "A", floats), 1):
        if type(row) is list and set(map(type, row)) == {int}:
            integers, denominator = tuple(row), 1
        else:
            integers, denominator = scaled(vector(row, f"row {place} of A", floats))
        numerators.append(integers)
        denominators.append(denominator)
    return numerators, denominators
