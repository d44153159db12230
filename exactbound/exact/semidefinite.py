"""The exact test for a positive semidefinite matrix."""

from flint import fmpz_mat


def is_semidefinite(matrix: fmpz_mat) -> bool:
    """Whether xᵀMx ≥ 0 for all x, for a symmetric integer matrix M.

    Its eigenvalues λ are real, and det(tI + M) = Π(t + λ). If no λ is negative, no coefficient is.
    If no coefficient is negative, there is no positive root, so no λ is. Unlike LDLᵀ this needs no
    care for zero pivots, and FLINT does it several times faster.

    >>> is_semidefinite(fmpz_mat([[1, 2], [2, 4]])), is_semidefinite(fmpz_mat([[0, 1], [1, 9]]))
    (True, False)
    """
    return bool(min((-matrix).charpoly().coeffs()) >= 0)
