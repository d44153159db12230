"""The flats of a system: the subspaces that its rows span.

Parallel rows share a *line*. The rows outside a flat F fall into classes by the direction of their
part orthogonal to F, and each class joins F to one flat of the next rank. So the flats are found
rank by rank, each from one below it, and no subset of the rows is ever listed.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from operator import mul
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError, quoted
from exactbound.exact.linear import primitive
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import Axis, axes, normal, projector, rejected
from exactbound.readers import Source, as_system
from exactbound.support.budget import Budget, progress
from exactbound.system import System
from exactbound.volumes.lines import group_by_line

# The lines outside a flat, as a bit mask for each direction that they have modulo the flat.
_Classes = dict[Axis, int]


class Cover(NamedTuple):
    """A line â outside a flat F, the flat F + a, and s² = 1 − |π_F â|²."""

    line: "Flat"
    join: "Flat"
    sine_squared: mpq


@dataclass(eq=False, repr=False, slots=True)
class Flat:
    """A subspace that rows span, with an orthogonal `basis`.

    `rows` holds the index of each row in it. A flat prints as the set of those indices, which is
    what `Radii.radius` takes.
    """

    rows: tuple[int, ...]
    basis: tuple[Axis, ...]
    covers: list[Cover] = field(default_factory=list)

    @property
    def rank(self) -> int:
        return len(self.basis)

    @property
    def key(self) -> str:
        """Its rows numbered from 1, as a file of radii names it."""
        return ",".join(str(row + 1) for row in self.rows)

    @property
    def name(self) -> str:
        """Its name in a text for people, where the first row is a1."""
        return "{" + ",".join(f"a{row + 1}" for row in self.rows) + "}"

    def __repr__(self) -> str:
        return "{" + ", ".join(map(str, self.rows)) + "}"

    def _repr_latex_(self) -> str:
        rows = ", ".join(f"a_{{{row + 1}}}" for row in self.rows)
        return rf"$$\{{{rows}\}}$$"


def nonzero_lines(system: System) -> list[list[int]]:
    """The nonzero rows, grouped by the line that they span."""
    if not (lines := group_by_line(system.matrix)):
        raise InputError("every row is zero, so there is no step to bound")
    return lines


class Flats:
    """Every flat, in order of rank: `zero` first, then the `lines`, and `top`, span(A), last.

    >>> list(Flats([[1, 0], [0, 1], [-2, 0]]))
    [{}, {0, 2}, {1}, {0, 1, 2}]
    """

    def __init__(self, source: Source, budget: Budget | None = None) -> None:
        self.system = as_system(source)
        lines = nonzero_lines(self.system)
        groups = {primitive(self.system.matrix[rows[0]])[0]: rows for rows in lines}
        self._groups = list(groups.values())
        self._lengths = [sum(map(mul, line, line)) for line in groups]
        self.zero = Flat((), ())
        self._all = [self.zero]
        with progress("listing the flats") as advance:
            for _ in self._grow({line: 1 << i for i, line in enumerate(groups)}):
                (budget or Budget()).check()
                advance(1)
        self.top = self._all[-1]
        self.lines = tuple(cover.line for cover in self.zero.covers)
        self._line_of = {row: line for line in self.lines for row in line.rows}

    def __iter__(self) -> Iterator[Flat]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)

    def __repr__(self) -> str:
        return f"<{len(self)} flats, of ranks 0 to {self.top.rank}>"

    def of_rank(self, rank: int) -> list[Flat]:
        return [flat for flat in self if flat.rank == rank]

    def spanned_by(self, rows: Iterable[int]) -> Flat:
        """The flat of the given rows, numbered from 0."""
        flat = self.zero
        for row in rows:
            if row not in range(len(self.system)):
                raise InputError(f"there is no row of index {quoted(row)}")
            line = self._line_of.get(row)
            flat = next((cover.join for cover in flat.covers if cover.line is line), flat)
        return flat

    def above(self, flat: Flat) -> Iterator[Flat]:
        """The flats that strictly contain `flat`."""
        level = [flat]
        while level := list(dict.fromkeys(cover.join for each in level for cover in each.covers)):
            yield from level

    def projector(self, flat: Flat) -> tuple[Vector, ...]:
        """The matrix of π_F."""
        matrix, denominator = projector(flat.basis, axes(self.system.dimension))
        return tuple(
            tuple(mpq(int(entry), denominator) for entry in row) for row in matrix.tolist()
        )

    @cached_property
    def frame(self) -> list[Axis]:
        """A basis of a space that holds span(A) and, if there is one, a normal to it.

        Every projector treats all the normals alike, so one stands for them all.
        """
        dimension = self.system.dimension
        if dimension <= self.top.rank + 1:
            return axes(dimension)
        return [*self.top.basis, normal(self.top.basis, dimension)]

    def _grow(self, lines: _Classes) -> Iterator[Flat]:
        """Find every flat, yielding each as the search for its covers begins."""
        level = {0: (self.zero, lines)}
        while level:
            below, level = level, {}
            for mask, (flat, classes) in below.items():
                yield flat
                for direction, members in classes.items():
                    if mask | members not in level:
                        join = self._extend(flat, direction, mask | members)
                        level[mask | members] = join, self._classes(classes, join)
                    self._cover(flat, level[mask | members][0], direction, members)

    def _extend(self, flat: Flat, direction: Axis, mask: int) -> Flat:
        rows = sorted(row for i in _bits(mask) for row in self._groups[i])
        self._all.append(Flat(tuple(rows), (*flat.basis, direction)))
        return self._all[-1]

    def _classes(self, below: _Classes, flat: Flat) -> _Classes:
        """The classes of a flat, from those of the flat that it grew from."""
        newest, classes = flat.basis[-1], _Classes()
        for direction, members in below.items():
            if direction == newest:
                continue
            rest = primitive(rejected(direction, newest))[0]
            if flat.rank == self.system.rank - 1:  # one direction is left, and all share it
                return {rest: sum(below.values()) - below[newest]}
            classes[rest] = classes.get(rest, 0) | members
        return classes

    def _cover(self, flat: Flat, join: Flat, direction: Axis, members: int) -> None:
        length = sum(map(mul, direction, direction))
        for i in _bits(members):
            line = self._all[i + 1]
            height = sum(map(mul, direction, line.basis[0]))
            flat.covers.append(Cover(line, join, mpq(height * height, length * self._lengths[i])))


def _bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest
