"""How a long check tells of its progress. No verdict depends on this file."""

from collections.abc import Callable, Collection, Iterator
from itertools import count
from typing import TypeVar

T = TypeVar("T")

# Hears what is being counted, how many are done, and how many there are at most.
# It may raise, to stop the check.
Report = Callable[[str, int, int], None]
# Repeats the last report, so that the check can be stopped between two counts.
Heartbeat = Callable[[], None]


def silent(_what: str, _done: int, _total: int) -> None:
    pass


def reported(report: Report, what: str, items: Collection[T]) -> Iterator[T]:
    """The items, each reported as it is begun."""
    for done, item in enumerate(items):
        report(what, done, len(items))
        yield item


def counter(report: Report, what: str, total: int) -> Heartbeat:
    """A function that reports one more of these as begun. It starts again after `total`."""
    calls = count()
    return lambda: report(what, next(calls) % total, total)
