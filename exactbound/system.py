"""The immutable system of linear inequalities."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from operator import floordiv, mul
from typing import Any, Literal, TypedDict, Unpack

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.linear import dot
from exactbound.exact.numbers import Floats, Number, Vector, rational
from exactbound.matrix import (
    IntegerMatrix,
    SparseRow,
    integer_matrix,
    scaled_matrix,
    sparse_matrix,
)
from exactbound.matrix.dense import multiple
from exactbound.matrix.rank import row_basis
from exactbound.origin import Origin
from exactbound.support import arrays, typeset
from exactbound.support.arrays import Matrix, Numbered, Numbers, Shaped
from exactbound.support.budget import watched
from exactbound.support.keywords import check_keywords

Relation = Literal[">", ">=", "="]

# Each spelling of a relation, with the sign that turns its row into one of the three kinds.
RELATIONS: dict[str, tuple[Relation, int]] = {
    ">": (">", 1),
    "<": (">", -1),
    **dict.fromkeys((">=", "≥"), (">=", 1)),
    **dict.fromkeys(("<=", "≤"), (">=", -1)),
    **dict.fromkeys(("=", "=="), ("=", 1)),
}


def is_violated(slack: mpq | int, strict: bool) -> bool:
    """Whether a row with this a·x − b, or any positive multiple of it, fails."""
    return slack <= 0 if strict else slack < 0


@dataclass(eq=False, repr=False)
class Side:
    """An inequality that a step can use: a·x > b or a·x ≥ b, with a = numerators/denominator.

    It is `sign` times the row numbered `row`, from 0. Only an equality has a side of sign −1.
    Its entries are fetched from the system's matrix when they are first needed.
    """

    row: int
    sign: int
    denominator: int
    b: mpq
    strict: bool
    _matrix: IntegerMatrix

    def __repr__(self) -> str:
        return f"<Side: {self.sign:+} × row {self.row + 1}>"

    @cached_property
    def numerators(self) -> tuple[int, ...]:
        return multiple(self._matrix[self.row], self.sign)

    @cached_property
    def sparse(self) -> SparseRow:
        """The numerators that are not zero."""
        columns, entries = self._matrix.sparse(self.row)
        return SparseRow(columns, multiple(entries, self.sign))

    @property
    def a(self) -> Vector:
        return tuple(mpq(entry, self.denominator) for entry in self.numerators)

    @property
    def norm_squared(self) -> mpq:
        return mpq(self._matrix.norms_squared[self.row], self.denominator**2)

    def slack(self, x: Sequence[mpq]) -> mpq:
        """a·x − b."""
        if self._matrix.is_sparse:
            product = dot(self.sparse.entries, map(x.__getitem__, self.sparse.columns))
        else:
            product = dot(self.numerators, x)
        return product / self.denominator - self.b

    def violated(self, x: Sequence[mpq]) -> bool:
        return is_violated(self.slack(x), self.strict)


class Details(TypedDict, total=False):
    """What a system may hold beside A and b. None leaves the default."""

    relations: str | Sequence[str] | None
    row_names: Sequence[object] | None
    column_names: Sequence[object] | None
    start: Numbers | None
    step_bound: Number | None
    notes: Sequence[str]
    origin: Origin
    floats: Floats


@dataclass(frozen=True, init=False, repr=False, eq=False)
class System:
    """The rows a·x > b, a·x ≥ b or a·x = b, with the start and step bound that came with them.

    Row i of A is `matrix[i]` over `denominators[i]`, in lowest terms. The matrix is held sparse,
    or as an array, where that is smaller. `numerators` and `A` write every entry out when they
    are first used. `notes` say how a file was read.

    >>> system = System([[1, "1/2"], [0, 3]], [0, 1], relations=[">", "<="])
    >>> system.numerators, system.denominators, system.relations
    (((2, 1), (0, -3)), (2, 1), ('>', '>='))

    A: the rows, as a list, an array, a data frame or a sparse matrix
    b: the right sides; 0 by default
    relations: ">" (the default), ">=", "=", "<=" or "<", for all rows or for each
    row_names, column_names: the names that results use
    start: x₀; 0 by default
    step_bound: U, the largest step size; 1 by default
    floats: whether a float means its "binary" value (the default) or its shortest "decimal"
    notes, origin: how the system was read, and from what; the readers set these
    """

    matrix: IntegerMatrix
    denominators: tuple[int, ...]
    b: Vector
    relations: tuple[Relation, ...]
    start: Vector
    step_bound: mpq
    notes: tuple[str, ...]
    origin: Origin
    _row_names: Sequence[str]
    _column_names: Sequence[str]

    def __init__(self, A: Matrix, b: Numbers | None = None, **details: Unpack[Details]) -> None:
        if details.get("column_names") is None and hasattr(A, "columns"):
            details["column_names"] = list(A.columns)
        self._fill(*scaled_matrix(A, details.get("floats", "binary")), b, details)

    @classmethod
    def from_scaled(
        cls,
        numerators: IntegerMatrix | Iterable[Sequence[int]] | Shaped,
        denominators: Iterable[int],
        b: Numbers | None = None,
        **details: Unpack[Details],
    ) -> "System":
        """Build from rows of integers, each over its own positive denominator."""
        system = cls.__new__(cls)
        system._fill(integer_matrix(numerators), list(map(int, denominators)), b, details)
        return system

    @classmethod
    def from_sparse(
        cls,
        numerators: Iterable[Mapping[int, int]],
        dimension: int,
        denominators: Iterable[int],
        b: Numbers | None = None,
        **details: Unpack[Details],
    ) -> "System":
        """The same, where each row maps some columns, from 0, to Python integers."""
        return cls.from_scaled(sparse_matrix(numerators, dimension), denominators, b, **details)

    def _fill(
        self, matrix: IntegerMatrix, denominators: list[int], b: Numbers | None, details: Details
    ) -> None:
        check_keywords("System", details, ["b", *Details.__annotations__])
        if (floats := details.get("floats", "binary")) not in ("binary", "decimal"):
            raise InputError(f"floats must be 'binary' or 'decimal', not {quoted(floats)}")
        count, dimension = matrix.shape
        _check_length(denominators, "denominators", count)
        right = _vector(b, "b", count, floats)
        relations, signs = _relations(details.get("relations"), count)
        if max(denominators) > 1 and max(divisors := matrix.common_factors(denominators)) > 1:
            matrix = matrix.divided(divisors)
            denominators = list(map(floordiv, denominators, divisors))
        if -1 in signs:
            matrix, right = matrix.multiplied(signs), tuple(map(mul, right, signs))
        vars(self).update(
            matrix=matrix,
            denominators=tuple(denominators),
            b=right,
            relations=relations,
            start=_vector(details.get("start"), "the start", dimension, floats),
            step_bound=checked_step_bound(details.get("step_bound"), floats),
            notes=tuple(details.get("notes", ())),
            origin=details.get("origin", Origin()),
            _row_names=_names(details.get("row_names"), "row_names", count, "row "),
            _column_names=_names(details.get("column_names"), "column_names", dimension, "x"),
        )

    def __len__(self) -> int:
        return len(self.denominators)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, System) and self._compared() == other._compared()

    def __hash__(self) -> int:
        return hash(self._compared())

    def _compared(self) -> tuple[object, ...]:
        rows = self.matrix, self.denominators, self.b, self.relations
        return *rows, self.start, self.step_bound, self.row_names, self.column_names

    def __repr__(self) -> str:
        return f"<System of {len(self)} rows in dimension {self.dimension}>"

    def _repr_latex_(self) -> str:
        rows = (
            (self.row_name(i), self.row(i), self.relations[i], self.b[i]) for i in range(len(self))
        )
        return typeset.inequalities(rows)

    @property
    def dimension(self) -> int:
        return self.matrix.width

    @cached_property
    def homogeneous(self) -> bool:
        return not any(self.b)

    @property
    def numerators(self) -> tuple[tuple[int, ...], ...]:
        return self.matrix.rows

    @cached_property
    def A(self) -> tuple[Vector, ...]:
        self.matrix.require_dense_size()
        return tuple(map(self.row, watched(range(len(self)), "writing the rows out")))

    def row(self, i: int) -> Vector:
        """One row of A."""
        return tuple(mpq(entry, self.denominators[i]) for entry in self.matrix[i])

    def row_name(self, i: int) -> str:
        return self._row_names[i]

    @cached_property
    def row_names(self) -> tuple[str, ...]:
        return tuple(self._row_names)

    @cached_property
    def column_names(self) -> tuple[str, ...]:
        return tuple(self._column_names)

    @cached_property
    def nonzero_rows(self) -> list[int]:
        return list(compress(range(len(self)), self.matrix.sizes))

    @cached_property
    def sides(self) -> tuple[Side, ...]:
        """Every inequality that can move an iterate: equalities split, zero rows left out."""
        sides = []
        for i in watched(self.nonzero_rows, "listing the inequalities"):
            denominator, b, relation = self.denominators[i], self.b[i], self.relations[i]
            sides.append(Side(i, 1, denominator, b, relation == ">", self.matrix))
            if relation == "=":
                sides.append(Side(i, -1, denominator, -b, False, self.matrix))
        return tuple(sides)

    @cached_property
    def basis(self) -> list[int]:
        """The places of some independent rows that span them all."""
        return row_basis(self.matrix)

    @property
    def rank(self) -> int:
        return len(self.basis)

    @cached_property
    def augmented(self) -> tuple[IntegerMatrix, list[int]]:
        """The rows (a, −b) in integers, and the denominator of each."""
        right = map(mul, self.b, self.denominators)
        matrix, factors = augmented(self.matrix, list(right))
        return matrix, list(map(mul, self.denominators, factors))

    def homogenised(self) -> "System":
        """The Ã of Amaldi and Hauser's §7: (a, −b) for each nonzero row, then (0, …, 0, 1)."""
        (matrix, denominators), rows = self.augmented, self.nonzero_rows
        return System.from_scaled(
            matrix.take(rows).with_row((0,) * self.dimension + (1,)),
            [*(denominators[i] for i in rows), 1],
            relations=[*(self.relations[i] for i in rows), ">"],
            row_names=[*map(self.row_name, rows), "the added row"],
            start=(*self.start, 1),
            step_bound=self.step_bound,
        )


def augmented(matrix: IntegerMatrix, b: Sequence[mpq]) -> tuple[IntegerMatrix, list[int]]:
    """The rows (row, −b), each times the factor that makes it whole; and those factors."""
    factors = [int(side.denominator) for side in b]
    whole = matrix.multiplied(factors) if max(factors) > 1 else matrix
    return whole.with_column([-int(side.numerator) for side in b]), factors


def checked_step_bound(value: Any, floats: Floats = "binary") -> mpq:
    with at("the step bound"):
        bound = mpq(1) if value is None else rational(value, floats)
    if bound < 0:
        raise InputError(f"the step bound must not be negative, and is {bound}")
    return bound


def _check_length(values: Sequence[object], name: str, length: int) -> None:
    if len(values) != length:
        raise InputError(f"{name} has {len(values)} entries, where A calls for {length}")


def _vector(values: Any, name: str, length: int, floats: Floats) -> Vector:
    entries = (mpq(0),) * length if values is None else arrays.vector(values, name, floats)
    _check_length(entries, name, length)
    return entries


def _names(names: Any, name: str, length: int, prefix: str) -> Sequence[str]:
    if names is None:
        names = Numbered(prefix, range(1, length + 1))
    texts = names if isinstance(names, Numbered) else tuple(map(str, arrays.items(names, name)))
    _check_length(texts, name, length)
    return texts


def _relations(given: Any, count: int) -> tuple[tuple[Relation, ...], tuple[int, ...]]:
    """Each row's relation, and the sign that brings the row to it."""
    given = ">" if given is None else given
    spellings = [given] if isinstance(given, str) else arrays.items(given, "relations")
    copies = count if isinstance(given, str) else 1
    _check_length(spellings * copies, "relations", count)
    for place, spelling in enumerate(spellings, 1):
        if not isinstance(spelling, str) or spelling not in RELATIONS:
            raise InputError(f"relation {place} is {quoted(spelling)}; use >, >=, =, <= or <")
    relations = tuple(RELATIONS[spelling][0] for spelling in spellings)
    signs = tuple(RELATIONS[spelling][1] for spelling in spellings)
    return relations * copies, signs * copies
