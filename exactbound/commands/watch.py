"""Follows the checker at work: shows its progress, and stops it at the limits."""

from contextlib import ExitStack
from functools import cached_property
from math import inf
from time import monotonic, thread_time

from exactbound.checker.claim import Claim
from exactbound.checker.words import rounded_up
from exactbound.commands.checking_time import (
    Estimate,
    duration,
    estimate_searches,
)
from exactbound.errors import NotDecided
from exactbound.support.budget import Advance, Budget, progress

# Without a time limit, a check is given up past these counts, which would fill the memory,
LARGEST_COUNTS = {"parts of a basis": 2**22, "sets": 10**7, "states": 3 * 10**7}
# or if its search would take days. That search is begun, as a false claim often fails at once.
MOST_MINORS = 10**12
REPORTS_BEFORE_GIVING_UP = 50

SECONDS_BEFORE_SHOWING = 0.3


class Watch(ExitStack):
    """Hears the reports of one check."""

    def __init__(self, claim: Claim, budget: Budget) -> None:
        super().__init__()
        self.claim = claim
        self.budget = budget
        self.show_from = monotonic() + SECONDS_BEFORE_SHOWING
        self.begun = thread_time()
        self.search_reports = 0
        self.advance: Advance | None = None
        self.largest_total = 0  # of all that a check counts, the largest is shown
        self.cost_shown = ""
        self.share_shown = 0.0

    def __call__(self, what: str, done: int, total: int) -> None:
        self.budget.check()
        self.search_reports += what == "subsets"
        if not self.budget.timed and (cost := self._hopeless_cost(what, total)):
            raise NotDecided(f"it would take {cost}; a time limit lets it go on")
        if monotonic() > self.show_from:
            self._show(what, done, total)

    @cached_property
    def _estimate(self) -> Estimate:
        return estimate_searches(self.claim, lambda *_: self.budget.check())

    def _hopeless_cost(self, what: str, total: int) -> str | None:
        if total > LARGEST_COUNTS.get(what, inf):
            return _size(what, total)
        is_due = what == "subsets" and self.search_reports > REPORTS_BEFORE_GIVING_UP
        if is_due and self._estimate.minors > MOST_MINORS:
            return duration(self._estimate.seconds)
        return None

    def _show(self, what: str, done: int, total: int) -> None:
        if self.search_reports:
            # Pruning makes the subsets passed a poor measure, so a search is shown by its time.
            seconds = self._estimate.seconds
            share = min(0.99, (thread_time() - self.begun) / max(seconds, 1))
            self._move_bar(duration(seconds), share)
        elif total >= self.largest_total:
            self.largest_total = total
            self._move_bar(_size(what, total), done / max(total, 1))
        else:
            self._move_bar(self.cost_shown, self.share_shown)

    def _move_bar(self, cost: str, share: float) -> None:
        if self.advance is None or cost != self.cost_shown:
            self.close()
            self.advance = self.enter_context(progress(f"checking {self.claim.method}: {cost}", 1))
            self.cost_shown, self.share_shown = cost, 0.0
        self.advance(share - self.share_shown)
        self.share_shown = share


def _size(what: str, total: int) -> str:
    return f"up to {total:,} {what}" if total < 10**15 else f"up to {rounded_up(total)} {what}"
