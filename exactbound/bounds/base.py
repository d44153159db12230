"""What a method is asked, and what it answers.

A method is a module with a function `bound(problem) -> Bound`. It raises `Inapplicable` where its
hypotheses fail, and `NotDecided`, with the cost, where the work is past the budget.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, Context, Decimal, localcontext
from typing import TYPE_CHECKING, Any, TypeVar

from gmpy2 import mpq

from exactbound.errors import ExactboundError, NotDecided
from exactbound.exact.rounding import PRECISION, root_decimal, shown, to_digits
from exactbound.exact.symbolic import square_root
from exactbound.steps import OrderName, StepModel
from exactbound.support.budget import Budget
from exactbound.support.typeset import Typeset, norm_bound, text
from exactbound.system import System
from exactbound.volumes.cluster import Cluster
from exactbound.volumes.lines import Lines

if TYPE_CHECKING:
    from sympy import Expr

T = TypeVar("T")

_UPWARD = Context(prec=30, rounding=ROUND_CEILING, Emax=MAX_EMAX, Emin=MIN_EMIN)


class Inapplicable(ExactboundError):
    """The method's hypotheses do not hold. The message says which."""


@dataclass(frozen=True)
class Problem:
    """Bound the runs of `model` on `system` in an order: for ever, or for `horizon` steps.

    The random order needs a horizon, and the probability with which its bound may fail.
    """

    system: System
    model: StepModel
    budget: Budget = field(default_factory=Budget)
    horizon: int | None = None
    cluster: Cluster = field(default_factory=Cluster)
    order: OrderName = "any"
    failure_probability: mpq | None = None
    _shared: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def hypotheses(self) -> str:
        return f"the run {self.model.describe()}"

    @property
    def hypotheses_in_order(self) -> str:
        words = f"the run {self.model.describe(self.order)}"
        if self.failure_probability is None:
            return words
        chance = shown(self.failure_probability)
        return f"{words}, for at most {self.horizon} steps, except with probability {chance}"

    def require_step_bound(self) -> None:
        if self.model.kind == "projection":
            raise Inapplicable("it needs a step bound, and projections have none")

    def shared(self, work: Callable[["Problem"], T]) -> T:
        """`work(self)`, done once however many methods need it."""
        return self.shared_as(work, lambda: work(self))

    def shared_as(self, key: object, work: Callable[[], T]) -> T:
        """The same, under any key. Work that is given up is not begun again."""
        if key not in self._shared:
            try:
                self._shared[key] = work()
            except (NotDecided, Inapplicable) as reason:
                self._shared[key] = reason
        if isinstance(self._shared[key], ExactboundError):
            raise self._shared[key]
        result: T = self._shared[key]
        return result

    def has(self, work: Callable[["Problem"], object]) -> bool:
        """Whether `work` is done already."""
        return work in self._shared and not isinstance(self._shared[work], ExactboundError)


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
    what the checker needs. `horizon` is the number of steps that it covers, if not all, and
    `failure_probability` is the chance that a random run breaks it, if any can.

    `float(bound)` and `f"{bound:.3g}"` give the bound on |x|, rounded up.

    >>> bound = Bound("ladder", "the run starts at 0", mpq(2))
    >>> f"{bound:.3g}", float(bound) >= 2**0.5, str(bound)
    ('1.42', True, '|x| ≤ 1.415, if the run starts at 0')
    """

    method: str
    hypotheses: str
    norm_squared: mpq | None = None
    log2_norm: int | None = None
    ranges: tuple[tuple[mpq, mpq], ...] | None = None
    evidence: Mapping[str, object] = field(default_factory=dict, repr=False)
    formula: str | None = None
    horizon: int | None = None
    failure_probability: mpq | None = None

    @property
    def shown(self) -> str:
        """The bound on |x| in a few digits, rounded up."""
        if self.norm_squared is None:
            return f"2^{self.log2_norm}"
        return root_decimal(self.norm_squared, "up")

    def __str__(self) -> str:
        return f"|x| ≤ {self.shown}, if {self.hypotheses}"

    def __format__(self, specification: str) -> str:
        if not specification:
            return str(self)
        with localcontext(_UPWARD):
            return format(self._decimal, specification)

    def __float__(self) -> float:
        nearest = float(self._decimal)
        return nearest if Decimal(nearest) >= self._decimal else math.nextafter(nearest, math.inf)

    @property
    def _decimal(self) -> Decimal:
        if self.norm_squared is not None:
            return Decimal(root_decimal(self.norm_squared, "up", _UPWARD.prec))
        # A power is not always rounded correctly, so take the next number up.
        return _UPWARD.next_plus(_UPWARD.power(2, self.log2_norm or 0))

    def _repr_latex_(self) -> str:
        source = self.method
        if self.failure_probability is not None:
            source += f", except with probability {shown(self.failure_probability)}"
        return f"$${norm_bound(self.norm_squared, self.log2_norm)} \\quad {text(f'({source})')}$$"

    @property
    def norm(self) -> "Expr":
        """The bound on |x| in SymPy."""
        from sympy import Pow

        if self.norm_squared is None:
            return Pow(2, self.log2_norm, evaluate=False)
        return square_root(self.norm_squared)
