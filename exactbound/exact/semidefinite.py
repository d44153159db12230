"""The exact test for a positive semidefinite matrix."""

from collections.abc import Sequence

from gmpy2 import mpq


def is_semidefinite(matrix: Sequence[Sequence[mpq]]) -> bool:
    """Whether xᵀMx ≥ 0 for all x. M is symmetric, and only its lower triangle is read.

    This is LDLᵀ from the last row up. With a positive pivot, M is semidefinite exactly when the
    Schur complement is. A zero pivot needs a zero row, or some 2×2 minor is negative.

    >>> is_semidefinite([[mpq(1)], [mpq(2), mpq(4)]]), is_semidefinite([[mpq(9)], [mpq(1), mpq(0)]])
    (True, False)
    """
    rows = [row[: i + 1] for i, row in enumerate(matrix)]
    while rows:
        *last, pivot = rows.pop()
        if pivot < 0 or (not pivot and any(last)):
            return False
        for i, entry in enumerate(last):
            if entry:
                factor = entry / pivot
                rows[i] = [own - factor * other for own, other in zip(rows[i], last)]
    return True
