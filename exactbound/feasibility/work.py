"""Counting work against a budget."""

from dataclasses import dataclass

from exactbound.budget import Advance, Budget
from exactbound.errors import NotDecided


@dataclass
class Work:
    """The nominal seconds spent so far. Work is paid for before it is done."""

    budget: Budget
    advance: Advance = lambda _amount: None
    spent: float = 0.0

    def spend(self, seconds: float) -> None:
        self.spent += seconds
        if self.spent > self.budget.seconds:
            raise NotDecided("the work is past the budget; a time limit sets a larger one")
        self.budget.check()
        self.advance(seconds)
