"""The lattice that integer rows generate."""

from flint import fmpz_mat

from exactbound.exact.linear import IntegerRows, solve


def hermite_basis(rows: IntegerRows, spanning: IntegerRows) -> list[list[int]]:
    """The Hermite form of `rows`, given independent rows among them with the same span.

    A few rows nearly always generate the whole lattice, and testing a row for membership is
    far cheaper than reducing it. So rows join in growing batches, and only if they are new.

    >>> hermite_basis([[2, 0], [0, 2], [1, 1]], [[2, 0], [0, 2]])
    [[1, 1], [0, 2]]
    """
    rank = len(spanning)
    basis, done = _reduced([*spanning, *rows[-8:]], rank), 0
    pivots = [next(j for j, entry in enumerate(row) if entry) for row in basis]
    while done < len(rows) and any(row[j] != 1 for row, j in zip(basis, pivots)):
        batch = rows[done : 2 * done + rank + 8]
        coordinates, denominator = solve(_columns(basis, pivots), _columns(batch, pivots))
        if denominator == 1:
            done += len(batch)
            continue
        columns = coordinates.transpose().tolist()
        new = [row for row, x in zip(batch, columns) if any(entry % denominator for entry in x)]
        basis = _reduced([*basis, *new[: rank + 8]], rank)
    return basis


def _reduced(rows: IntegerRows, rank: int) -> list[list[int]]:
    form = fmpz_mat([list(row) for row in rows]).hnf()
    return [list(map(int, row)) for row in form.tolist()[:rank]]


def _columns(rows: IntegerRows, chosen: list[int]) -> fmpz_mat:
    return fmpz_mat([[row[j] for row in rows] for j in chosen])
