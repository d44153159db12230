"""The dual simplex method over the rationals: a point of a polyhedron, or a conflict.

A basis is a nonsingular square submatrix. Its point satisfies its rows with equality and is zero
off its columns. A violated row is brought in, in one of three ways:

- If it is outside the span of the basis rows, the basis grows by a row and a column.
- If it is a combination of them that gives no inequality a positive coefficient, these rows
  conflict. They are minimally dependent, so every proper subset of them has a solution.
- Otherwise it replaces an inequality, chosen by the ratio test.

The ratio test needs an objective for which the basis is optimal. Any positive combination of the
basis rows is one, so any basis can start the method, and a new objective is taken whenever the
basis grows. It cannot cycle: the basis never shrinks and an equality never leaves it; between such
events the objective never falls; and after a pivot that does not raise it, Bland's rule applies.
"""

from bisect import insort
from dataclasses import dataclass, field

from gmpy2 import mpq

from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.feasibility.equations import solve
from exactbound.feasibility.polyhedron import Polyhedron, Pricing, embedded
from exactbound.matrix import IntegerMatrix
from exactbound.support.budget import Work

Conflict = dict[int, mpq]
"""Farkas multipliers by row: Σy·row = 0 and Σy·b > 0, with y > 0 on inequalities."""


@dataclass
class Basis:
    """A square submatrix, its columns in order, and perhaps a row thought to conflict with it."""

    rows: list[int] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    suspect: int | None = None


def simplex(polyhedron: Polyhedron, basis: Basis, work: Work) -> Vector | Conflict:
    """Pivot from `basis`, which is changed in place, to an answer."""
    try:
        return _pivot(polyhedron, basis, work)
    except ZeroDivisionError:  # only a proposed basis can be singular
        return _pivot(polyhedron, Basis(), work)


def conflict_at(polyhedron: Polyhedron, basis: Basis, work: Work) -> Conflict | None:
    """The conflict of the suspect with the basis, if there is one. It needs no point."""
    if basis.suspect is None:
        return None
    row = polyhedron.rows[basis.suspect]
    try:
        shares = _shares(_square(polyhedron, basis), basis, row, work)
    except ZeroDivisionError:
        return None
    shortfall = polyhedron.b[basis.suspect] - dot(shares, (polyhedron.b[i] for i in basis.rows))
    sign = 1 if shortfall > 0 else -1
    found = {basis.suspect: mpq(sign)} | {i: -sign * s for i, s in zip(basis.rows, shares) if s}
    signs_hold = all(y > 0 or i in polyhedron.equalities for i, y in found.items())
    return found if shortfall and signs_hold and not any(polyhedron.combination(found)) else None


def point_at(polyhedron: Polyhedron, basis: Basis, work: Work) -> Vector:
    entries = solve(_square(polyhedron, basis), [polyhedron.b[i] for i in basis.rows], work)
    return embedded(entries, basis.columns, polyhedron.dimension)


def _pivot(polyhedron: Polyhedron, basis: Basis, work: Work) -> Vector | Conflict:
    pricing = Pricing(polyhedron, work)
    weights, stalled = _objective(polyhedron, basis), False
    while True:
        x = point_at(polyhedron, basis, work)
        entering = _entering(pricing, basis, x, stalled)
        if entering is None:
            return x
        sign = 1 if dot(polyhedron.rows[entering], x) < polyhedron.b[entering] else -1
        row = tuple(sign * entry for entry in polyhedron.rows[entering])
        shares = _shares(_square(polyhedron, basis), basis, row, work)
        if (column := _new_column(polyhedron, basis, row, shares)) is not None:
            basis.rows.append(entering)
            insort(basis.columns, column)
            weights, stalled = _objective(polyhedron, basis), False
            continue
        ratios = [
            (weights[place] / share, i, place)
            for place, (i, share) in enumerate(zip(basis.rows, shares))
            if share > 0 and i not in polyhedron.equalities
        ]
        if not ratios:
            return {entering: mpq(sign)} | {i: -s for i, s in zip(basis.rows, shares) if s}
        ratio, _, place = min(ratios)
        weights = [weight - ratio * share for weight, share in zip(weights, shares)]
        basis.rows[place], weights[place], stalled = entering, ratio, not ratio


def _objective(polyhedron: Polyhedron, basis: Basis) -> list[mpq]:
    """A positive weight for each basis row. Unequal weights make ties rare."""
    return [mpq(1000 + i * i % 997, polyhedron.sizes[i]) for i in basis.rows]


def _square(polyhedron: Polyhedron, basis: Basis) -> IntegerMatrix:
    return polyhedron.rows.take(basis.rows).take_columns(basis.columns)


def _shares(square: IntegerMatrix, basis: Basis, row: tuple[int, ...], work: Work) -> Vector:
    """The combination of the basis rows that agrees with `row` on the basis columns."""
    return solve(square.transposed(), [row[j] for j in basis.columns], work)


def _entering(pricing: Pricing, basis: Basis, x: Vector, stalled: bool) -> int | None:
    suspect, basis.suspect = basis.suspect, None
    if suspect is not None and pricing.polyhedron.part([suspect]).violations(x, pricing.work):
        return suspect
    violations = pricing.violations(x)
    if stalled:
        return min(violations, default=None)
    return max(violations, key=violations.__getitem__, default=None)


def _new_column(
    polyhedron: Polyhedron, basis: Basis, row: tuple[int, ...], shares: Vector
) -> int | None:
    """The column where `row` differs most from that combination of the basis rows, if any."""
    if len(basis.columns) == len(row):
        return None
    spanned = polyhedron.combination(dict(zip(basis.rows, shares)))
    gaps = [abs(entry - part) for entry, part in zip(row, spanned)]
    return gaps.index(max(gaps)) if any(gaps) else None
