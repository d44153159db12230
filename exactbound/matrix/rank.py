"""A basis of the rows of a large matrix, in time that is linear in its longer side.

A submatrix that is nonsingular modulo a prime is nonsingular, so that bounds the rank from below.
It is grown a batch at a time from rows that a null vector shows to be new. Unless it then takes in
every row or every column, its exact null vectors are tried on all rows, which bounds the rank from
above. If one fails, the prime was unlucky, and the next is taken.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from flint import fmpz_mat, nmod_mat
from gmpy2 import next_prime

from exactbound.errors import NotDecided
from exactbound.exact.linear import independent_rows
from exactbound.matrix.base import IntegerMatrix
from exactbound.matrix.lifting import PRIMES, solve_dense
from exactbound.matrix.peeling import peel
from exactbound.support.budget import Advance, Budget, Work, required

SMALL_ENTRIES = 20_000
MAX_CORE = 4_000
MAX_SECONDS = 300
FIRST_PRIME = 2**26 - 5


class Minor(NamedTuple):
    """The rows and columns of a nonsingular submatrix."""

    rows: list[int]
    columns: list[int]


def row_basis(matrix: IntegerMatrix) -> list[int]:
    """The places of a basis, in rising order. For a small matrix it is the first basis."""
    if len(matrix) * matrix.width <= SMALL_ENTRIES:
        return independent_rows(matrix.rows)
    return sorted(largest_minor(matrix).rows)


def largest_minor(matrix: IntegerMatrix) -> Minor:
    pivots, rows, columns = [], list(range(len(matrix))), matrix.used_columns
    if matrix.is_sparse:
        first, last, rows, columns = peel(matrix.sparse_rows)
        pivots, matrix = first + last, matrix.take(rows)
    if min(len(rows), len(columns)) > MAX_CORE:
        raise NotDecided(
            f"the rank needs dense work on {len(rows):,} × {len(columns):,} entries, "
            f"and the limit is {MAX_CORE:,} on the shorter side"
        )
    core = matrix.take_columns(columns)
    with required("finding the rank") as advance:
        if len(core) >= core.width:
            found = _tall_minor(core, advance)
        else:
            found = Minor(*reversed(_tall_minor(core.transposed(), advance)))
    return Minor(
        [i for i, _ in pivots] + [rows[i] for i in found.rows],
        [j for _, j in pivots] + [columns[j] for j in found.columns],
    )


def _tall_minor(matrix: IntegerMatrix, advance: Advance) -> Minor:
    prime, work = FIRST_PRIME, Work(Budget(MAX_SECONDS), advance)
    while True:
        minor = _modular_minor(matrix, prime, advance)
        if len(minor.rows) == matrix.width or _spans(matrix, minor, prime, work):
            return minor
        prime = int(next_prime(prime))


def _modular_minor(matrix: IntegerMatrix, prime: int, advance: Advance) -> Minor:
    rows: list[int] = []
    waiting: Sequence[int] = range(len(matrix))
    random, width = Random(0), matrix.width
    while waiting:
        wanted = 2 * (width - len(rows)) if rows else width
        batch = [*rows, *waiting[:: max(len(waiting) // (wanted + 8), 1)][: wanted + 8]]
        residues = nmod_mat(fmpz_mat(list(matrix.take(batch))), prime)
        advance(0)
        rows = [batch[i] for i in _pivots(residues.transpose())]
        if len(rows) == width:
            return Minor(rows, list(range(width)))
        advance(0)
        kernel, _ = residues.nullspace()
        mixture = nmod_mat(width, 1, [random.randrange(prime) for _ in range(width)], prime)
        normal = list(map(int, (kernel * mixture).entries()))
        waiting = [i for i, product in enumerate(matrix.times(normal)) if product % prime]
    return Minor(rows, _pivots(residues) if rows else [])


def _pivots(residues: nmod_mat) -> list[int]:
    """The first independent columns."""
    echelon, rank = residues.rref()
    columns = iter(range(residues.ncols()))
    return [next(j for j in columns if echelon[i, j]) for i in range(rank)]


def _spans(matrix: IntegerMatrix, minor: Minor, prime: int, work: Work) -> bool:
    """Whether the rows of the minor span all rows, as they do modulo the prime."""
    if not minor.rows:
        return not matrix.nonzeros
    basis, free = matrix.take(minor.rows), sorted(set(range(matrix.width)) - set(minor.columns))
    right = fmpz_mat(basis.take_columns(free).rows)
    shares, denominator = solve_dense(
        basis.take_columns(minor.columns), right, work, (*PRIMES, prime)
    )
    for place, column in enumerate(free):
        pairs = zip(minor.columns, shares[place :: len(free)])
        normal = {j: share for j, share in pairs if share} | {column: -denominator}
        support = sorted(normal)
        words = denominator.bit_length() / 64 + 3
        work.spend(min(matrix.nonzeros, len(matrix) * len(support)) * words * 2e-9)
        if any(matrix.take_columns(support).times([normal[j] for j in support])):
            return False
    return True
