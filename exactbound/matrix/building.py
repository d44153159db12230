"""Making a matrix from what a program holds, and choosing its form."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from exactbound.errors import InputError, at
from exactbound.exact.numbers import Floats, rational, scaled
from exactbound.matrix.base import SPARSITY, IntegerMatrix, Row
from exactbound.matrix.dense import DenseMatrix
from exactbound.matrix.sparse import SparseMatrix, from_pairs
from exactbound.support import arrays
from exactbound.support.budget import watched

# With fewer entries, no other form repays the change; and NumPy must repay its loading too.
MIN_SPARSE_ENTRIES = 2_000
MIN_ARRAY_ENTRIES = 500_000


def integer_matrix(rows: IntegerMatrix | Iterable[Sequence[int]] | arrays.Shaped) -> IntegerMatrix:
    """A matrix of these rows of Python integers, or of this array of machine integers."""
    if isinstance(rows, IntegerMatrix):
        return rows
    if not isinstance(rows, Iterable) or hasattr(rows, "shape"):
        matrix, denominators = scaled_matrix(rows)
        if max(denominators) != 1:
            raise InputError("the numerators must be whole numbers")
        return matrix
    return _best_form(_dense(list(map(tuple, rows))))


def sparse_matrix(rows: Iterable[Mapping[int, int]], width: int) -> IntegerMatrix:
    """A matrix of rows that map columns, from 0, to Python integers."""
    pairs = (sorted(pair for pair in row.items() if pair[1]) for row in rows)
    matrix = SparseMatrix(map(from_pairs, watched(pairs, "converting the rows")), width)
    _check_shape(len(matrix), width, matrix.nonzeros)
    if (used := matrix.used_columns) and not 0 <= used[0] <= used[-1] < width:
        raise InputError(f"a row has an entry outside the {width:,} columns")
    if matrix.is_sparse or len(matrix) * width > arrays.MAX_ENTRIES:
        return matrix
    return _best_form(DenseMatrix(matrix.rows, width))


def scaled_matrix(given: Any, floats: Floats = "binary") -> tuple[IntegerMatrix, list[int]]:
    """Any matrix of numbers as rows of integers, and one denominator a row."""
    shape: Sequence[int] = getattr(given, "shape", ())
    if len(shape) == 2 and hasattr(given, "tocsr"):
        _check_shape(shape[0], shape[1], given.nnz)
        if given.nnz * SPARSITY <= shape[0] * shape[1] or shape[0] * shape[1] > arrays.MAX_ENTRIES:
            return _from_sparse(given, floats)
        given = given.toarray()
    elif len(shape) == 2:
        _check_shape(*shape)
    if hasattr(given, "columns") and len(set(getattr(given, "dtypes", ()))) == 1:
        given = given.to_numpy()
    elif hasattr(given, "columns"):
        # Column by column: a frame converted whole turns its integers into floats.
        given = zip(*(arrays.items(given[name], "A", floats) for name in given.columns))
    if len(shape) == 2 and _is_plain_array(given, floats):
        from exactbound.matrix.from_numpy import from_array

        if (converted := from_array(given.__array__())) is not None:
            matrix, denominators = converted
            small = shape[0] * shape[1] < MIN_SPARSE_ENTRIES
            return DenseMatrix(matrix, matrix.width) if small else matrix, denominators
    return _entry_by_entry(given, floats)


def _is_plain_array(given: Any, floats: Floats) -> bool:
    kind = getattr(getattr(given, "dtype", None), "kind", None)
    binary = kind in ("b", "i", "u") or (kind == "f" and floats == "binary")
    return binary and not hasattr(given, "mask")


def _entry_by_entry(given: Any, floats: Floats) -> tuple[IntegerMatrix, list[int]]:
    numerators, denominators = [], []
    for place, row in enumerate(
        watched(arrays.items(given, "A", floats), "converting the rows"), 1
    ):
        if type(row) is list and set(map(type, row)) == {int}:
            integers, denominator = tuple(row), 1
        else:
            integers, denominator = scaled(arrays.vector(row, f"row {place} of A", floats))
        numerators.append(integers)
        denominators.append(denominator)
    return _best_form(_dense(numerators)), denominators


def _from_sparse(given: Any, floats: Floats) -> tuple[IntegerMatrix, list[int]]:
    from exactbound.matrix.from_numpy import canonical, from_scipy

    if _is_plain_array(given, floats) and (converted := from_scipy(given)) is not None:
        return converted
    given = canonical(given)
    rows, denominators = [], []
    for place, (first, end) in enumerate(watched(pairwise(given.indptr), "converting the rows"), 1):
        row = {}
        for column, value in zip(given.indices[first:end].tolist(), given.data[first:end]):
            with at(f"row {place} of A, entry {column + 1}"):
                row[column] = rational(value, floats)
        integers, denominator = scaled(row.values())
        rows.append(dict(zip(row, integers)))
        denominators.append(denominator)
    return sparse_matrix(rows, given.shape[1]), denominators


def _dense(rows: list[Row]) -> DenseMatrix:
    width = len(rows[0]) if rows else 0
    _check_shape(len(rows), width)
    for place, row in enumerate(rows, 1):
        if len(row) != width:
            raise InputError(f"row {place} of A has {len(row)} entries, but row 1 has {width}")
    return DenseMatrix(rows, width)


def _check_shape(rows: int, width: int, nonzeros: int | None = None) -> None:
    if not rows or not width:
        raise InputError("A must have at least one row and one column")
    arrays.check_size(rows, width, nonzeros)


def _best_form(matrix: DenseMatrix) -> IntegerMatrix:
    entries = len(matrix) * matrix.width
    if entries >= MIN_SPARSE_ENTRIES and matrix.is_sparse:
        return SparseMatrix(matrix.sparse_rows, matrix.width)
    if entries >= MIN_ARRAY_ENTRIES and (values := matrix.machine_integers()) is not None:
        from exactbound.matrix.array import ArrayMatrix

        return ArrayMatrix(values)
    return matrix
