"""Exact determinants by residues, for the subsets that floating point cannot tell from zero.

The elimination of `walk` is repeated modulo many primes, with no division, and only for the
rows that need it. Primes are below 2²⁴ and residues at most p/2 + 1 in size, so every product
here is a whole number below 2⁵³, which float64 holds exactly.
"""

from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np
from gmpy2 import prev_prime

from exactbound.exact.linear import IntegerRows
from exactbound.support.compiled import inlined, part
from exactbound.volumes.filter.logs import log_root

MAX_PRIMES = 1024
MAX_TABLE = 1 << 23
UNLUCKY = -1


class Moduli(NamedTuple):
    """Primes whose product M is over four times any minor; none, if that takes too many."""

    primes: np.ndarray
    cofactors: np.ndarray  # the inverse of M/p modulo p
    log_products: np.ndarray  # of the first 1, 2, … primes, rounded down
    rows: np.ndarray  # [line, column, prime]


class Residues(NamedTuple):
    """What is known modulo the primes along the present path."""

    primes: np.ndarray
    reciprocals: np.ndarray
    rows: np.ndarray  # [depth, line, column, prime]
    stamps: np.ndarray  # [depth, line]: the node for which `rows` was filled
    nodes: np.ndarray  # [depth]: a number that changes whenever the node does
    pivots: np.ndarray  # [depth]: the pivot column, or UNLUCKY
    pivot_stamps: np.ndarray
    work: np.ndarray  # [0]: the last plane's scale; [1], [2]: scratch


@cache
def _primes(count: int) -> tuple[int, ...]:
    primes = [1 << 24]
    for _ in range(count):
        primes.append(int(prev_prime(primes[-1])))
    return tuple(primes[1:])


def moduli(rows: IntegerRows, minor_bits: int) -> Moduli:
    """Reduce rows of full column rank, whose minors are below 2^`minor_bits` in size."""
    count, rank = -(-(minor_bits + 2) // 23), len(rows[0])
    if count > MAX_PRIMES or count * len(rows) * rank * (rank - 1) > MAX_TABLE:
        count = 0
    primes = _primes(count)
    modulus = prod(primes)
    table = np.array(rows, dtype=object)[:, :, None] % np.array(primes, dtype=object)
    halves = np.array(primes, dtype=float) // 2
    return Moduli(
        np.array(primes, dtype=float),
        np.array([pow(modulus // p, -1, p) for p in primes], dtype=float),
        np.cumsum([log_root(p * p, "down") for p in primes], dtype=np.int64),
        (table.astype(float) + halves) % (2 * halves + 1) - halves,
    )


def fresh_residues(moduli: Moduli) -> Residues:
    lines, rank, count = moduli.rows.shape
    rows = np.empty((rank - 1, lines, rank, count))
    rows[0] = moduli.rows
    return Residues(
        moduli.primes,
        1 / moduli.primes,
        rows,
        np.zeros((rank - 1, lines), np.int64),
        np.ones(rank, np.int64),
        np.zeros(rank, np.int64),
        np.zeros(rank, np.int64),
        np.empty((3, count)),
    )


@part
def _reduce(value: float, prime: float, reciprocal: float) -> float:
    return float(value - prime * np.rint(value * reciprocal))


@part
def _eliminate(known: Residues, path: np.ndarray, depth: int, line: int) -> None:
    """Bring a row down to `depth`, from the deepest level at which it is up to date."""
    rows, primes, reciprocals = known.rows, known.primes, known.reciprocals
    top = depth
    while top > 0 and known.stamps[top, line] != known.nodes[top]:
        top -= 1
    for level in range(top, depth):
        pivot = known.pivots[level]
        lead, cleared = rows[level, path[level], pivot], rows[level, line, pivot]
        for column in range(rows.shape[2] - level - 1):
            old = column + (column >= pivot)
            above, entry = rows[level, path[level], old], rows[level, line, old]
            new = rows[level + 1, line, column]
            for p in range(primes.size):
                new[p] = _reduce(
                    lead[p] * entry[p] - above[p] * cleared[p], primes[p], reciprocals[p]
                )
        known.stamps[level + 1, line] = known.nodes[level + 1]


@part
def _zeros(residues: np.ndarray) -> int:
    count = 0
    for p in range(residues.size):
        count += residues[p] == 0
    return count


@part
def follow(known: Residues, path: np.ndarray, depth: int) -> bool:
    """Find pivots for the path that no prime divides. If that fails, residues say nothing."""
    for level in range(depth):
        if known.pivot_stamps[level] != known.nodes[level + 1]:
            known.pivot_stamps[level] = known.nodes[level + 1]
            _eliminate(known, path, level, path[level])
            column = known.rows.shape[2] - level - 1
            while column > UNLUCKY and _zeros(known.rows[level, path[level], column]):
                column -= 1
            known.pivots[level] = column
        if known.pivots[level] == UNLUCKY:
            return False
    return bool(known.primes.size)


@part
def in_span(known: Residues, path: np.ndarray, depth: int, line: int) -> bool:
    """Whether the line provably lies in the span of the path."""
    if not follow(known, path, depth):
        return False
    _eliminate(known, path, depth, line)
    for column in range(known.rows.shape[2] - depth):
        if _zeros(known.rows[depth, line, column]) < known.primes.size:
            return False
    return True


@inlined
def singular(known: Residues, path: np.ndarray, first: int, second: int) -> bool:
    """Whether two more lines give the path, once followed, determinant zero."""
    depth = known.rows.shape[2] - 2
    _eliminate(known, path, depth, first)
    _eliminate(known, path, depth, second)
    u, v, cross = known.rows[depth, first], known.rows[depth, second], known.work[1]
    for p in range(cross.size):
        exact = u[0, p] * v[1, p] - u[1, p] * v[0, p]
        cross[p] = _reduce(exact, known.primes[p], known.reciprocals[p])
    return bool(_zeros(cross) == cross.size)


@inlined
def _find_scale(known: Residues, path: np.ndarray, cofactors: np.ndarray) -> None:
    """The factor that turns a cross product into a determinant's term in the remainder theorem.

    Without division, the pivot t at depth d multiplies the determinant by t^(m − 2 − d).
    """
    primes, reciprocals = known.primes, known.reciprocals
    scale, excess = known.work[0], known.work[2]
    for p in range(primes.size):
        pivots, total = 1.0, 1.0
        for level in range(known.rows.shape[2] - 2):
            pivot = known.rows[level, path[level], known.pivots[level], p]
            pivots = _reduce(pivots * pivot, primes[p], reciprocals[p])
            total = _reduce(total * pivots, primes[p], reciprocals[p])
        scale[p], excess[p] = cofactors[p], total
    for bit in range(24):  # the inverse is the power p − 2
        for p in range(primes.size):
            factor = excess[p] if (np.int32(primes[p] - 2) >> bit) & 1 else 1.0
            scale[p] = _reduce(scale[p] * factor, primes[p], reciprocals[p])
            excess[p] = _reduce(excess[p] * excess[p], primes[p], reciprocals[p])


@inlined
def magnitude(known: Residues, path: np.ndarray, cofactors: np.ndarray) -> tuple[float, int]:
    """Just after `singular` said no: (f, j) with |det| ≥ f·(the product of primes 0 to j).

    det/M is Σ yₚ/p modulo 1. While that is too near 0 to read, det is small, and a prime can go.
    """
    primes, reciprocals, terms = known.primes, known.reciprocals, known.work[1]
    depth = known.rows.shape[2] - 2
    if known.pivot_stamps[depth] != known.nodes[depth]:
        known.pivot_stamps[depth] = known.nodes[depth]
        _find_scale(known, path, cofactors)
    for p in range(primes.size):
        terms[p] = _reduce(terms[p] * known.work[0, p], primes[p], reciprocals[p])
    error = (primes.size + 2) * (primes.size + 2) * 2.0**-52
    last = primes.size - 1
    while True:
        total = 0.0
        for p in range(last + 1):
            total += terms[p] * reciprocals[p]
        fraction = abs(total - np.rint(total))
        if fraction + error >= 2.0**-26:
            return fraction - error, last
        dropped = primes[last]
        for p in range(last):
            terms[p] = _reduce(terms[p] * dropped, primes[p], reciprocals[p])
        last -= 1
