"""Exact determinants by residues, for the subsets that floating point cannot tell from zero.

The elimination of `walk` is repeated modulo many primes, with no division, and only for the
rows that need it. Primes are below 2²⁴ and residues at most p/2 + 1 in size, so every product
here is a whole number below 2⁵³, which float64 holds exactly.
"""

from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np
from gmpy2 import invert, mpz, prev_prime

from exactbound.exact.linear import IntegerRows
from exactbound.support.compiled import inlined, part
from exactbound.volumes.filter.logs import ONE, log_root

MAX_PRIMES = 1024
MAX_TABLE = 1 << 23
# What residues say of a path. Either of the last two can stand in place of a pivot's column.
INDEPENDENT, DEPENDENT, UNKNOWN = 0, -1, -2


class Moduli(NamedTuple):
    """Primes whose product M is over four times any minor; none, if that takes too many."""

    primes: np.ndarray
    cofactors: np.ndarray  # [j, prime]: the inverse of M/p modulo p, if M ends at prime j
    log_products: np.ndarray  # of the first 1, 2, … primes, rounded down
    rows: np.ndarray  # [line, column, prime]


class Residues(NamedTuple):
    """What is known modulo the primes along the present path."""

    primes: np.ndarray
    reciprocals: np.ndarray
    cofactors: np.ndarray
    log_products: np.ndarray
    path: np.ndarray  # the lines last followed
    rows: np.ndarray  # [depth, line, column, prime]
    stamps: np.ndarray  # [depth, line]: the node for which `rows` was filled
    nodes: np.ndarray  # [depth]: a number that changes whenever the node does
    pivots: np.ndarray  # [depth]: the pivot's column
    scaled: (
        np.ndarray
    )  # the node for which the last plane's scale was found, and for how many primes
    work: np.ndarray  # [0]: the last plane's scale; [1], [2]: scratch


@lru_cache(maxsize=4)
def _prime_tables(count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    primes = [1 << 24]
    for _ in range(count):
        primes.append(int(prev_prime(primes[-1])))
    del primes[0]
    modulus, array = prod(primes, start=mpz(1)), np.array(primes, np.int64)
    cofactors = np.zeros((count, count))
    row = np.array([int(invert(modulus // p, p)) for p in primes], np.int64)
    for last in reversed(range(count)):
        cofactors[last] = row
        row = row * primes[last] % array
    return array, cofactors, np.cumsum([log_root(p * p, "down") for p in primes], dtype=np.int64)


def moduli(rows: IntegerRows, minor_bits: int) -> Moduli:
    """Reduce rows of full column rank, whose minors are below 2^`minor_bits` in size."""
    count, rank = -(-(minor_bits + 2) // 23), len(rows[0])
    if count > MAX_PRIMES or count * len(rows) * rank * (rank - 1) > MAX_TABLE:
        count = 0
    primes, cofactors, log_products = _prime_tables(count)
    table = _remainders([entry for row in rows for entry in row], primes)
    return Moduli(
        primes.astype(float), cofactors, log_products, table.reshape(len(rows), rank, count)
    )


def _remainders(entries: list[int], primes: np.ndarray) -> np.ndarray:
    """[entry, prime], from each entry's 16-bit digits.

    An entry has under 2¹¹ digits if there are primes at all, so each sum is below 2⁵¹ and exact.
    """
    if not primes.size:
        return np.empty((len(entries), 0))
    length = max(map(int.bit_length, entries)) // 16 + 1
    data = b"".join([abs(entry).to_bytes(2 * length, "little") for entry in entries])
    digits = np.frombuffer(data, "<u2").reshape(-1, length)
    powers = np.ones((length, primes.size), np.int64)
    for place in range(1, length):
        powers[place] = (powers[place - 1] << 16) % primes
    signs = np.array([-1.0 if entry < 0 else 1.0 for entry in entries])
    sums = (signs[:, None] * digits) @ powers.astype(float)
    remainders: np.ndarray = sums - primes * np.rint(sums / primes)
    return remainders


def fresh_residues(moduli: Moduli) -> Residues:
    lines, rank, count = moduli.rows.shape
    rows = np.empty((rank - 1, lines, rank, count))
    rows[0] = moduli.rows
    return Residues(
        moduli.primes,
        1 / moduli.primes,
        moduli.cofactors,
        moduli.log_products,
        np.full(rank, -1, np.int64),
        rows,
        np.zeros((rank - 1, lines), np.int64),
        np.ones(rank, np.int64),
        np.zeros(rank, np.int64),
        np.zeros(2, np.int64),
        np.empty((3, count)),
    )


@part
def _reduce(value: float, prime: float, reciprocal: float) -> float:
    return float(value - prime * np.rint(value * reciprocal))


@part
def _eliminate(known: Residues, depth: int, line: int) -> None:
    """Bring a row down to `depth`, from the deepest level at which it is up to date."""
    rows, primes, reciprocals = known.rows, known.primes, known.reciprocals
    top = depth
    while top > 0 and known.stamps[top, line] != known.nodes[top]:
        top -= 1
    for level in range(top, depth):
        pivot = known.pivots[level]
        lead, cleared = rows[level, known.path[level], pivot], rows[level, line, pivot]
        for column in range(rows.shape[2] - level - 1):
            old = column + (column >= pivot)
            above, entry = rows[level, known.path[level], old], rows[level, line, old]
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
def row_work(known: Residues) -> int:
    """Roughly the nanoseconds that it takes to bring one row down."""
    return int(known.path.size * (6 + known.primes.size // 4))


@part
def _find_pivot(known: Residues, depth: int, line: int) -> int:
    """A column in which no prime divides the line's entry, if there is one."""
    _eliminate(known, depth, line)
    verdict = DEPENDENT
    for column in range(known.path.size - depth):
        zeros = _zeros(known.rows[depth, line, column])
        if not zeros:
            return column
        if zeros < known.primes.size:
            verdict = UNKNOWN
    return verdict


@part
def follow(known: Residues, lines: np.ndarray, depth: int) -> int:
    """Make the first so many lines the path, keeping what it shares with the last one."""
    if not known.primes.size:
        return UNKNOWN
    for level in range(depth):
        if known.path[level] != lines[level]:
            known.path[level], known.path[level + 1] = lines[level], -1
            known.nodes[level + 1] += 1
            known.pivots[level] = _find_pivot(known, level, lines[level])
        if known.pivots[level] < 0:
            return int(known.pivots[level])
    return INDEPENDENT


@part
def dependent(known: Residues, lines: np.ndarray, size: int) -> bool:
    """Whether the first so many lines, fewer than a basis, are provably dependent."""
    standing = follow(known, lines, size - 1)
    if standing == INDEPENDENT:
        standing = _find_pivot(known, size - 1, lines[size - 1])
    return standing == DEPENDENT


@part
def singular(known: Residues, first: int, second: int) -> bool:
    """Whether two more lines give determinant zero to the path, which was found independent."""
    depth = known.path.size - 2
    _eliminate(known, depth, first)
    _eliminate(known, depth, second)
    u, v, cross = known.rows[depth, first], known.rows[depth, second], known.work[1]
    for p in range(cross.size):
        exact = u[0, p] * v[1, p] - u[1, p] * v[0, p]
        cross[p] = _reduce(exact, known.primes[p], known.reciprocals[p])
    return bool(_zeros(cross) == cross.size)


@inlined
def _find_scale(known: Residues, count: int) -> None:
    """The factor that turns a cross product into a determinant, modulo the first so many primes.

    Without division, the pivot t at depth d multiplies the determinant by t^(m − 2 − d).
    """
    primes, reciprocals = known.primes, known.reciprocals
    scale, excess = known.work[0], known.work[2]
    for p in range(count):
        scale[p] = excess[p] = 1.0  # for now, `scale` is the product of the pivots so far
    for level in range(known.path.size - 2):
        pivot = known.rows[level, known.path[level], known.pivots[level]]
        for p in range(count):
            scale[p] = _reduce(scale[p] * pivot[p], primes[p], reciprocals[p])
            excess[p] = _reduce(excess[p] * scale[p], primes[p], reciprocals[p])
    for p in range(count):
        scale[p] = 1.0
    for bit in range(24):  # the inverse is the power p − 2
        for p in range(count):
            factor = excess[p] if (np.int32(primes[p] - 2) >> bit) & 1 else 1.0
            scale[p] = _reduce(scale[p] * factor, primes[p], reciprocals[p])
            excess[p] = _reduce(excess[p] * excess[p], primes[p], reciprocals[p])


@inlined
def magnitude(known: Residues, enough: int) -> tuple[float, int]:
    """Just after `singular` said no: a float f and a logarithm g with |det| ≥ f·2^g.

    For the product M of any of the primes, det/M is Σ yₚ/p modulo 1, so |det| is at least M times
    that sum's distance from a whole number. The bound is close if |det| is under 2^`enough`.
    """
    primes, reciprocals, cross, scale = (
        known.primes,
        known.reciprocals,
        known.work[1],
        known.work[0],
    )
    last = min(max(enough // (23 * ONE) + 1, 0), primes.size - 1)
    node = known.nodes[known.path.size - 2]
    if known.scaled[0] != node or known.scaled[1] <= last:
        count = min((last | 7) + 1, primes.size)
        known.scaled[0], known.scaled[1] = node, count
        _find_scale(known, count)
    while True:
        total, cofactors = 0.0, known.cofactors[last]
        for p in range(last + 1):
            term = _reduce(cross[p] * scale[p], primes[p], reciprocals[p])
            known.work[2, p] = _reduce(term * cofactors[p], primes[p], reciprocals[p])
        for p in range(last + 1):
            total += known.work[2, p] * reciprocals[p]
        fraction, error = abs(total - np.rint(total)), (last + 3) * (last + 3) * 2.0**-52
        if fraction + error >= 2.0**-26 or not last:
            return fraction - error, known.log_products[last]
        last -= 1  # the sum is too near a whole number to read, so M is far too large
