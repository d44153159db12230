"""What every check can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator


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
