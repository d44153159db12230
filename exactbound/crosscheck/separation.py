"""Whether any weights would classify a task's rows without a mistake."""

from exactbound.crosscheck.exact_fit import surely_separates
from exactbound.errors import InputError, NotDecided
from exactbound.estimators.exact_data import ExactData
from exactbound.estimators.training import BinaryTask, Places, Reals
from exactbound.feasibility import decide
from exactbound.support.budget import Budget
from exactbound.system import System

SAMPLE_ROWS = 20  # for each weight; on noisy data so many are seldom separable


def separable(
    task: BinaryTask, data: ExactData, weights: Reals, time_limit: float | None
) -> bool | None:
    """Try the library's own weights, then a sample of the rows, and only then all of them."""
    if surely_separates(task, data, weights) or not task.active.any():
        return True
    budget = Budget.of(time_limit).share(1 / len(task.training.tasks))
    rows = task.active.nonzero()[0]
    stride = len(rows) // (SAMPLE_ROWS * len(weights))
    try:
        if stride > 1 and decide(_system(task, data, rows[::stride]), budget).feasible is False:
            return False
        return decide(_system(task, data, rows), budget).feasible
    except (InputError, NotDecided):  # past the size limits of a system, or a running time limit
        return None


def _system(task: BinaryTask, data: ExactData, rows: Places) -> System:
    """A score of exactly 0 predicts the negative class. An intercept that is not fitted stays."""
    bias, signs = task.training.bias, task.signs[rows].tolist()
    fixed = 0 if bias else data.initial(task)[-1]
    return System.from_scaled(
        *data.rows(rows.tolist(), signs, bias),
        [-sign * fixed for sign in signs],
        relations=[">" if sign > 0 or bias else ">=" for sign in signs],
    )
