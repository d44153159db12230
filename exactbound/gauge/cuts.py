"""The radii of the cuts: Amaldi and Hauser's Algorithm 4.1, with one radius a flat.

The algorithm gives a subset P the least of r_{P+a}·s/√8 over the rows a outside span(P), which by
induction depends on span(P) alone. It lowers a single row's radius in every pass, but the last
pass goes lowest, so parallel rows end with the radius of their line. Rank 1 is the exception: a
single row gets r² = 1/32 there, and a set of several keeps 1/4.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

from gmpy2 import mpq

from exactbound.errors import InputError, at
from exactbound.exact.numbers import Number, rational
from exactbound.exact.rounding import brief
from exactbound.exact.symbolic import square_root
from exactbound.gauge.flats import Flat, Flats
from exactbound.gauge.limits import Size
from exactbound.readers import Source, as_system
from exactbound.support.budget import Budget, watched
from exactbound.support.keywords import public
from exactbound.support.typeset import Typeset, latex

if TYPE_CHECKING:
    from sympy import Expr

FlatOrRows = Flat | Iterable[int]
_Key = TypeVar("_Key", bound=FlatOrRows)


@dataclass(frozen=True)
class Update(Typeset):
    """A pass leaves `target` with r² = r²_join·s²/8, where join = base + line."""

    target: Flat
    squared: mpq
    base: Flat
    line: Flat
    join: Flat
    sine_squared: mpq


@dataclass(frozen=True)
class Pass(Typeset):
    """One round of step S1, on the flats of rank `rank`: the radii that it lowered."""

    rank: int
    updates: tuple[Update, ...]


@dataclass(frozen=True, repr=False)
class Radii:
    """r² for each flat (`cuts`) and for a single row on each line (`steps`).

    A subset is a flat, or any rows numbered from 0. `passes` is empty for custom radii.

    >>> found = radii([[1, 0], [3, 4]])
    >>> print(found.squared([0]), found.radius([0]), found.complement([0]))
    1/50 sqrt(2)/10 7*sqrt(2)/10
    """

    flats: Flats
    cuts: Mapping[Flat, mpq]
    steps: Mapping[Flat, mpq]
    passes: tuple[Pass, ...] = ()

    def squared(self, subset: FlatOrRows) -> mpq:
        """r_P²."""
        if isinstance(subset, Flat):
            return self.cuts[self._flat(subset)]
        rows = set(subset)
        flat = self.flats.spanned_by(rows)
        single = len(rows.intersection(flat.rows)) == 1
        return self.steps[flat] if single else self.cuts[flat]

    def complement_squared(self, subset: FlatOrRows) -> mpq:
        """r_{P⊥}² = 1 − r_P²."""
        return 1 - self.squared(subset)

    def radius(self, subset: FlatOrRows) -> "Expr":
        return square_root(self.squared(subset))

    def complement(self, subset: FlatOrRows) -> "Expr":
        return square_root(self.complement_squared(subset))

    def with_squares(self, squares: Mapping[_Key, Number]) -> "Radii":
        """These radii, with r² replaced for the flats that the given subsets span."""
        given: dict[Flat, mpq] = {}
        for subset, value in squares.items():
            flat = self._flat(subset)
            with at(f"the radius of {flat.name}"):
                square = _checked(flat, rational(value))
                if given.setdefault(flat, square) != square:
                    raise InputError("two sets of rows span this flat, and their radii differ")
        steps = {line: given.get(line, square) for line, square in self.steps.items()}
        return replace(self, cuts={**self.cuts, **given}, steps=steps, passes=())

    def _flat(self, subset: FlatOrRows) -> Flat:
        return self.flats.spanned_by(subset.rows if isinstance(subset, Flat) else subset)

    def by_key(self) -> dict[str, mpq]:
        """r² for each nonzero flat, under its rows numbered from 1."""
        return {flat.key: square for flat, square in self.cuts.items() if flat.rank}

    def __repr__(self) -> str:
        return f"<Radii of {len(self.flats)} flats; least r² = {brief(min(self.steps.values()))}>"

    def _repr_latex_(self) -> str:
        return rf"$$P \mapsto r_P^2 : {latex(self.cuts)}$$"


def _checked(flat: Flat, square: mpq) -> mpq:
    if not flat.rank and square:
        raise InputError("the zero flat has radius 0, which makes the unit ball a cut")
    if flat.rank and not 0 < square < 1:
        raise InputError(f"its square must lie strictly between 0 and 1, and is {brief(square)}")
    return square


@public
def radii(source: Source, budget: Budget | None = None) -> Radii:
    """Algorithm 4.1 on the rows of A. For §7, pass `system.homogenised()`.

    budget: the work allowed; a minute's by default
    """
    system = as_system(source)
    size, budget = Size.of(system), budget or Budget()
    size.afford(size.radii_seconds(), budget)
    return algorithm_4_1(Flats(system, budget))


def algorithm_4_1(flats: Flats) -> Radii:
    cuts = {**dict.fromkeys(flats, mpq(1)), flats.zero: mpq(0), flats.top: mpq(1, 4)}
    # As printed, step S2 has no branch for rank 1. That case stops after its one pass.
    ranks = range(flats.top.rank, 1, -1) or [1]
    passes = tuple(_lower(cuts, flats, rank) for rank in ranks)
    steps = {line: cuts[line] for line in flats.lines}
    if len(flats.top.rows) > 1:
        cuts[flats.top] = mpq(1, 4)
    return Radii(flats, cuts, steps, passes)


def _lower(cuts: dict[Flat, mpq], flats: Flats, rank: int) -> Pass:
    """Step S1 for k = rank."""
    causes = {}
    for base in watched(flats.of_rank(rank - 1), "choosing the radii"):
        for cover in base.covers:
            square = cuts[cover.join] * cover.sine_squared / 8
            for target in (base, cover.line):
                if square < cuts[target]:
                    cuts[target], causes[target] = square, (base, *cover)
    lowered = sorted(causes, key=lambda flat: (-flat.rank, flat.rows))
    return Pass(rank, tuple(Update(flat, cuts[flat], *causes[flat]) for flat in lowered))
