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

from dataclasses import dataclass, field

from gmpy2 import mpq

from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.feasibility.equations import solve
from exactbound.feasibility.polyhedron import Polyhedron, Pricing, combination
from exactbound.support.budget import Work

Conflict = dict[int, mpq]
"""Farkas multipliers by row: Σy·row = 0 and Σy·b > 0, with y > 0 on inequalities."""


@dataclass
class Basis:
    """A square submatrix, and perhaps a row that is thought to conflict with it."""

    rows: list[int] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    suspect: int | None = None


def simplex(polyhedron: Polyhedron, basis: Basis, work: Work) -> Vector | Conflict:
    """Pivot from `basis`, which is changed in place, to an answer."""
    pricing = Pricing(polyhedron, work)
    weights, stalled = _objective(polyhedron, basis), False
    while True:
        square = [[polyhedron.rows[i][j] for j in basis.columns] for i in basis.rows]
        try:
            x = _point(polyhedron, basis, square, work)
        except ZeroDivisionError:  # only a proposed basis can be singular
            return simplex(polyhedron, Basis(), work)
        entering = _entering(pricing, basis, x, stalled)
        if entering is None:
            return x
        sign = 1 if dot(polyhedron.rows[entering], x) < polyhedron.b[entering] else -1
        row = [sign * entry for entry in polyhedron.rows[entering]]
        shares = solve(list(zip(*square)), [row[j] for j in basis.columns], work)
        if (column := _new_column(polyhedron, basis, row, shares)) is not None:
            basis.rows.append(entering)
            basis.columns.append(column)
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


def _point(polyhedron: Polyhedron, basis: Basis, square: list[list[int]], work: Work) -> Vector:
    entries = dict(zip(basis.columns, solve(square, [polyhedron.b[i] for i in basis.rows], work)))
    zero = mpq(0)
    return tuple(entries.get(j, zero) for j in range(polyhedron.dimension))


def _entering(pricing: Pricing, basis: Basis, x: Vector, stalled: bool) -> int | None:
    suspect, basis.suspect = basis.suspect, None
    if suspect is not None and pricing.polyhedron.part([suspect]).violations(x, pricing.work):
        return suspect
    violations = pricing.violations(x)
    if stalled:
        return min(violations, default=None)
    return max(violations, key=violations.__getitem__, default=None)


def _new_column(polyhedron: Polyhedron, basis: Basis, row: list[int], shares: Vector) -> int | None:
    """The column where `row` differs most from that combination of the basis rows, if any."""
    if len(basis.columns) == len(row):
        return None
    spanned = combination(shares, [polyhedron.rows[i] for i in basis.rows], len(row))
    gaps = [abs(entry - part) for entry, part in zip(row, spanned)]
    return gaps.index(max(gaps)) if any(gaps) else None
