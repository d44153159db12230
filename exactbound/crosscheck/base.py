"""What every check can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from gmpy2 import mpq

from exactbound.exact.rounding import brief, decimal


class Check(ABC):
    """True if the library agrees with exact arithmetic. It prints as an account of what it did."""

    @property
    @abstractmethod
    def agrees(self) -> bool: ...

    @abstractmethod
    def lines(self) -> Iterator[str]: ...

    def require(self) -> None:
        """Fail a test, with the whole account, unless the library agrees."""
        if not self.agrees:
            raise AssertionError(str(self))

    def __bool__(self) -> bool:
        return self.agrees

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def shown(value: mpq) -> str:
    """A short decimal if that is exact, else a short fraction, else an enclosure."""
    text = decimal(value, "down", 12)
    return text if text == decimal(value, "up", 12) else brief(value, 16)
