"""The bound that is quoted beside one run. It must come quickly; `certify` works longer."""

from dataclasses import replace

from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.guarantees import bound_in_order
from exactbound.bounds.table import attempt, best_of, usual_methods
from exactbound.runs.rule import Rule
from exactbound.steps import StepModel
from exactbound.support.budget import NUMBA_SECONDS, Budget, limited
from exactbound.system import System

QUICK_SECONDS = NUMBA_SECONDS / 2  # too little to load Numba for
LADDER_SECONDS = 1.0
ORDER_SECONDS = 2.0
TIME_SHARE = 0.25
# Past either of these, only setting a bound up takes seconds.
MAX_NONZEROS, MAX_RANK = 2_000_000, 1_500


def is_too_large(system: System) -> bool:
    return system.matrix.nonzeros > MAX_NONZEROS or min(system.matrix.shape) > MAX_RANK


def bound_for(rule: Rule, budget: Budget, patient: bool = False) -> Bound | None:
    """The least quick bound that covers the rule's run: for its own order, or for any."""
    if is_too_large(rule.system):
        return None
    for_order = None
    with limited(max(budget.time_left() * TIME_SHARE, 1e-9) if budget.timed else None) as share:
        if order := rule.fair_order:
            model = replace(rule.model, kind="constant") if rule.constant else rule.model
            for_order = bound_in_order(
                rule.system, model, order, Budget(ORDER_SECONDS, share.deadline)
            )
        other = quick_bound(rule.system, rule.covering_model, share, patient and for_order is None)
    return best_of(bound for bound in (other, for_order) if bound is not None)


def quick_bound(
    system: System, model: StepModel, budget: Budget, patient: bool = False
) -> Bound | None:
    """The best bound for any order that comes at once or, if `patient`, in a second."""

    def problem(seconds: float) -> Problem:
        return Problem(system, model, Budget(seconds, budget.share(0.5).deadline))

    attempts = attempt(problem(QUICK_SECONDS), usual_methods())
    if patient and "ladder" in attempts.skipped:
        attempts.bounds.update(attempt(problem(LADDER_SECONDS), ["ladder"]).bounds)
    return attempts.best
