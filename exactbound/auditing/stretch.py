"""The usual steps of a trace, checked many at a time in integers over one denominator.

A step is usual if it has the size η of the one before, on a row that is violated outright, both as
recorded and in the replay. The allowance here is at most that of `legality`, so a usual step is
legal there too. Nothing is refused here: the first other step is left to the `Judge`.
"""

from collections.abc import Sequence
from math import lcm
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.legality import Judge
from exactbound.exact.numbers import Vector
from exactbound.readers.numerals import Numerals

Integers = NDArray[Any]  # of Python's own, which never overflow

MAX_SCALE_BITS = 3_000  # too few to take the replay past its limit
CLEAR_LEAD = 1e-10


class Stretch(NamedTuple):
    """The iterates after each usual step, as recorded and as replayed, times `scale`."""

    scale: int
    recorded: Integers
    replayed: Integers

    def vector(self, integers: Integers) -> Vector:
        return tuple(mpq(entry, self.scale) for entry in integers)

    def longest(self, vectors: Integers) -> tuple[int, mpq]:
        """The place of the first longest vector, and its squared norm."""
        squares = (vectors * vectors).sum(axis=1)
        place = int(squares.argmax())
        return place, mpq(squares[place], self.scale**2)


def usual_stretch(
    judge: Judge, arithmetic: Arithmetic, cells: list[str], eta: mpq, replay: Vector | None
) -> Stretch | None:
    """The usual steps with which these iterates begin, if there are any."""
    rounded = arithmetic.precision and not arithmetic.printing
    values: Sequence[float | str] | None = arithmetic.floats(cells) if rounded else cells
    if not (read := values and Numerals().quick_row(values)):
        return None
    x = np.array(read[0], object).reshape(-1, len(judge.probe))
    if not (sides := [judge.sides[j] for j in _clearly_likeliest(judge, x[1:] - x[:-1])]):
        return None
    divisors = _integers([side.denominator for side in sides]) * int(eta.denominator)
    scale = 2 * read[1]  # printing errs by half a unit
    for divisor in {*divisors, *(int(entry.denominator) for entry in replay or ())}:
        if (scale := lcm(scale, divisor)).bit_length() > MAX_SCALE_BITS:
            return None
    x = x[: len(sides) + 1] * (scale // read[1])
    a = _integers([side.numerators for side in sides])
    moves = a * (int(eta.numerator) * scale // divisors)[:, None]
    # For an integer s, "s ≤ t" is s < ⌊t⌋ + 1, and "s < t" is s < ⌈t⌉.
    limits = _integers([side.strict for side in sides])
    for place, side in enumerate(sides):
        if side.b:
            whole, rest = divmod(side.b.numerator * side.denominator * scale, side.b.denominator)
            limits[place] = int(whole) + bool(side.strict or rest)
    usual = (abs(x[1:] - x[:-1] - moves) <= _allowance(arithmetic, cells, x, moves, scale)).all(1)
    usual &= (a * x[:-1]).sum(axis=1) < limits
    replayed = x
    if replay is not None:
        replayed = np.vstack([_integers([int(e * scale) for e in replay]), moves]).cumsum(axis=0)
        usual &= (a * replayed[:-1]).sum(axis=1) < limits
    count = _leading(usual)
    return Stretch(scale, x[1 : count + 1], replayed[1 : count + 1]) if count else None


def _integers(values: Sequence[object]) -> Integers:
    return np.array(values, object)


def _leading(marks: NDArray[np.bool_]) -> int:
    return len(marks) if marks.all() else int(marks.argmin())


def _clearly_likeliest(judge: Judge, moves: Integers) -> list[int]:
    """The side that the judge would try first for each move, until that is a close call."""
    try:
        floats = moves.astype(float)
    except OverflowError:
        return []
    known = np.concatenate([[-np.inf] * 2, judge.bearings, [np.inf] * 2])
    with np.errstate(all="ignore"):
        floats /= abs(floats).max(axis=1, keepdims=True)
        bearings = np.nan_to_num(floats @ judge.probe / np.linalg.norm(floats, axis=1))
    near = np.searchsorted(known, bearings)[:, None] + np.arange(-2, 2)
    gaps = abs(known[near] - bearings[:, None])
    first, second = np.sort(gaps)[:, :2].T
    count = _leading((first + CLEAR_LEAD < second) & np.isfinite(floats[:, 0]))
    return [judge.by_bearing[place] for place in (near[:, 0] + gaps.argmin(axis=1) - 2)[:count]]


def _allowance(
    arithmetic: Arithmetic, cells: list[str], x: Integers, moves: Integers, scale: int
) -> Any:
    """How far x′ − x may be from ηa, rounded down: u(|x| + |x′| + 4η|a|), and the printing."""
    allowed: Any = 0
    if precision := arithmetic.precision:
        sizes = abs(x)
        allowed = (sizes[:-1] + sizes[1:] + 4 * abs(moves) >> precision.bits) * (moves != 0)
    if printing := arithmetic.printing:
        if printing.digits is None:
            return allowed + 2 * int(printing.radius("0") * scale)
        radii = _integers([int(printing.radius(cell) * scale) for cell in cells[: x.size]])
        radii = radii.reshape(x.shape)
        return allowed + radii[:-1] + radii[1:]
    return allowed
