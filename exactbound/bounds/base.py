"""What a method is asked, and what it answers.

A method is a module with a function `bound(problem) -> Bound`. It raises `Inapplicable` where its
hypotheses fail, and `NotDecided`, with the cost, where the work is past the budget.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from gmpy2 import mpq

from exactbound.budget import Budget
from exactbound.errors import ExactboundError
from exactbound.steps import StepModel
from exactbound.system import System
from exactbound.typeset import Typeset

T = TypeVar("T")


class Inapplicable(ExactboundError):
    """The method's hypotheses do not hold. The message says which."""


@dataclass(frozen=True)
class Problem:
    """Bound the runs of `model` on `system`: for ever, or for `horizon` steps."""

    system: System
    model: StepModel
    budget: Budget = field(default_factory=Budget)
    horizon: int | None = None
    _shared: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    def shared(self, work: Callable[["Problem"], T]) -> T:
        """`work(self)`, done once however many methods need it."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: T = self._shared[work]
        return result


@dataclass(frozen=True)
class Bound(Typeset):
    """Under `hypotheses`, every iterate has |x|² ≤ `norm_squared`.

    A bound too long to write has |x| ≤ 2^`log2_norm` instead. `ranges`, where a method knows
    more than the norm tells, holds each coordinate's least and greatest value. `evidence` is
    what the checker needs.
    """

    method: str
    hypotheses: str
    norm_squared: mpq | None = None
    log2_norm: int | None = None
    ranges: tuple[tuple[mpq, mpq], ...] | None = None
    evidence: Mapping[str, object] = field(default_factory=dict, repr=False)
