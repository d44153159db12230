"""A long run of projections in doubles, with a proved distance from the exact run.

For 0 < λ ≤ 2 a visit to a row is a non-expansive map of x, and so is an average of visits. If
the visits do not depend on x, the exact run and the rounded one apply the same maps. So each
visit adds to their distance no more than its own rounding error, at the rounded point.

Let u = 2⁻⁵³ and δ = (k + 16)u, where no row has over k entries. Each row is scaled to length 1,
and it and its b are within a relative δ of exact. Let s be at least |x| + |b|. The violation is
found within 2δs, the move within 8δs, and adding it rounds by 3us. A move changes |x|² by
2c(a·x) + c², with |c| ≤ 2s, and that is found within 24δs². So each row visited adds at most 32δs
to the distance, and at most 32δs² to the error of the running |x|².

An inequality with b < −2|x| moves neither run. So s = 3r + B will do, where r is the largest |x|
and B the largest other |b|. If a block of visits has Σ32δ ≤ 2⁻⁸, then r ≤ R + s/16, where R² is
the largest running |x|², and so s ≤ 4R + 2B. A floor under s covers underflow.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from math import fsum, isfinite
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.errors import InputError, NotDecided
from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt, to_digits
from exactbound.matrix import IntegerMatrix
from exactbound.matrix.doubles import Doubles, quotients
from exactbound.runs.digits import Int64s
from exactbound.runs.orders import SEEDED
from exactbound.runs.rule import Rule
from exactbound.runs.sequences import draws, shuffled_passes
from exactbound.steps import StepModel
from exactbound.support.budget import Budget, progress, watched
from exactbound.support.compiled import kernel, merged
from exactbound.support.rehearsal import load_aside
from exactbound.system import System

BLOCK_VISITS = 2**16
BLOCK_ENTRIES = 10**6  # converted to doubles at a time
BLOCK_WORK = 3 * 10**7  # entries in one call of the compiled loop, unless a batch has more
FLOOR = mpq(1, 2**400)


@dataclass(frozen=True)
class Enclosed:
    """After `steps` visits the exact iterate is within `radius` of `centre`.

    The largest |x|² of the exact run is between the two ends of `peak`.
    """

    steps: int
    centre: Vector
    radius: mpq
    peak: tuple[mpq, mpq]


class _Targets(NamedTuple):
    """The rows scaled to length 1, and what a visit can aim at: a row, or one side of it.

    Target t moves along row `rows[t]`, by a violation that is cut to [lowest[t], highest[t]].
    """

    starts: Int64s
    columns: NDArray[np.uint32]
    values: Doubles
    b: Doubles
    rows: Int64s
    lowest: Doubles
    highest: Doubles


def enclose(rule: Rule, steps: int, budget: Budget) -> Enclosed:
    """Follow up to `steps` visits, to rows or to batches, or as many as the time allows."""
    _check(rule)
    load_aside(_rehearse)
    return _enclose(rule, steps, budget)


def _rehearse() -> None:
    system = System([[1]])
    for order in SEEDED:
        _enclose(Rule(system, StepModel.of(system, step="projection"), order), 1, Budget())


def _enclose(rule: Rule, steps: int, budget: Budget) -> Enclosed:
    targets, start = _targets(rule), rule.model.start
    x = _doubles(start)
    lower = sqrt(norm_squared(start), "down")
    upper = sqrt(norm_squared(start), "up")
    terms = int(np.diff(targets.starts).max())
    unit = mpq(32 * (terms + 16), 2**53)
    radius = unit * (upper + FLOOR) if any(start) else mpq(0)  # the start is rounded too
    pulls = targets.b[targets.rows]
    largest_b = mpq(float(abs(pulls.clip(targets.lowest, targets.highest)).max(initial=0)))
    relaxation, made = float(rule.model.relaxation), 0
    most_visits = min(BLOCK_VISITS, BLOCK_WORK // (terms + 1))
    with progress("enclosing the run", min(steps, 2**63)) as advance:
        for visits, ends in _blocks(rule, most_visits):
            if made == steps or budget.expired():
                break
            ends = ends[: min(steps - made, len(ends))]
            with np.errstate(over="ignore"):
                square = _project(targets, relaxation, visits, ends, x, _square(x))
            error = unit * (int(ends[-1]) + 1)
            if not (isfinite(square) and np.isfinite(x).all()) or 256 * error > 1:
                raise NotDecided("the run is too large to enclose in double precision")
            size = 4 * sqrt(mpq(square), "up") + 2 * largest_b + FLOOR
            radius = to_digits(radius + error * size, "up", 12)
            low_square = max(mpq(square) - error * size**2, mpq(0))
            lower = max(lower, sqrt(low_square, "down") - radius)
            upper = max(upper, sqrt(mpq(square) + error * size**2, "up") + radius)
            made += len(ends)
            advance(len(ends))
    peak = to_digits(lower**2, "down", 16), to_digits(upper**2, "up", 16)
    return Enclosed(made, tuple(map(mpq, x.tolist())), to_digits(radius, "up", 2), peak)


def _check(rule: Rule) -> None:
    if rule.model.kind != "projection":
        raise InputError("only projections are enclosed; constant steps are exact at any length")
    if not rule.can_be_enclosed:
        raise InputError(
            "an enclosure needs visits that do not depend on x: the cyclic or shuffled order, "
            "listed visits, or single rows at random; and no choice of a top-scoring class"
        )


def _doubles(values: Vector) -> Doubles:
    tops = [int(value.numerator) for value in values]
    doubles = quotients(tops, [int(value.denominator) for value in values], [1] * len(values))
    if not np.isfinite(doubles).all():
        raise NotDecided("the start or a right-hand side is past the range of double precision")
    return doubles


def _square(x: Doubles) -> float:
    try:
        return fsum((x * x).tolist())
    except OverflowError:
        return np.inf


def _targets(rule: Rule) -> _Targets:
    system = rule.system
    # Over its largest entry, a row's length is between 1 and √k, and its squares cannot overflow.
    sizes = [size or 1 for size in system.matrix.sizes]
    height = 1 + BLOCK_ENTRIES * len(system) // max(system.matrix.nonzeros, 1)
    blocks = (
        _unit_rows(system.matrix, range(len(system))[first : first + height], sizes)
        for first in watched(range(0, len(system), height), "preparing the run")
    )
    counts, columns, values, lengths = map(np.concatenate, zip(*blocks))
    b = _doubles(tuple(b * d / size for b, d, size in zip(system.b, system.denominators, sizes)))
    b = np.divide(b, lengths, out=np.zeros(len(b)), where=lengths > 0)
    if rule.order == "random":
        rows = np.array([side.row for side in system.sides], np.int64)
        rises = np.array([side.sign > 0 for side in system.sides], bool)
        falls = ~rises
    else:
        rows, rises = np.arange(len(system)), np.ones(len(system), bool)
        falls = np.array(system.relations) == "="
    return _Targets(
        np.concatenate([[0], counts.cumsum()]),
        columns,
        values,
        b,
        rows,
        np.where(falls, -np.inf, 0.0),
        np.where(rises, np.inf, 0.0),
    )


def _unit_rows(
    matrix: IntegerMatrix, rows: range, sizes: list[int]
) -> tuple[Int64s, NDArray[np.uint32], Doubles, Doubles]:
    """Each row's number of entries, their columns and values at length 1, and its old length."""
    block = matrix.take(rows).compressed_doubles(sizes[rows.start : rows.stop])
    lengths = np.sqrt(np.bincount(block.rows, block.values**2, len(rows)))
    values = block.values / lengths[block.rows]
    return np.diff(block.starts), block.columns.astype(np.uint32), values, lengths


def _blocks(rule: Rule, most: int) -> Iterator[tuple[Int64s, Int64s]]:
    """The targets to visit, about `most` at a time, with the place where each batch ends."""
    size = max(most // rule.batch, 1) * rule.batch
    for passes in _passes(rule, most):
        for first in range(0, passes.shape[1], size):
            visits = passes[:, first : first + size]
            length = visits.shape[1]
            ends = np.minimum(np.arange(rule.batch, length + rule.batch, rule.batch), length)
            yield visits.flatten(), np.add.outer(length * np.arange(len(visits)), ends).ravel()


def _passes(rule: Rule, most: int) -> Iterator[Int64s]:
    """Arrays with a pass in each row. There are several only if one block can hold them all."""
    units = rule.units
    together = max(most // rule.batch * rule.batch // units, 1)
    if rule.visits is not None:
        yield np.array([rule.visits], np.int64)
    elif rule.order == "random":
        sides = len(rule.system.sides)
        for first in count(0, most) if sides else ():
            yield draws(rule.seed, first, most, sides)[None]
    elif rule.order == "shuffled":
        for first in count(0, together):
            yield shuffled_passes(rule.seed, first, together, units).reshape(together, units)
    else:
        while True:
            yield np.tile(np.arange(units), (together, 1))


@kernel
def _project(
    targets: _Targets,
    relaxation: float,
    visits: Int64s,
    ends: Int64s,
    x: Doubles,
    square: float,
) -> float:
    """Move x through the batches, given its |x|², and return the largest |x|² on the way."""
    sizes, largest, first = np.empty(len(visits)), square, 0
    for end in ends:
        along = 0.0
        for place in range(first, end):
            target = visits[place]
            along = _along(targets, targets.rows[target], x)
            violation = targets.b[targets.rows[target]] - along
            violation = min(max(violation, targets.lowest[target]), targets.highest[target])
            sizes[place] = relaxation * violation / (end - first)
        for place in range(first, end):
            row, size = targets.rows[visits[place]], sizes[place]
            if size != 0:
                along = along if end - first == 1 else _along(targets, row, x)
                square += size * (2 * along + size)
                for entry in range(targets.starts[row], targets.starts[row + 1]):
                    x[targets.columns[entry]] += size * targets.values[entry]
        largest = largest if square <= largest else square
        first = end
    return largest


@merged
def _along(targets: _Targets, row: int, x: Doubles) -> float:
    total = 0.0
    for entry in range(targets.starts[row], targets.starts[row + 1]):
        total += targets.values[entry] * x[targets.columns[entry]]
    return total
