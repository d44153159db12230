"""The exact replay of an exhibited run: the same rows and sizes, with no rounding."""

from contextlib import suppress
from dataclasses import dataclass
from operator import sub

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.faults import Event
from exactbound.auditing.precision import ZERO, approximate
from exactbound.auditing.program import Update
from exactbound.auditing.rows import MARGIN
from exactbound.auditing.search import Run
from exactbound.auditing.steps import projection_size
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.support.budget import Budget, watched
from exactbound.system import is_violated

REPLAY_DIGITS = 2_000


@dataclass
class Drift:
    """The trace less its exact replay. `vector` is that at `through`, the last iterate replayed."""

    vector: Vector
    through: int = 0
    max_squared: mpq = ZERO
    max_step: int = 0


@dataclass
class Rounding:
    """What rounding did: the drift, and the steps on rows that hold as recorded or as replayed."""

    drift: Drift
    decisions: int = 0
    first_decision: Event | None = None


def recorded(trace: Trace, arithmetic: Arithmetic, step: int) -> Vector:
    """An iterate as printed or, where printing lost nothing, the floats that it names."""
    return trace.recorded(step) if arithmetic.printing else arithmetic.box(trace, step).centre


def effects_of_rounding(run: Run, trace: Trace, budget: Budget) -> Rounding:
    """It stops early at a time limit, or where denominators pass `REPLAY_DIGITS`."""
    found = Rounding(Drift((ZERO,) * trace.values.shape[1]))
    if run.start is None or run.arithmetic == Arithmetic():
        found.drift.through = max(run.reached, 0)
        return found
    drift, x = found.drift, run.start if run.program.free_start else run.program.model.start
    printed = recorded(trace, run.arithmetic, 0)
    with suppress(NotDecided):
        for step, updates in enumerate(watched(run.updates, "replaying the run exactly"), 1):
            budget.check()
            for update in updates:
                seen = printed if update is updates[0] and not run.arithmetic.printing else x
                x = _replayed(run, found, step, update, x, seen)
                if x[0].denominator.num_digits(10) > REPLAY_DIGITS:
                    return found
            printed = recorded(trace, run.arithmetic, step)
            drift.vector, drift.through = tuple(map(sub, printed, x)), step
            if (square := norm_squared(drift.vector)) > drift.max_squared:
                drift.max_squared, drift.max_step = square, step
    return found


def _replayed(
    run: Run, found: Rounding, step: int, update: Update, x: Vector, seen: Vector
) -> Vector:
    rows, after = run.program.rows, x
    for index in update.sides:
        side, a = rows.sides[index], rows.a(index)
        eta = projection_size(run.program, index, x) if update.eta is None else update.eta
        after = moved(after, eta / update.batch, a)
        if update.eta is None:
            continue  # a projection is continuous, so no decision of its matters
        slack = dot(a, seen) - side.b
        if not (is_violated(slack, side.strict) and is_violated(dot(a, x) - side.b, side.strict)):
            found.decisions += 1
            found.first_decision = found.first_decision or Event(
                step, "rounding", side.row, eta, slack
            )
    return after


def first_outside(trace: Trace, bound_squared: mpq) -> int | None:
    """The first iterate, as recorded, whose squared norm is past a bound."""
    [limit] = approximate([min(bound_squared, mpq(10) ** 149)])
    with np.errstate(all="ignore"):
        inside = np.square(trace.values).sum(axis=1) * (1 + MARGIN) + MARGIN < limit
    steps = np.flatnonzero(~inside).tolist()
    return next(
        (step for step in steps if norm_squared(trace.recorded(step)) > bound_squared), None
    )
