"""Splitting the rows into inner and outer ones. L is the span of the inner ones.

Q is bounded in L exactly when the inner sides span L positively. The largest such set holds the
sides that have a positive multiplier in some nonnegative dependence.
"""

import numpy as np
from gmpy2 import mpq

from exactbound.bounds.base import Inapplicable, Problem
from exactbound.bounds.orders.frame import Frame
from exactbound.bounds.orders.interior_point import iteration_seconds, require_box_in_reach
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.feasibility.highs import LinearProgram
from exactbound.matrix.doubles import CompressedRows, Doubles
from exactbound.support.budget import Work
from exactbound.system import System

MAX_COLUMNS = 3_000
# Between these lengths no product of two entries overflows, and underflow costs next to nothing.
LONGEST = 2.0**200


class InnerRows:
    """`system` has the inner rows alone, on the `columns` where one of them is not zero.

    `sides` holds its sides in floats, and `coordinates` holds them along `axes`, a basis of L.
    """

    def __init__(self, whole: System, work: Work) -> None:
        inner = _inner_rows(whole, work)
        if not inner:
            raise Inapplicable("no rows conflict, so the order cannot help")
        self.whole_dimension = whole.dimension
        self.outer = sorted(set(whole.nonzero_rows) - set(inner))
        matrix = whole.matrix.take(inner)
        self.columns = matrix.used_columns
        if len(self.columns) > MAX_COLUMNS:
            raise NotDecided(f"the conflicting rows use over {MAX_COLUMNS:,} columns")
        work.spend(20 * iteration_seconds(len(inner), len(self.columns)))
        self.system = System.from_scaled(
            matrix.take_columns(self.columns),
            [whole.denominators[i] for i in inner],
            [whole.b[i] for i in inner],
            relations=[whole.relations[i] for i in inner],
        )
        self.sides = side_doubles(self.system, list(range(len(self.columns))))
        self.lengths: Doubles = np.linalg.norm(self.sides, axis=1)
        if not 1 / LONGEST < self.lengths.min() <= self.lengths.max() < LONGEST:
            raise NotDecided("it needs rows whose lengths are between 1e-60 and 1e60")
        self.b = np.array([float(side.b) for side in self.system.sides])
        self.frame = Frame(self.system, work)
        self.axes = self.frame.axes
        self.coordinates = _by_side(self.system, self.frame.coordinates)

    @classmethod
    def of(cls, problem: Problem, work: Work) -> "InnerRows":
        return problem.shared_as(cls, lambda: cls(problem.system, work))

    def narrowed(self, x: Vector) -> Vector:
        return tuple(x[column] for column in self.columns)

    def widened(self, x: Vector) -> Vector:
        entries = dict(zip(self.columns, x))
        return tuple(entries.get(column, mpq(0)) for column in range(self.whole_dimension))

    @property
    def equalities(self) -> bool:
        return len(self.sides) == 2 * len(self.system)


def side_doubles(system: System, columns: list[int]) -> Doubles:
    return _by_side(system, system.matrix.take_columns(columns).doubles(system.denominators))


def _by_side(system: System, rows: Doubles) -> Doubles:
    signs = np.array([side.sign for side in system.sides])
    sides: Doubles = rows[[side.row for side in system.sides]] * signs[:, None]
    return sides


def _inner_rows(system: System, work: Work) -> list[int]:
    """Maximise Σt over the dependences t + u, where 0 ≤ t ≤ 1 and u ≥ 0 but on an equality."""
    rows = system.nonzero_rows
    equal = np.array([system.relations[i] == "=" for i in rows], np.bool_)
    if equal.all():
        return rows
    width = len(system.matrix.used_columns)
    if len(rows) > 2 * width:  # then most rows conflict, in a space of nearly this rank
        require_box_in_reach(len(rows), width // 2, work)
    work.spend(system.matrix.nonzeros * 1e-6)
    matrix = system.matrix.take(rows)
    program = LinearProgram()
    program.start(
        np.repeat([-1.0, 0.0], len(rows)),
        lower=np.append(np.zeros(len(rows)), np.where(equal, -np.inf, 0)),
        upper=np.repeat([1.0, np.inf], len(rows)),
    )
    program.add_rows(_transposed_twice(matrix.compressed_doubles(matrix.sizes)), lower=0, upper=0)
    if not program.solve(work):
        raise NotDecided("it is unclear in floating point which rows conflict")
    return [i for i, share in zip(rows, program.point) if share > 0.5]


def _transposed_twice(rows: CompressedRows) -> CompressedRows:
    """(Aᵀ Aᵀ), without its zero rows, and with the rows and then the columns of A balanced."""
    used, columns = np.unique(rows.columns, return_inverse=True)
    values = rows.values / np.sqrt(np.bincount(columns, rows.values**2) + 1e-300)[columns]
    values /= np.sqrt(np.bincount(rows.rows, values**2))[rows.rows]
    order = np.argsort(np.tile(columns, 2), kind="stable")
    variables = np.append(rows.rows, rows.rows + rows.height)
    starts = np.append(0, np.cumsum(2 * np.bincount(columns, minlength=len(used))))
    return CompressedRows(np.tile(values, 2)[order], variables[order], starts, 2 * rows.height)
