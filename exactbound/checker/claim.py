"""What every rule provides, and the conclusions that several rules share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .arithmetic import Vector
from .errors import Rejected, require
from .fields import Fields, Ranges
from .instance import Instance
from .progress import Report
from .subsets import Search
from .words import exactly, norm_bound, rounded_down


class Enclosure(NamedTuple):
    """Where a claim puts the iterates, for another claim to build on."""

    norm_squared: Fraction
    ranges: Ranges | None = None
    updates: int | None = None  # it covers only the first so many


class Claim(ABC):
    """One claim about an instance, with its evidence. Each rule is a subclass."""

    method: str

    def __init__(self, fields: Fields, instance: Instance, claims: Sequence["Claim"]) -> None:
        """`claims` are those of the file so far."""
        self.instance = instance
        self._claims = claims
        self._place = len(claims)
        self._is_checked = False
        self._fault: str | None = None
        self.read(fields)

    @property
    def earlier(self) -> Sequence["Claim"]:
        """The claims on which this one may rest. As they come before it, there is no circle."""
        return self._claims[: self._place]

    @abstractmethod
    def read(self, fields: Fields) -> None:
        """Take each field, as its type. Any other field makes the file malformed."""

    @abstractmethod
    def statement(self) -> str:
        """What is claimed, in words, with long numbers rounded so that it says no more."""

    @abstractmethod
    def check(self, report: Report) -> None:
        """Raise `Rejected` unless the statement is proved."""

    def enclosure(self) -> Enclosure | None:
        """What the statement says of the iterates, if it is a bound. This checks nothing."""
        return None

    def searches(self, report: Report) -> list[Search]:
        """The searches over subsets that `check` makes, from which its time can be estimated."""
        return []

    def failure_probability(self) -> Fraction | None:
        """How likely a run is to break the statement, at most. None if no run does."""
        return None

    def in_words(self) -> str:
        probability = self.failure_probability()
        if probability is None:
            return self.statement()
        return f"except with probability at most {exactly(probability)}, {self.statement()}"

    def fault(self, report: Report) -> str | None:
        """Why the claim is rejected, or None if it holds. It is checked only once."""
        if not self._is_checked:
            try:
                self.check(report)
            except Rejected as rejection:
                self._fault = str(rejection)
            self._is_checked = True
        return self._fault


class NormBound(Claim):
    """The claim that every iterate of every run has |x|² ≤ `norm_squared`."""

    norm_squared: Fraction

    def statement(self) -> str:
        return norm_bound(self.norm_squared)

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared)


def require_at_least(claimed: Fraction, derived: Fraction) -> None:
    if claimed < derived:
        raise Rejected(f"the method gives {rounded_down(derived)} or more")


def require_within(ranges: Ranges, points: Sequence[Vector]) -> None:
    for point in points:
        require(len(ranges) == len(point.numerators), "there must be one range a coordinate")
        for (low, high), entry in zip(ranges, point.entries()):
            require(low <= entry <= high, "a range is short")
