"""Small matrices on which floating point goes wrong. Every entry is exactly a float."""

from collections.abc import Callable
from itertools import cycle, islice
from math import lcm
from random import Random
from typing import Any, Literal

import numpy as np

from exactbound.crosscheck.instances import Instance, Quantity, check_quantity
from exactbound.errors import InputError
from exactbound.exact.numbers import whole_number
from exactbound.support.keywords import public

Entries = list[list[Any]]


@public
def hard_instances(
    quantity: Quantity,
    count: int = 30,
    *,
    seed: int = 0,
    dtype: Literal["float32", "float64"] | type[np.floating[Any]] = "float64",
) -> list[Instance]:
    """Instances that floating point finds hard, from each family in turn.

    >>> first, second = hard_instances("determinant", 2)
    >>> print(first.name, first.answer, second.name, second.answer, sep="; ")
    unimodular 5 × 5 (#0); 1; singular 5 × 5 (#1); 0

    quantity: what is to be computed, as for `check_routine`
    count: how many to make
    seed: fixes them
    dtype: the type of their arrays, and the precision that they are hard for
    """
    check_quantity(quantity)
    if dtype not in ("float32", "float64", np.float32, np.float64):
        raise InputError(f"dtype must be float32 or float64, not {dtype}")
    random, bits, instances = Random(seed), int(np.finfo(dtype).nmant), []
    families = islice(cycle(FAMILIES.items()), whole_number(count, "count", 1))
    for number, (family, build) in enumerate(families):
        matrix = np.array(build(random, random.randint(2, 6), bits), dtype=dtype)
        if quantity == "projection":
            # A repeated column leaves a direction outside the span of the rows.
            matrix = np.hstack([matrix, matrix[:, :1]])
            vector = np.array([random.randint(1, 9) for _ in matrix.T], dtype=dtype)
        name = f"{family} {matrix.shape[0]} × {matrix.shape[1]} (#{number})"
        given = (matrix, vector) if quantity == "projection" else matrix
        instances.append(Instance.of(quantity, given, name))
    return instances


def _unimodular(random: Random, n: int, bits: int) -> Entries:
    """Determinant 1, with entries of up to two thirds of the precision."""
    rows = [[int(i == j) for j in range(n)] for i in range(n)]
    limit = 2 ** random.randint(bits // 4, 2 * bits // 3)
    while max(abs(entry) for row in rows for entry in row) < limit:
        (i, j), factor = random.sample(range(n), 2), random.choice((-2, -1, 1, 2))
        rows[i] = [entry + factor * other for entry, other in zip(rows[i], rows[j])]
    return rows


def _singular(random: Random, n: int, bits: int) -> Entries:
    """Rank n − 1, with no row a power of two times another."""
    rows = [[random.randint(1, 2 ** (bits // 2)) for _ in range(n)] for _ in range(n - 1)]
    factors = [random.choice((3, 5, 7, 11)) for _ in rows]
    return [*rows, [sum(f * entry for f, entry in zip(factors, column)) for column in zip(*rows)]]


def _hilbert(_random: Random, n: int, bits: int) -> Entries:
    """1/(i + j + 1), scaled to integers; larger in double precision."""
    size = n + 3 * (bits > 30)
    scale = lcm(*range(1, 2 * size))
    return [[scale // (i + j + 1) for j in range(size)] for i in range(size)]


def _nearly_parallel(random: Random, n: int, bits: int) -> Entries:
    """Läuchli's rows e₁ + εeᵢ and e₁, whose Gram matrix rounds to rank 1. Determinant εⁿ⁻¹."""
    size = min(n, 5)  # so that the determinant is a normal float
    epsilon = 2.0 ** -random.randint(bits // 2 + 2, bits)
    return [[1.0] + [epsilon * (i == j) for j in range(1, size)] for i in range(size)]


def _graded(random: Random, n: int, bits: int) -> Entries:
    """Well-conditioned rows, one of them scaled so far down that its square underflows."""
    rows: Entries = _unimodular(random, n, 6)
    rows[-1] = [entry * 2.0 ** (-600 if bits > 30 else -90) for entry in rows[-1]]
    return rows


FAMILIES: dict[str, Callable[[Random, int, int], Entries]] = {
    "unimodular": _unimodular,
    "singular": _singular,
    "Hilbert": _hilbert,
    "nearly parallel": _nearly_parallel,
    "graded": _graded,
}
