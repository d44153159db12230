"""The bound for each order of the rows, beside a real run in that order and the registers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.bounds.base import Problem
from exactbound.bounds.guarantees import Guarantee, survey
from exactbound.bounds.table import Attempts
from exactbound.bounds.widths import Registers, Widths
from exactbound.errors import NotDecided
from exactbound.exact.rounding import to_digits, to_integer
from exactbound.runs.orders import Order
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import follow
from exactbound.steps import OrderName

# The order of each run, and the bound that covers it. A fixed cycle can get far past a shuffle.
RUN_ORDERS: dict[Order, OrderName] = {
    "cyclic": "epochs",
    "shuffled": "epochs",
    "most-violated": "most-violated",
    "random": "random",
}
# A run may look at every entry for each update, and is given about so many looks in all.
RUN_ENTRIES = 5 * 10**8
FEWEST_UPDATES, MOST_UPDATES = 200, 10**6
PROJECTION_DIGITS = 2_000
RUN_SHARE = 0.2


class RealRun(NamedTuple):
    """The largest |x|² in so many exact updates."""

    norm_squared: mpq
    updates: int


class OrderLine(NamedTuple):
    guarantee: Guarantee
    run: RealRun | None
    widths: Widths | None

    @property
    def label(self) -> str:
        order = self.guarantee.order
        return "any order" if order == "any" else order

    @property
    def horizon(self) -> int | None:
        """The updates that the line is about, if not all."""
        guarantee = self.guarantee
        return guarantee.horizon if guarantee.order == "any" else guarantee.bound.horizon


class RegisterGroup(NamedTuple):
    """Columns whose weights have one unit, and the same bits under each line."""

    columns: list[int]
    unit: mpq
    bits: tuple[int, ...]


def compare_orders(problem: Problem, any_order: Attempts, long_runs: bool) -> list[OrderLine]:
    guarantees, _ = survey(problem, any_order)
    runs: dict[OrderName, list[RealRun]] = defaultdict(list)
    for order, run in _real_runs(problem, long_runs):
        runs[order].append(run)
        runs["any"].append(run)
    registers, known = Registers.of(problem), any_order.bounds.values()
    return [
        OrderLine(
            guarantee,
            max(runs[guarantee.order], default=None),
            registers.widths([*known, guarantee.bound]) if registers else None,
        )
        for guarantee in guarantees
    ]


def _real_runs(problem: Problem, long: bool) -> Iterator[tuple[OrderName, RealRun]]:
    system, model = problem.system, problem.model
    updates = FEWEST_UPDATES
    if long and model.kind != "projection":
        affordable = to_digits(mpq(RUN_ENTRIES, system.matrix.nonzeros), "down", 1)
        updates = max(updates, min(MOST_UPDATES, to_integer(affordable, "down")))
    for order, name in RUN_ORDERS.items():
        with suppress(NotDecided):
            problem.budget.check()
            rule, budget = Rule.of(system, model, order=order), problem.budget.share(RUN_SHARE)
            outcome = follow(rule, updates, budget, counting=False, max_digits=PROJECTION_DIGITS)
            yield name, RealRun(outcome.records.norm_squared, outcome.last.time)


def register_groups(lines: Sequence[OrderLine]) -> list[RegisterGroup]:
    """For those lines that have widths."""
    widths = [line.widths for line in lines if line.widths]
    groups = defaultdict(list)
    for column, unit in enumerate(widths[0].units if widths else ()):
        groups[unit, tuple(each.bits[column] for each in widths)].append(column)
    return [RegisterGroup(columns, unit, bits) for (unit, bits), columns in groups.items()]
