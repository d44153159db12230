"""What a program is said to do: its steps, its order of visits, and when it logs an iterate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, get_args

from gmpy2 import mpq

from exactbound.auditing.rows import ScreenedRows
from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import Vector
from exactbound.runs.orders import Order, shuffled
from exactbound.runs.rule import Rule
from exactbound.steps import StepModel

Logged = Literal["update", "visit", "epoch"]


class RowUpdate(NamedTuple):
    """The average of `batch` steps: one on each of these sides, and the rest of 0.

    Each has the size `eta`, or is a projection if that is None.
    """

    sides: tuple[int, ...]
    batch: int = 1
    eta: mpq | None = None


@dataclass(frozen=True)
class Deviation:
    """How a faulty program departs from the method. An audit proper has none.

    `moved` gives the next iterate from x and the right move; `score` spoils a·x.
    """

    moved: Callable[[Vector, Vector], Vector] | None = None
    score: Callable[[mpq], mpq] | None = None
    on_every_row: bool = False


@dataclass(frozen=True, eq=False)
class Program:
    """A *visit* looks at a batch of items, and updates if any is violated. Visits count from 0.

    With a `free_start`, a run may begin wherever the trace does.
    """

    rows: ScreenedRows
    model: StepModel
    order: Order | Literal["any", "listed"] = "any"
    logged: Logged = "update"
    batch: int = 1
    listed: Sequence[int] = field(default=(), repr=False)
    seed: int = 0
    free_start: bool = False
    deviation: Deviation | None = None

    @classmethod
    def of(cls, rule: Rule, ordered: bool, logged: Logged) -> "Program":
        """A random order is any order, since it can take any violated row."""
        if logged not in get_args(Logged):
            raise InputError(f"a line follows an update, a visit or an epoch, not {quoted(logged)}")
        rows = ScreenedRows(rule.system)
        program = cls(
            rows, rule.model, rule.order, logged, rule.batch, rule.visits or (), rule.seed
        )
        if not ordered or rule.order == "random":
            whole = rule.batch > 1 and program.visits_per_epoch == 1
            program = replace(program, order="cyclic" if whole else "any")
        if logged == "epoch" and not program.scans:
            raise InputError("to follow whole epochs, give --order cyclic or --visits")
        if rule.model.kind == "bounded" and not program.single_steps:
            raise InputError(
                "steps of any size can be audited only one a line; "
                "for epochs and batches give --step constant or projection"
            )
        return program

    def check_length(self, steps: int) -> None:
        needed = steps * (self.visits_per_line or 0)
        if self.order == "listed" and needed > self.visits_listed:
            raise InputError(
                f"the trace has {steps:,} lines after x₀, which take {needed * self.batch:,} "
                f"visits, but only {len(self.listed):,} are listed"
            )

    @property
    def scans(self) -> bool:
        """Whether the visits are fixed in advance."""
        return self.order in ("cyclic", "shuffled", "listed")

    @property
    def single_steps(self) -> bool:
        """Whether at most one step on one side parts two lines."""
        return self.batch == 1 and self.logged != "epoch"

    @cached_property
    def visits_per_epoch(self) -> int:
        return -(-len(self.rows.items) // self.batch)

    @property
    def visits_per_line(self) -> int | None:
        return {"update": None, "visit": 1, "epoch": self.visits_per_epoch}[self.logged]

    @property
    def visits_listed(self) -> int:
        return -(-len(self.listed) // self.batch)

    def epoch(self, number: int) -> Sequence[int]:
        """The items of a pass, in order; of a list, so many of its members."""
        count = len(self.rows.items)
        if self.order == "listed":
            return self.listed[number * count : (number + 1) * count]
        return _shuffled(self.seed, number, count) if self.order == "shuffled" else range(count)

    def visit(self, number: int) -> Sequence[int]:
        """The items of a visit; none past the end of a list."""
        if self.order == "listed":
            return self.listed[number * self.batch : (number + 1) * self.batch]
        epoch, place = divmod(number, self.visits_per_epoch)
        return self.epoch(epoch)[place * self.batch : (place + 1) * self.batch]

    def visit_to(self, side: int) -> int:
        """The visit of a plain cycle that holds a side."""
        return self.rows.item_of(side) // self.batch

    def with_size(self, size: mpq) -> "Program":
        """The same with steps of one size or, for projections, another relaxation."""
        if self.model.kind == "projection":
            return replace(self, model=replace(self.model, relaxation=size))
        return replace(self, model=replace(self.model, kind="constant", step_bound=size))


_shuffled = lru_cache(maxsize=4)(shuffled)
