"""The immutable system of linear inequalities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import gcd
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.linear import dot, independent_rows, norm_squared
from exactbound.exact.numbers import Floats, Vector, rational
from exactbound.origin import Origin
from exactbound.support import arrays, typeset

Relation = Literal[">", ">=", "="]

# Each spelling of a relation, with the sign that turns its row into one of the three kinds.
RELATIONS: dict[str, tuple[Relation, int]] = {
    ">": (">", 1),
    "<": (">", -1),
    **dict.fromkeys((">=", "≥"), (">=", 1)),
    **dict.fromkeys(("<=", "≤"), (">=", -1)),
    **dict.fromkeys(("=", "=="), ("=", 1)),
}


class Side(NamedTuple):
    """An inequality that a step can use: a·x > b or a·x ≥ b, with a = numerators/denominator.

    It is `sign` times the row numbered `row`, from 0. Only an equality has a side of sign −1.
    """

    row: int
    sign: int
    numerators: tuple[int, ...]
    denominator: int
    b: mpq
    strict: bool

    @property
    def a(self) -> Vector:
        return tuple(mpq(entry, self.denominator) for entry in self.numerators)

    @property
    def norm_squared(self) -> mpq:
        return norm_squared(self.numerators) / self.denominator**2

    def slack(self, x: Iterable[mpq]) -> mpq:
        """a·x − b."""
        return dot(self.numerators, x) / self.denominator - self.b

    def violated(self, x: Iterable[mpq]) -> bool:
        return bool(self.slack(x) <= 0 if self.strict else self.slack(x) < 0)


class Details(TypedDict, total=False):
    """What a system may hold beside A and b. None leaves the default."""

    relations: str | Sequence[str] | None
    row_names: Sequence[object] | None
    column_names: Sequence[object] | None
    start: Any
    step_bound: Any
    notes: Sequence[str]
    origin: Origin
    floats: Floats


@dataclass(frozen=True, init=False, repr=False)
class System:
    """The rows a·x > b, a·x ≥ b or a·x = b, with the start and step bound that came with them.

    Row i of A is `numerators[i]` over `denominators[i]`, in lowest terms: every fast path wants
    integers, and Python's never overflow. `notes` say how a file was read.

    >>> system = System([[1, "1/2"], [0, 3]], [0, 1], relations=[">", "<="])
    >>> system.numerators, system.denominators, system.relations
    (((2, 1), (0, -3)), (2, 1), ('>', '>='))
    """

    numerators: tuple[tuple[int, ...], ...]
    denominators: tuple[int, ...]
    b: Vector
    relations: tuple[Relation, ...]
    row_names: tuple[str, ...]
    column_names: tuple[str, ...]
    start: Vector
    step_bound: mpq
    notes: tuple[str, ...] = field(compare=False)
    origin: Origin = field(compare=False)

    def __init__(self, A: Any, b: Any = None, **details: Unpack[Details]) -> None:
        if details.get("column_names") is None and hasattr(A, "columns"):
            details["column_names"] = list(A.columns)
        self._fill(*arrays.scaled_rows(A, details.get("floats", "binary")), b, details)

    @classmethod
    def from_scaled(
        cls,
        numerators: Iterable[Sequence[int]],
        denominators: Iterable[int],
        b: Any = None,
        **details: Unpack[Details],
    ) -> "System":
        """Build from rows of Python integers, each over its own positive denominator."""
        system = cls.__new__(cls)
        system._fill(list(map(tuple, numerators)), list(denominators), b, details)
        return system

    def _fill(
        self, rows: list[tuple[int, ...]], denominators: list[int], b: Any, details: Details
    ) -> None:
        if unknown := details.keys() - Details.__annotations__:
            raise TypeError(f"System() got an unexpected keyword argument {min(unknown)!r}")
        if (floats := details.get("floats", "binary")) not in ("binary", "decimal"):
            raise InputError(f"floats must be 'binary' or 'decimal', not {quoted(floats)}")
        count, dimension = _shape(rows)
        sides = list(_vector(b, "b", count, floats))
        relations = _relations(details.get("relations"), count)
        for i, (_, sign) in enumerate(relations):
            divisor = sign * gcd(denominators[i], *rows[i])
            if divisor != 1:
                rows[i] = tuple(entry // divisor for entry in rows[i])
                denominators[i] //= abs(divisor)
                sides[i] *= sign
        vars(self).update(
            numerators=tuple(rows),
            denominators=tuple(denominators),
            b=tuple(sides),
            relations=tuple(relation for relation, _ in relations),
            row_names=_names(details.get("row_names"), "row_names", count, "row "),
            column_names=_names(details.get("column_names"), "column_names", dimension, "x"),
            start=_vector(details.get("start"), "the start", dimension, floats),
            step_bound=checked_step_bound(details.get("step_bound"), floats),
            notes=tuple(details.get("notes", ())),
            origin=details.get("origin", Origin()),
        )

    def __len__(self) -> int:
        return len(self.numerators)

    def __repr__(self) -> str:
        return f"<System of {len(self)} rows in dimension {self.dimension}>"

    def _repr_latex_(self) -> str:
        rows = (
            (name, tuple(mpq(entry, denominator) for entry in numerators), relation, b)
            for name, numerators, denominator, relation, b in zip(
                self.row_names, self.numerators, self.denominators, self.relations, self.b
            )
        )
        return typeset.inequalities(rows)

    @property
    def dimension(self) -> int:
        return len(self.start)

    @property
    def homogeneous(self) -> bool:
        return not any(self.b)

    @cached_property
    def A(self) -> tuple[Vector, ...]:
        return tuple(
            tuple(mpq(entry, denominator) for entry in row)
            for row, denominator in zip(self.numerators, self.denominators)
        )

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        """Every inequality that can move an iterate: equalities split, zero rows left out."""
        sides = []
        for i, (row, relation) in enumerate(zip(self.numerators, self.relations)):
            if any(row):
                sides.append(Side(i, 1, row, self.denominators[i], self.b[i], relation == ">"))
                if relation == "=":
                    opposite = tuple(-entry for entry in row)
                    sides.append(Side(i, -1, opposite, self.denominators[i], -self.b[i], False))
        return tuple(sides)

    @cached_property
    def rank(self) -> int:
        return len(independent_rows(self.numerators))

    def homogenised(self) -> "System":
        """The Ã of Amaldi and Hauser's §7: (a, −b) for each nonzero row, then (0, …, 0, 1)."""
        sides = [side for side in self.sides if side.sign > 0]
        rows, denominators = [], []
        for side in sides:
            top, bottom = int(side.b.numerator), int(side.b.denominator)
            rows.append((*(entry * bottom for entry in side.numerators), -top * side.denominator))
            denominators.append(side.denominator * bottom)
        return System.from_scaled(
            [*rows, (0,) * self.dimension + (1,)],
            [*denominators, 1],
            relations=[*(self.relations[side.row] for side in sides), ">"],
            row_names=[*(self.row_names[side.row] for side in sides), "the added row"],
            start=(*self.start, 1),
            step_bound=self.step_bound,
        )


def checked_step_bound(value: Any, floats: Floats = "binary") -> mpq:
    with at("the step bound"):
        bound = mpq(1) if value is None else rational(value, floats)
    if bound < 0:
        raise InputError(f"the step bound must not be negative, and is {bound}")
    return bound


def _shape(rows: list[tuple[int, ...]]) -> tuple[int, int]:
    if not rows or not rows[0]:
        raise InputError("A must have at least one row and one column")
    for place, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise InputError(
                f"row {place} of A has {len(row)} entries, but row 1 has {len(rows[0])}"
            )
    arrays.check_size(len(rows), len(rows[0]))
    return len(rows), len(rows[0])


def _check_length(values: Sequence[object], name: str, length: int) -> None:
    if len(values) != length:
        raise InputError(f"{name} has {len(values)} entries, where A calls for {length}")


def _vector(values: Any, name: str, length: int, floats: Floats) -> Vector:
    entries = (mpq(0),) * length if values is None else arrays.vector(values, name, floats)
    _check_length(entries, name, length)
    return entries


def _names(names: Any, name: str, length: int, prefix: str) -> tuple[str, ...]:
    if names is None:
        return tuple(f"{prefix}{place}" for place in range(1, length + 1))
    texts = tuple(map(str, arrays.items(names, name)))
    _check_length(texts, name, length)
    return texts


def _relations(given: Any, count: int) -> list[tuple[Relation, int]]:
    given = ">" if given is None else given
    spellings = [given] * count if isinstance(given, str) else arrays.items(given, "relations")
    _check_length(spellings, "relations", count)
    for place, spelling in enumerate(spellings, 1):
        if not isinstance(spelling, str) or spelling not in RELATIONS:
            raise InputError(f"relation {place} is {quoted(spelling)}; use >, >=, =, <= or <")
    return [RELATIONS[spelling] for spelling in spellings]
