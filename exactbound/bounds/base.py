"""What a method is asked, and what it answers.

A method is a module with a function `bound(problem) -> Bound`. It raises `Inapplicable` where its
hypotheses fail, and `NotDecided`, with the cost, where the work is past the budget.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from gmpy2 import mpq

from exactbound.errors import ExactboundError
from exactbound.exact.rounding import PRECISION, to_digits
from exactbound.exact.symbolic import square_root
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.typeset import Typeset, norm_bound, text
from exactbound.system import System
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.lines import Lines

if TYPE_CHECKING:
    from sympy import Expr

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
    cluster: Cluster = field(default_factory=Cluster)
    _shared: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def hypotheses(self) -> str:
        return f"the run {self.model.describe()}"

    def require_step_bound(self) -> None:
        if self.model.kind == "projection":
            raise Inapplicable("it needs a step bound, and projections have none")

    def shared(self, work: Callable[["Problem"], T]) -> T:
        """`work(self)`, done once however many methods need it."""
        if work not in self._shared:
            self._shared[work] = work(self)
        result: T = self._shared[work]
        return result

    def has(self, work: Callable[["Problem"], object]) -> bool:
        """Whether `work` is done already."""
        return work in self._shared


def primitive_lines(problem: Problem) -> Lines:
    return Lines.of(problem.system)


def lines_of(problem: Problem) -> Lines:
    """The lines that searches run on, and that overshoots are listed by."""
    return problem.shared(primitive_lines).sharpened()


def outward(value: mpq) -> mpq:
    """Keep a short fraction, and round a long one up to 16 digits.

    The margin lets a checker that rounds its roots elsewhere still come out below.
    """
    if value.numerator.bit_length() + value.denominator.bit_length() < PRECISION - 8:
        return value
    return to_digits(value * (1 + mpq(1, 2**64)), "up", 16)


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
    formula: str | None = None

    def _repr_latex_(self) -> str:
        return (
            f"$${norm_bound(self.norm_squared, self.log2_norm)} \\quad {text(f'({self.method})')}$$"
        )

    @property
    def norm(self) -> "Expr":
        """The bound on |x| in SymPy."""
        from sympy import Pow

        if self.norm_squared is None:
            return Pow(2, self.log2_norm, evaluate=False)
        return square_root(self.norm_squared)
