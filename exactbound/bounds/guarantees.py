"""The best bound for each order of the rows, and the registers that it calls for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from gmpy2 import mpq

from exactbound.bounds import fejer
from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.table import Attempts, attempt, best_of, usual_methods
from exactbound.bounds.widths import MAX_HORIZON, Registers
from exactbound.steps import OrderName, StepModel
from exactbound.support.budget import NUMBA_SECONDS, Budget
from exactbound.system import System

FAIR_ORDERS: tuple[OrderName, ...] = ("epochs", "most-violated", "random")
FAILURE_PROBABILITY = mpq(1, 10**18)
USUAL_HORIZON = 10**9
ORDER_SHARE = 0.25
# Up to so many entries, the bounds for any order cost next to nothing and can be the least.
SMALL_ENTRIES = 200


@dataclass(frozen=True)
class Guarantee:
    """The least bound that covers an order, for `horizon` updates or for ever.

    With constant steps, the widest weight and the score then fit these signed bits.
    """

    order: OrderName
    horizon: int | None
    bound: Bound
    weight_bits: int | None = None
    score_bits: int | None = None

    @classmethod
    def of(cls, problem: Problem, bounds: Iterable[Bound]) -> "Guarantee | None":
        bounds, registers = list(bounds), Registers.of(problem)
        if (best := best_of(bounds)) is None:
            return None
        horizon = problem.horizon if problem.order == "any" else best.horizon
        # Another bound may have narrower ranges, but for fewer updates than this line promises.
        lasting = [each for each in bounds if each.horizon in (None, horizon)]
        if registers and (widths := registers.widths(lasting)):
            return cls(problem.order, horizon, best, max(widths.bits), widths.score_bits)
        return cls(problem.order, horizon, best)


def in_order(problem: Problem, order: OrderName, probability: mpq | None = None) -> Problem:
    """The same problem for one order, which takes steps up to U at their full size."""
    model = problem.model
    if order != "any" and model.kind == "bounded":
        model = replace(model, kind="constant")
    if order != "random":
        return replace(problem, model=model, order=order)
    return replace(
        problem,
        model=model,
        order=order,
        horizon=MAX_HORIZON if problem.horizon is None else max(problem.horizon, 1),
        failure_probability=probability or FAILURE_PROBABILITY,
    )


def attempt_order(problem: Problem) -> Attempts:
    """The methods that can help in the problem's order. None of them is a long search."""
    decided = problem.has(fejer.verdict) and problem.shared(fejer.verdict).feasible is not None
    attempts = attempt(problem, ["stationary", "horizon", *(["fejer"] if decided else [])])
    if not _settled(attempts):
        attempts.add(attempt(problem, [problem.order]))
    small = problem.system.matrix.nonzeros <= SMALL_ENTRIES
    if small or not attempts.bounds.keys() - {"horizon"}:
        tried = {*attempts.bounds, *attempts.skipped, *attempts.inapplicable}
        brief = replace(problem, budget=problem.budget.at_most(NUMBA_SECONDS))
        attempts.add(attempt(brief, [name for name in usual_methods() if name not in tried]))
    return attempts


def bound_in_order(
    system: System, model: StepModel, order: OrderName, budget: Budget
) -> Bound | None:
    """The order's own bound for this model, if it applies and is within the budget."""
    if order == "any" or model.kind == "bounded" or system.origin.multiclass:
        return None
    return attempt(in_order(Problem(system, model, budget), order), [order]).best


def survey(problem: Problem, any_order: Attempts) -> tuple[list[Guarantee], Attempts]:
    """A guarantee for any order, for each fair one, and for a usual horizon if none is given.

    Also what the methods for the fair orders came to.
    """
    known = list(any_order.bounds.values())
    found, fair = [Guarantee.of(problem, known)], Attempts({}, {}, {})
    # The argmax perceptron visits only one of each point's rows, so no fair order describes it.
    for order in () if problem.system.origin.multiclass else FAIR_ORDERS:
        ordered = replace(in_order(problem, order), budget=problem.budget.share(ORDER_SHARE))
        for_order = Attempts({}, {}, {}) if _settled(any_order) else attempt(ordered, [order])
        fair.add(for_order)
        covering = [*known, *for_order.bounds.values()]
        if ordered.horizon is not None and problem.horizon is None:
            covering += attempt(ordered, ["horizon"]).bounds.values()
        found.append(Guarantee.of(ordered, covering))
    if problem.horizon is None:
        limited = replace(problem, horizon=USUAL_HORIZON, budget=problem.budget.share(ORDER_SHARE))
        within = attempt(limited, ["horizon"]).bounds.values()
        found.append(Guarantee.of(limited, [*known, *within]))
    return [guarantee for guarantee in found if guarantee], fair


def _settled(attempts: Attempts) -> bool:
    """Whether some centre is never moved away from. An order adds nothing to that."""
    return "stationary" in attempts.bounds or "fejer" in attempts.bounds
