"""The usual ways to compute each quantity with NumPy and SciPy, ready for `check_routine`."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

Array = np.ndarray[Any, Any]


def numpy_determinant(A: Array) -> Any:
    return np.linalg.det(A)


def scipy_determinant(A: Array) -> Any:
    from scipy.linalg import det

    return det(A)


def numpy_volume(A: Array) -> Any:
    """|det A| if A is square, else √det(AAᵀ)."""
    if A.shape[0] == A.shape[1]:
        return abs(np.linalg.det(A))
    return np.sqrt(abs(np.linalg.det(A @ A.T)))


def scipy_volume(A: Array) -> Any:
    """The product of the singular values, one for each row."""
    from scipy.linalg import svdvals

    return np.prod(svdvals(A)) * (A.shape[0] <= A.shape[1])


def numpy_rank(A: Array) -> Any:
    return np.linalg.matrix_rank(A)


def scipy_rank(A: Array) -> Any:
    from scipy.linalg import orth

    return orth(A).shape[1]


def numpy_kappa(A: Array) -> Any:
    return _kappa(A, numpy_volume, numpy_rank)


def scipy_kappa(A: Array) -> Any:
    return _kappa(A, scipy_volume, scipy_rank)


def numpy_projection(A: Array, x: Array) -> Any:
    """By least squares."""
    return A.T @ np.linalg.lstsq(A.T, x)[0]


def scipy_projection(A: Array, x: Array) -> Any:
    """By an orthonormal basis."""
    from scipy.linalg import orth

    basis = orth(A.T)
    return basis @ (basis.T @ x)


def _kappa(A: Array, volume: Callable[[Array], Any], rank: Callable[[Array], Any]) -> Any:
    """One over the least volume of a subset of the rows that seems independent."""
    sizes = range(1, min(A.shape) + 1)
    subsets = (A[list(rows)] for size in sizes for rows in combinations(range(len(A)), size))
    return 1 / min(volume(subset) for subset in subsets if rank(subset) == len(subset))
