"""Ranks and Gram determinants of integer rows, by Bareiss's fraction-free elimination."""

from .arithmetic import Matrix, dot
from .progress import Report, silent


def eliminate(columns: Matrix, i: int, previous_pivot: int) -> tuple[int, Matrix]:
    """One step on the nonzero row i: its pivot, and the later rows less the pivot's column.

    By Sylvester's identity the division is exact. Up to sign, the pivot and each entry are the
    minors of the first matrix on the rows and columns of the pivots so far, and their own.
    """
    lead = next(j for j, column in enumerate(columns) if column[i])
    pivot = columns[lead][i]
    below_pivot = columns[lead][i + 1 :]
    reduced = []
    for column in (*columns[:lead], *columns[lead + 1 :]):
        factor = column[i]
        pairs = zip(column[i + 1 :], below_pivot)
        reduced.append([(pivot * x - factor * y) // previous_pivot for x, y in pairs])
    return pivot, reduced


def first_basis(rows: Matrix, report: Report = silent) -> tuple[list[int], int]:
    """The places of the rows outside the span of those before them, and a nonzero minor of them."""
    columns: Matrix = list(zip(*rows))
    places: list[int] = []
    pivot = 1
    first = 0  # the row at which `columns` begin
    for i in range(len(rows)):
        if any(column[i - first] for column in columns):
            report("pivots", len(places), len(places) + len(columns))
            pivot, columns = eliminate(columns, i - first, pivot)
            places.append(i)
            first = i + 1
    return places, abs(pivot)


def rank(rows: Matrix, report: Report) -> int:
    places, _ = first_basis(rows, report)
    return len(places)


def gram_determinant(rows: Matrix, report: Report = silent) -> int:
    """det(BBᵀ), the square of the volume that the rows of B span. It is 1 for no rows."""
    places, minor = first_basis([[dot(u, v) for u in rows] for v in rows], report)
    return minor if len(places) == len(rows) else 0
