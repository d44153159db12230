"""Tables that are already in memory: data frames, arrays and sparse matrices."""

from collections.abc import Iterator
from typing import Any

from exactbound.errors import InputError
from exactbound.exact.numbers import Floats
from exactbound.readers.columns import Columns
from exactbound.readers.options import ReadOptions
from exactbound.readers.table import Record, Table, labelled_system, to_system
from exactbound.support import arrays
from exactbound.system import System


def labelled(
    X: Any,
    y: Any,
    *,
    positive: object = None,
    negative: object = None,
    bias: Any = 1,
    margin: Any = 0,
    floats: Floats = "binary",
) -> System:
    """The rows ±(x, bias)·w > margin for the points X with the labels y.

    X is a list of rows, an array, a data frame or a sparse matrix. Of two labels the greater is
    positive, unless `positive` or `negative` says otherwise.

    >>> labelled([[0, 1], [2, 3]], ["no", "yes"]).numerators
    ((0, -1, -1), (2, 3, 1))
    """
    names, rows = _names_and_rows(X, floats)
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
        y = y.__array__().ravel()
    points = _with_labels(rows, _cells(y, "y", "decimal"))
    options = ReadOptions(
        label="y", positive=positive, negative=negative, bias=bias, margin=margin, floats=floats
    )
    table = Table([*names, "y"], points, may_have_marks=False)
    return labelled_system(table, Columns(table.names), len(names), options)


def read(matrix: Any, options: ReadOptions, *notes: str) -> System:
    """A frame or an array, read as a file of the same table would be."""
    names, rows = _names_and_rows(matrix, options.get("floats") or "binary")
    return to_system(Table(names, rows, notes=list(notes), may_have_marks=False), options)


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
