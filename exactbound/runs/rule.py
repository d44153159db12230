"""The rule that singles out one run among those that a step model allows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import Number, Vector, rational, whole_number
from exactbound.exact.rounding import brief
from exactbound.runs.orders import ORDERS, SEEDED, SEEDS, Order
from exactbound.runs.visits import Visits, read_visits
from exactbound.steps import OrderName, StepModel
from exactbound.support import arrays
from exactbound.system import System

# Given x, an oracle names a violated row, or a row and a step size, or None to stop.
Oracle = Callable[[Vector], int | tuple[int, Number] | None]
Sizes = str | arrays.Numbers | Callable[[int], Number | None] | Iterator[Number]

SHRINKING: dict[str, Callable[[int], mpq]] = {
    "harmonic": lambda step: mpq(1, step),
    "halving": lambda step: mpq(1, 2) ** (step - 1),
}


@dataclass(frozen=True)
class Schedule:
    """`size(t)` is η for step t = 1, 2, …, or None at the end. Some repeat with a `period`."""

    size: Callable[[int], Any]
    period: int | None = None
    name: str = "the given schedule"

    @classmethod
    def of(cls, given: Any, bound: mpq) -> "Schedule":
        if isinstance(given, str) and given in SHRINKING:
            return cls(lambda step: bound * SHRINKING[given](step), None, f"the schedule {given}")
        if callable(given):
            return cls(given)
        if isinstance(given, Iterator):
            return cls(lambda _step: next(given, None))
        with at(f"a schedule is {', '.join(SHRINKING)} or a list of sizes"):
            words = given.replace(",", " ").split() if isinstance(given, str) else given
            sizes = arrays.vector(words, "the list")
        if not sizes:
            raise InputError("the schedule has no sizes")
        for size in sizes:
            checked_size(size, bound)
        period = _least_period(sizes)
        name = f"the schedule {given}" if isinstance(given, str) else cls.name
        return cls(lambda step: sizes[(step - 1) % period], period, name)


def _least_period(sizes: Vector) -> int:
    divisors = (d for d in range(1, len(sizes) + 1) if len(sizes) % d == 0)
    return next(d for d in divisors if sizes[d:] == sizes[:-d])


def checked_size(value: Any, bound: mpq) -> mpq:
    size = rational(value)
    if not 0 <= size <= bound:
        raise InputError(
            f"the step size {brief(size)} is not between 0 and the step bound, {brief(bound)}"
        )
    return size


def _unit_rows(system: System, oracle: Oracle | None) -> int:
    origin = system.origin
    return len(origin.classes) - 1 if origin.multiclass and oracle is None else 1


@dataclass(frozen=True)
class Rule:
    """An order, or an oracle, picks a violated side; the step is full size, or as scheduled.

    The rows fall into consecutive batches of `batch`. An update averages the steps of the batch
    that holds the side picked, where a satisfied row counts as a step of 0.

    In Kesler's multiclass system, the unit of a visit or a batch is a point instead of a row. A
    visit steps on the violated row of the top-scoring rival class, the first among equals.
    """

    system: System
    model: StepModel
    order: Order | Literal["listed"] = "cyclic"
    seed: int = 0
    batch: int = 1
    schedule: Schedule | None = None
    oracle: Oracle | None = None
    visits: Sequence[int] | None = None  # the rows of the "listed" order, from 0

    @classmethod
    def of(
        cls,
        system: System,
        model: StepModel,
        *,
        order: Order | None = None,
        visits: Visits | None = None,
        seed: Number | None = None,
        batch: Number | None = None,
        schedule: Sizes | None = None,
        oracle: Oracle | None = None,
    ) -> "Rule":
        """Check the user's options."""
        if order is not None and order not in ORDERS:
            raise InputError(f"the order must be one of {', '.join(ORDERS)}, not {quoted(order)}")
        if seed is not None and order not in SEEDED:
            raise InputError("a seed applies only to the random order and the shuffled one")
        if visits is not None and (order is not None or oracle is not None):
            raise InputError("the visits are the order, so they take no other order and no oracle")
        if oracle is not None and not callable(oracle):
            raise InputError(f"the oracle must be a function of x, not {quoted(oracle)}")
        if oracle is not None and (order is not None or batch is not None):
            raise InputError("an oracle picks its own rows, so it takes no order and no batch")
        if schedule is not None and model.kind != "bounded":
            raise InputError(f"a schedule applies to bounded steps, not to {model.kind} ones")
        with at("the seed"):
            if (number := whole_number(0 if seed is None else seed, "it")) >= SEEDS:
                raise InputError("it must be below 2³²")
        units = len(system) // _unit_rows(system, oracle)
        with at("the batch"):
            size = units if batch == "all" else 1 if batch is None else batch
            size = min(units, whole_number(size, "its size", 1))
        sizes = None if schedule is None else Schedule.of(schedule, model.step_bound)
        if visits is not None:
            listed = read_visits(visits, units)
            return cls(system, model, "listed", number, size, sizes, visits=listed)
        return cls(system, model, order or "cyclic", number, size, sizes, oracle)

    @cached_property
    def unit_rows(self) -> int:
        """How many rows one visit looks at."""
        return _unit_rows(self.system, self.oracle)

    @property
    def units(self) -> int:
        """How many visits make a pass."""
        return len(self.system) // self.unit_rows

    @property
    def constant(self) -> bool:
        """Whether each update adds U·a for one row a, picked by the order."""
        plain = self.batch == 1 and self.schedule is None and self.oracle is None
        return plain and self.model.kind != "projection"

    @property
    def can_be_enclosed(self) -> bool:
        """Whether the run makes projections at visits that do not depend on x."""
        fixed = self.order in ("cyclic", "shuffled", "listed")
        fixed |= self.order == "random" and self.batch == 1
        return fixed and self.model.kind == "projection" and self.unit_rows == 1 and not self.oracle

    @property
    def fair_order(self) -> OrderName | None:
        """The order, among those that have bounds of their own, that this run surely follows.

        A seeded generator is not the ideal "random" order, so it has none.
        """
        if self.batch > 1 or self.schedule or self.oracle or self.unit_rows > 1:
            return None
        if self.order == "most-violated":
            return "most-violated"
        if self.visits is not None:
            starts = range(0, len(self.visits), self.units)
            passes = (self.visits[start : start + self.units] for start in starts)
            return "epochs" if all(len(set(rows)) == len(rows) for rows in passes) else None
        return "epochs" if self.order in ("cyclic", "shuffled") else None

    @property
    def phases(self) -> int | None:
        """After how many steps the rule repeats itself; None if it need never do so."""
        if self.order in (*SEEDED, "listed") or self.oracle is not None:
            return None
        return 1 if self.schedule is None else self.schedule.period

    @property
    def covering_model(self) -> StepModel:
        """A model whose bounds cover this run. An average of full steps is not a full step."""
        if self.model.kind == "constant" and self.batch > 1:
            return replace(self.model, kind="bounded")
        return self.model
