"""Tables that are already in memory: lists, data frames, arrays and sparse matrices."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from exactbound.errors import InputError
from exactbound.exact.numbers import Floats
from exactbound.matrix import scaled_matrix
from exactbound.readers.columns import Columns
from exactbound.readers.interpretation import interpret, labelled_points
from exactbound.readers.options import ReadOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.table import Bulk, BulkRequest, Record, Table
from exactbound.support import arrays
from exactbound.support.budget import watched

BLOCK_ENTRIES = 200_000  # that are turned into Python's numbers at a time
EXACT_IN_DOUBLES = 2**53


def read(matrix: Any, options: ReadOptions) -> Points | Rows:
    """A frame or an array, read as a file of the same table would be."""
    return interpret(_Grid(matrix, None, options).table(), options)


def read_points(X: Any, y: Any, options: ReadOptions) -> Points:
    """Points and their labels, given apart. Every column of X is meant as a feature."""
    if len(getattr(y, "shape", ())) == 2 and y.shape[1] == 1:
        y = y.__array__().ravel()
    table = _Grid(X, _labels(y), options).table()
    return labelled_points(
        table, Columns(table.names), len(table.names) - 1, options | {"label": "y"}
    )


class _Grid:
    """The rows of a matrix, with `labels` as one more column if they are given."""

    def __init__(self, matrix: Any, labels: list[str | None] | None, options: ReadOptions) -> None:
        self._floats: Floats = options.get("floats") or "binary"
        self._matrix, self._labels = _with_rows(matrix), labels
        self._is_frame = hasattr(matrix, "columns")
        self._height = matrix.shape[0] if hasattr(matrix, "shape") else len(self._matrix)
        if not self._height:
            raise InputError("it holds no row of numbers")
        if labels is not None and len(labels) != self._height:
            raise InputError(f"X has {self._height:,} rows, but y has {len(labels):,} labels")
        if self._is_frame:
            self._names = [str(name) for name in matrix.columns]
            if len(set(self._names)) < len(self._names):
                raise InputError("two columns of the frame have one name")
        elif hasattr(matrix, "shape"):
            self._names = [""] * matrix.shape[1]
        else:
            self._names = [""] * len(_cells(self._matrix[0], "row 1", self._floats))
            arrays.check_size(self._height, len(self._names))

    def table(self) -> Table:
        names = self._names
        if self._labels is not None:
            names = [*names, "" if "y" in names else "y"]
        records = self._records(range(self._height))
        return Table(names, records, may_have_marks=False, read_bulk=self._read_bulk)

    def _records(self, rows: Sequence[int]) -> Iterator[Record]:
        height = BLOCK_ENTRIES // (len(self._names) + 1) + 1
        for start in watched(range(0, len(rows), height), "reading"):
            block = rows[start : start + height]
            for row, cells in zip(block, self._block(list(block))):
                if len(cells) != len(self._names):
                    raise InputError(
                        f"row {row + 1} has {len(cells)} entries, but row 1 has {len(self._names)}"
                    )
                yield row + 1, cells if self._labels is None else [*cells, self._labels[row]]

    def _block(self, rows: list[int]) -> Iterator[list[Any]]:
        if self._is_frame:
            # Column by column: a frame converted whole turns its integers into floats.
            frame = getattr(self._matrix, "iloc", self._matrix)[rows]
            columns = (_cells(frame[name], "X", self._floats) for name in frame.columns)
            return map(list, zip(*columns))
        is_sparse = hasattr(self._matrix, "toarray")
        block = self._matrix[rows].toarray() if is_sparse else map(self._matrix.__getitem__, rows)
        return (_cells(cells, f"row {row + 1}", self._floats) for row, cells in zip(rows, block))

    def _read_bulk(self, _table: Table, request: BulkRequest) -> Bulk | None:
        numbers = self._numbers(request.chosen)
        if numbers is None:
            return None
        gaps = _rows_not_finite(numbers)
        if len(gaps) == self._height or not all(map(request.leaves_out, self._records(gaps))):
            return None
        labels = self._column(request.label)
        lines: Sequence[int] = range(1, self._height + 1)
        if gaps:
            rows = sorted(set(range(self._height)).difference(gaps))
            numbers, lines = numbers[rows], [row + 1 for row in rows]
            labels = labels and [labels[row] for row in rows]
        [last] = self._records([lines[-1] - 1])
        return Bulk(*scaled_matrix(numbers, self._floats), lines, labels, last)

    def _numbers(self, chosen: list[int]) -> Any:
        """These columns as one array of numbers, if that changes none of them."""
        if self._is_frame:
            return _stacked([self._matrix[self._key(j)] for j in chosen], self._floats)
        if _kind(self._matrix) not in "biuf" or hasattr(self._matrix, "mask"):
            return None
        if chosen == list(range(chosen[0], chosen[-1] + 1)):
            return self._matrix[:, chosen[0] : chosen[-1] + 1]
        return self._matrix[:, chosen]

    def _key(self, column: int) -> Any:
        return self._matrix.columns[column]

    def _column(self, column: int | None) -> list[str | None]:
        if column is None:
            return []
        if self._labels is not None:
            return self._labels
        if self._is_frame:
            return _labels(self._matrix[self._key(column)])
        values = self._matrix[:, [column]]
        return _labels((values.toarray() if hasattr(values, "toarray") else values).ravel())


def _with_rows(matrix: Any) -> Any:
    """The matrix in a form whose rows can be picked out."""
    if not hasattr(matrix, "shape"):
        return arrays.items(matrix, "X")
    if len(matrix.shape) != 2:
        raise InputError(f"a table has two axes, and this has the shape {matrix.shape}")
    if hasattr(matrix, "tocsr"):
        arrays.check_size(matrix.shape[0], matrix.shape[1], matrix.nnz)
        return matrix.tocsr()
    arrays.check_size(*matrix.shape)
    if hasattr(matrix, "columns"):
        return matrix
    # The rows of a numpy.matrix are matrices; its A is the plain array.
    return getattr(matrix, "A", matrix) if hasattr(matrix, "dtype") else arrays.items(matrix, "X")


def _kind(values: Any) -> str:
    """NumPy's letter for the type of the entries, and "O" if it is not NumPy's."""
    dtype: Any = getattr(values, "dtype", None)
    return str(dtype.kind) if hasattr(dtype, "char") else "O"


def _stacked(columns: list[Any], floats: Floats) -> Any:
    if any(_kind(column) not in "biuf" for column in columns):
        return None
    import numpy as np

    common = np.result_type(*{column.dtype for column in columns})
    changed = (column for column in columns if column.dtype != common)
    if common.kind == "f" and not all(map(partial(_survives_widening, floats=floats), changed)):
        return None
    return np.array([column.to_numpy() for column in columns], common).T


def _survives_widening(column: Any, floats: Floats) -> bool:
    if column.dtype.kind == "f":
        return floats == "binary"  # a wider float has another shortest decimal
    return max(int(column.max()), -int(column.min())) <= EXACT_IN_DOUBLES


def _rows_not_finite(numbers: Any) -> list[int]:
    if numbers.dtype.kind != "f":
        return []
    import numpy as np

    if not hasattr(numbers, "tocoo"):
        return list(map(int, np.flatnonzero(~np.isfinite(numbers).all(axis=1))))
    entries = numbers.tocoo()
    return list(map(int, np.unique(entries.row[~np.isfinite(entries.data)])))


def _labels(values: Any) -> list[str | None]:
    cells = _cells(values, "y", "decimal" if _kind(values) == "f" else "binary")
    return [None if cell is None else str(cell) for cell in cells]


def _cells(values: Any, name: str, floats: Floats) -> list[Any]:
    if hasattr(values, "isna") and values.isna().any():
        # Converted with its gaps, a column of integers would turn into floats.
        present = iter(_cells(values.dropna(), name, floats))
        return [None if gap else next(present) for gap in values.isna()]
    cells = arrays.items(values, name, floats)
    if floats == "decimal" and getattr(getattr(values, "dtype", None), "kind", "") == "f":
        return list(map(str, cells))
    return cells
