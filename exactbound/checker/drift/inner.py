"""The inner rows, whose span is L, and vectors that are orthogonal to it."""

from dataclasses import replace

from ..arithmetic import Vector
from ..errors import require
from ..instance import Instance, Row


class InnerRows:
    """The nonzero rows that are not outer. `columns` are those where one of them is not zero."""

    def __init__(self, instance: Instance, outer: set[int], normals: list[Vector]) -> None:
        require(all(index < len(instance.rows) for index in outer), "an outer row is not there")
        self.instance = instance
        self.rows = [row for row in instance.rows if row.columns and row.index not in outer]
        self.sides = [side for side in instance.sides if side.index not in outer]
        require(len(self.rows) > 0, "there must be an inner row")
        self.columns = sorted({column for row in self.rows for column in row.columns})
        self.place = {column: place for place, column in enumerate(self.columns)}
        self.normals = normals
        for normal in normals:
            require(len(normal.numerators) == len(self.columns), "a normal has a wrong length")
        for row in map(self.narrowed, self.rows if normals else []):
            require(all(row.dot(normal) == 0 for normal in normals), "a normal meets an inner row")

    def narrowed(self, row: Row) -> Row:
        """An inner row, on `columns` alone."""
        places = tuple(self.place[column] for column in row.columns)
        return replace(row, dimension=len(self.columns), columns=places)

    def narrowed_vector(self, x: Vector) -> Vector:
        """A vector of L, on `columns` alone."""
        return Vector(tuple(x.numerators[column] for column in self.columns), x.denominator)
