"""How results behave in Python: they print in words, and a failed one is never true."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from exactbound.errors import NotDecided, printable


class Account(ABC):
    """Prints as an account of what was found."""

    @abstractmethod
    def lines(self) -> Iterator[str]: ...

    def __repr__(self) -> str:
        return "\n".join(map(printable, self.lines()))


class Answer(Account):
    """True for yes and false for no. To test an undecided answer raises NotDecided."""

    @property
    @abstractmethod
    def answer(self) -> bool | None:
        """Yes, no, or None where that was not decided."""

    def __bool__(self) -> bool:
        if self.answer is None:
            raise NotDecided(str(self))
        return self.answer

    def require(self) -> None:
        """Raise, with the whole account, unless the answer is yes.

        No raises AssertionError, which fails a test, and not decided raises NotDecided.
        """
        if not self:
            raise AssertionError(str(self))
