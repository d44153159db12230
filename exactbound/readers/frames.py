"""Tables that are already in memory: data frames, arrays and sparse matrices."""

from collections.abc import Iterator
from typing import Any

from exactbound.errors import InputError
from exactbound.exact.numbers import Floats
from exactbound.readers.columns import Columns
from exactbound.readers.options import ReadOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.table import Record, Table, interpret, labelled_points
from exactbound.support import arrays


def read(matrix: Any, options: ReadOptions) -> Points | Rows:
    """A frame or an array, read as a file of the same table would be."""
    names, rows = _names_and_rows(matrix, options.get("floats") or "binary")
    return interpret(Table(names, rows, may_have_marks=False), options)


def read_points(X: Any, y: Any, options: ReadOptions) -> Points:
    """Points and their labels, given apart. Every column of X is meant as a feature."""
    names, rows = _names_and_rows(X, options.get("floats") or "binary")
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
        y = y.__array__().ravel()
    table = Table(
        [*names, "y"], _with_labels(rows, _cells(y, "y", "decimal")), may_have_marks=False
    )
    return labelled_points(table, Columns(table.names), len(names), options | {"label": "y"})


def _names_and_rows(matrix: Any, floats: Floats) -> tuple[list[str], Iterator[Record]]:
    if hasattr(matrix, "shape"):
        if len(matrix.shape) != 2:
            raise InputError(f"a table has two axes, and this has the shape {matrix.shape}")
        arrays.check_size(*matrix.shape)
    if hasattr(matrix, "columns"):
        names = [str(name) for name in matrix.columns]
        if len(set(names)) < len(names):
            raise InputError("two columns of the frame have one name")
        # Column by column: a frame converted whole turns its integers into floats.
        columns = (_cells(matrix[name], "X", floats) for name in matrix.columns)
        return names, enumerate(map(list, zip(*columns)), 1)
    if hasattr(matrix, "toarray"):
        matrix = matrix.toarray()
    # The rows of a numpy.matrix are matrices; its A is the plain array.
    rows = getattr(matrix, "A", matrix) if hasattr(matrix, "dtype") else arrays.items(matrix, "X")
    if len(rows) == 0:
        raise InputError("it holds no row of numbers")
    width = len(_cells(rows[0], "row 1", floats))
    return [""] * width, _records(rows, width, floats)


def _records(rows: Any, width: int, floats: Floats) -> Iterator[Record]:
    for line, row in enumerate(rows, 1):
        cells = _cells(row, f"row {line}", floats)
        if len(cells) != width:
            raise InputError(f"row {line} has {len(cells)} entries, but row 1 has {width}")
        yield line, cells


def _cells(values: Any, name: str, floats: Floats) -> list[Any]:
    if hasattr(values, "isna") and values.isna().any():
        # Converted with its gaps, a column of integers would turn into floats.
        present = iter(_cells(values.dropna(), name, floats))
        return [None if gap else next(present) for gap in values.isna()]
    cells = arrays.items(values, name, floats)
    if floats == "decimal" and getattr(getattr(values, "dtype", None), "kind", "") == "f":
        return list(map(str, cells))
    return cells


def _with_labels(rows: Iterator[Record], labels: list[Any]) -> Iterator[Record]:
    count = 0
    for count, cells in rows:
        if count <= len(labels):
            yield count, [*cells, labels[count - 1]]
    if count != len(labels):
        raise InputError(f"X has {count:,} rows, but y has {len(labels):,} labels")
