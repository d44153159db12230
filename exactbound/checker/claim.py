"""What every rule provides, and the conclusions that several rules share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction

from .arithmetic import Vector
from .errors import Rejected, require
from .fields import Fields, Ranges
from .instance import Instance
from .progress import Report
from .subsets import Search
from .words import exactly, rounded_down


class Claim(ABC):
    """One claim about an instance, with its evidence. Each rule is a subclass."""

    method: str

    def __init__(self, fields: Fields, instance: Instance) -> None:
        self.instance = instance
        self.read(fields)

    @abstractmethod
    def read(self, fields: Fields) -> None:
        """Take each field, as its type. Any other field makes the file malformed."""

    @abstractmethod
    def statement(self) -> str:
        """What is claimed, in words, with long numbers rounded so that it says no more."""

    @abstractmethod
    def check(self, report: Report) -> None:
        """Raise `Rejected` unless the statement is proved."""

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
        """Why the claim is rejected, or None if it holds."""
        try:
            self.check(report)
        except Rejected as rejection:
            return str(rejection)
        return None


def require_at_least(claimed: Fraction, derived: Fraction) -> None:
    if claimed < derived:
        raise Rejected(f"the method gives {rounded_down(derived)} or more")


def require_within(ranges: Ranges, points: Sequence[Vector]) -> None:
    for point in points:
        require(len(ranges) == len(point.numerators), "there must be one range a coordinate")
        for (low, high), entry in zip(ranges, point.entries()):
            require(low <= entry <= high, "a range is short")
