"""Where a run stands, and the records that it has set on the way."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import mul
from typing import NamedTuple

from gmpy2 import gcd, mpq, mpz

from exactbound.exact.numbers import Vector

# The numerators of x, then their least common denominator.
ScaledPoint = tuple[mpz, ...]


def lowest_terms(integers: Iterable[mpz | int]) -> ScaledPoint:
    point = tuple(map(mpz, integers))
    common = point[-1] if point[-1] == 1 else gcd(*point)
    return point if common == 1 else tuple(entry // common for entry in point)


class State(NamedTuple):
    """The iterate after `time` updates.

    `place` is the side at which the cyclic order resumes, or the number of draws or visits made.
    """

    time: int
    point: ScaledPoint
    place: int = 0

    @property
    def x(self) -> Vector:
        denominator = self.point[-1]
        return tuple([mpq(entry, denominator) for entry in self.point[:-1]])


@dataclass
class Records:
    """The first iterate of largest norm, and the first that violates the fewest sides."""

    peak: State
    best: State
    fewest: int
    _square: tuple[mpz, mpz] = (mpz(-1), mpz(1))

    def __post_init__(self) -> None:
        self.note_norm(self.peak)

    @property
    def norm_squared(self) -> mpq:
        return mpq(*self._square)

    def note_norm(self, state: State) -> None:
        numerators, bottom = state.point[:-1], state.point[-1] ** 2
        top = mpz(sum(map(mul, numerators, numerators)))
        if top * self._square[1] > self._square[0] * bottom:
            self.peak, self._square = state, (top, bottom)

    def note_violated(self, state: State, violated: int) -> None:
        if violated < self.fewest:
            self.best, self.fewest = state, violated
