"""The one account of work: what may be attempted, the deadline, progress, and Ctrl-C.

Work is counted in nominal seconds, which are estimates fitted to one ordinary core. They decide
what is attempted, so one input has one answer on any machine. The clock decides only under a
time limit that the user set.

Python notices Ctrl-C, and a listener redraws, only between calls into compiled code. So no such
call should be given more than `SLICE_SECONDS` of work.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from exactbound.errors import InputError, NotDecided

T = TypeVar("T")

DEFAULT_SECONDS = 60.0
SLICE_SECONDS = 0.2
# Importing Numba and loading a cached kernel. It is charged whether or not Numba is loaded
# already, since otherwise an answer would depend on what the process did before.
NUMBA_SECONDS = 0.4

Advance = Callable[[float], None]
Listener = Callable[[str, float | None], AbstractContextManager[Advance]]


def _ignore(_amount: float) -> None:
    pass


def _silence(_task: str, _total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(_ignore)


_listener: ContextVar[Listener] = ContextVar("listener", default=_silence)
_deadline: ContextVar[float] = ContextVar("deadline", default=math.inf)


@dataclass(frozen=True)
class Budget:
    """An allowance of work, in nominal seconds, and a deadline on the clock."""

    seconds: float = DEFAULT_SECONDS
    deadline: float = math.inf

    @classmethod
    def of(cls, time_limit: float | None) -> "Budget":
        """The budget for a user's time limit, which ends no later than one that is running."""
        if time_limit is None:
            return cls(deadline=_deadline.get())
        if not time_limit > 0:
            raise InputError(f"the time limit must be a positive number, not {time_limit}")
        return cls(float(time_limit), min(monotonic() + float(time_limit), _deadline.get()))

    @property
    def timed(self) -> bool:
        return self.deadline < math.inf

    def share(self, fraction: float) -> "Budget":
        """That fraction of the allowance, and of the time left on the clock."""
        now = monotonic()
        return Budget(self.seconds * fraction, now + (self.deadline - now) * fraction)

    def at_most(self, seconds: float) -> "Budget":
        return Budget(min(self.seconds, seconds), self.deadline)

    def time_left(self) -> float:
        """Seconds on the clock, for a library that takes a time limit of its own."""
        return max(0.0, self.deadline - monotonic())

    def expired(self) -> bool:
        return monotonic() > self.deadline

    def check(self) -> None:
        if self.expired():
            raise NotDecided("the time limit ran out")


@dataclass
class Work:
    """The nominal seconds spent so far against a budget.

    >>> work = Work(Budget(seconds=1))
    >>> work.pays(0.75), work.pays(0.75), work.left
    (True, False, 0.25)
    """

    budget: Budget
    advance: Advance = _ignore
    spent: float = 0.0

    @property
    def left(self) -> float:
        return self.budget.seconds - self.spent

    def affords(self, seconds: float) -> bool:
        return seconds <= self.left and not self.budget.expired()

    def exhausted(self) -> bool:
        return self.left <= 0 or self.budget.expired()

    def charge(self, seconds: float) -> None:
        """Record work, whether or not it was within the budget."""
        self.spent += seconds
        self.advance(seconds)

    def pays(self, seconds: float) -> bool:
        """Pay for work that is about to be done, if it can be afforded."""
        affordable = self.affords(seconds)
        if affordable:
            self.charge(seconds)
        return affordable

    def require(self, seconds: float) -> None:
        """Raise `NotDecided` unless so much work can be afforded."""
        self.budget.check()
        if seconds > self.left:
            raise NotDecided("the work is past the budget; a time limit sets a larger one")

    def spend(self, seconds: float) -> None:
        """Pay for work that is about to be done, or raise `NotDecided`."""
        self.require(seconds)
        self.charge(seconds)

    def share(self, fraction: float) -> "Work":
        """An account for one attempt, with a fraction of what is left. This one pays for it."""
        return Work(Budget(self.left, self.budget.deadline).share(fraction), self.charge)


def repays_numba(saved_seconds: float) -> bool:
    """Whether compiled code that saves so much work is worth loading."""
    return saved_seconds > NUMBA_SECONDS


@contextmanager
def limited(time_limit: float | None) -> Iterator[Budget]:
    """Start the clock of a time limit, for all the code inside, even if it is handed no budget."""
    budget = Budget.of(time_limit)
    token = _deadline.set(budget.deadline)
    try:
        yield budget
    finally:
        _deadline.reset(token)


def progress(task: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce long work: `with progress("searching", 10) as advance: advance(1)`."""
    return _listener.get()(task, total)


@contextmanager
def working(task: str, budget: Budget) -> Iterator[Work]:
    """Counted work, whose progress is the part of the budget that is spent."""
    with progress(task, budget.seconds) as advance:
        yield Work(budget, advance)


@contextmanager
def required(task: str, total: float | None = None) -> Iterator[Advance]:
    """Progress for work that no answer can do without, such as reading, and so is not counted.

    Advancing raises `NotDecided` once the running time limit has passed. Work that is over within
    a slice is never stopped, so that the best answer so far can still be put together.
    """
    deadline = max(_deadline.get(), monotonic() + SLICE_SECONDS)
    with progress(task, total) as show:

        def advance(amount: float) -> None:
            if monotonic() > deadline:
                raise NotDecided(f"the time limit ran out while {task}")
            show(amount)

        yield advance


def watched(items: Iterable[T], task: str, total: int | None = None) -> Iterator[T]:
    """The items of a loop that is `required` work."""
    if total is None and isinstance(items, Sized):
        total = len(items)
    with required(task, total) as advance:
        for item in items:
            advance(1)
            yield item


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send the progress of all work inside to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
