"""NumPy's and SciPy's matrices as whole rows over denominators, with no rounding.

Each function gives None for what it cannot hold. Then the entries are read one by one, which also
names the place of a bad one.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix.array import ArrayMatrix, Whole, largest, odd_parts, slices
from exactbound.matrix.base import IntegerMatrix, SparseRow
from exactbound.matrix.doubles import Doubles, narrowest_type
from exactbound.matrix.sparse import SparseMatrix

Scaled = tuple[IntegerMatrix, list[int]]


def from_array(array: NDArray[Any]) -> Scaled | None:
    if array.dtype.kind in "biu":
        if (kind := narrowest_type(largest(array))) is None:
            return None
        return (ArrayMatrix(np.array(array, kind, order="C")), [1] * len(array))
    if not _fits_doubles(array):
        return None
    shifts = np.zeros(len(array), np.int32)
    for rows in slices(array, "converting the rows"):
        shifts[rows] = _binary_places(array[rows].astype(np.float64)).max(axis=1)
    tops = np.maximum(array.max(axis=1), -array.min(axis=1))
    if (tops := _shifted(tops, shifts)) is None:
        return None
    values = np.empty(array.shape, narrowest_type(largest(tops)) or np.float64)
    for rows in slices(array, "converting the rows"):
        values[rows] = np.ldexp(array[rows].astype(np.float64), shifts[rows, None])
    return ArrayMatrix(values), _powers(shifts)


def from_scipy(matrix: Any) -> Scaled | None:
    matrix = canonical(matrix)
    values, starts = matrix.data, matrix.indptr
    shifts = np.zeros(matrix.shape[0], np.int32)
    if values.dtype.kind not in "biu":
        if not _fits_doubles(values):
            return None
        owners = np.repeat(np.arange(len(shifts)), np.diff(starts))
        np.maximum.at(shifts, owners, _binary_places(values.astype(np.float64)))
        if (values := _shifted(values, shifts[owners])) is None:
            return None
    rows = (
        SparseRow(tuple(matrix.indices[i:j].tolist()), tuple(map(int, values[i:j].tolist())))
        for i, j in pairwise(starts.tolist())
    )
    return SparseMatrix(rows, matrix.shape[1]), _powers(shifts)


def canonical(matrix: Any) -> Any:
    """A copy in compressed rows, with columns in order, none twice, and no stored zero."""
    matrix = matrix.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return matrix


def _fits_doubles(array: NDArray[Any]) -> bool:
    return array.dtype.kind == "f" and array.itemsize <= 8 and bool(np.isfinite(array).all())


def _binary_places(values: Doubles) -> NDArray[np.int32]:
    """The number of digits that each value has after the binary point."""
    return np.maximum(-odd_parts(values)[1], 0)


def _shifted(values: NDArray[Any], shifts: NDArray[np.int32]) -> Whole | None:
    with np.errstate(over="ignore"):
        whole: Doubles = np.ldexp(values.astype(np.float64), shifts)
    return whole if np.isfinite(whole).all() else None


def _powers(shifts: NDArray[np.int32]) -> list[int]:
    powers = [1 << shift for shift in range(int(shifts.max(initial=0)) + 1)]
    return list(map(powers.__getitem__, shifts.tolist()))
