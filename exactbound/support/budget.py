"""How much work a command may do, and how it tells a listener of its progress."""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic

from exactbound.errors import InputError, NotDecided

DEFAULT_SECONDS = 60.0


@dataclass(frozen=True)
class Budget:
    """An allowance of work, in nominal seconds, and a deadline on the clock.

    Code chooses what to attempt by comparing estimated or counted work with `seconds`, so the
    same input gives the same answer on any machine. Only a time limit that the user sets puts
    a deadline on the clock as well.
    """

    seconds: float = DEFAULT_SECONDS
    deadline: float = math.inf

    @classmethod
    def of(cls, time_limit: float | None) -> "Budget":
        if time_limit is None:
            return cls()
        if not time_limit > 0:
            raise InputError(f"the time limit must be a positive number, not {time_limit}")
        return cls(float(time_limit), monotonic() + float(time_limit))

    def share(self, fraction: float) -> "Budget":
        """That fraction of the allowance, and of the time left on the clock."""
        now = monotonic()
        return Budget(self.seconds * fraction, now + (self.deadline - now) * fraction)

    def expired(self) -> bool:
        return monotonic() > self.deadline

    def check(self) -> None:
        if self.expired():
            raise NotDecided("the time limit ran out")


Advance = Callable[[float], None]
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]


@dataclass
class Work:
    """The nominal seconds spent so far against a budget. Work is paid for before it is done."""

    budget: Budget
    advance: Advance = lambda _amount: None
    spent: float = 0.0

    def affords(self, seconds: float) -> bool:
        return self.spent + seconds <= self.budget.seconds and not self.budget.expired()

    def spend(self, seconds: float) -> None:
        self.spent += seconds
        if self.spent > self.budget.seconds:
            raise NotDecided("the work is past the budget; a time limit sets a larger one")
        self.budget.check()
        self.advance(seconds)


def _silence(_task: str, _total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(lambda _amount: None)


_listener: ContextVar[Listener] = ContextVar("listener", default=_silence)


def progress(task: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce long work: `with progress("searching", 10) as advance: advance(1)`."""
    return _listener.get()(task, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
