"""The library's algorithm in exact arithmetic, compared with the library decision by decision."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from gmpy2 import mpq

from exactbound.crosscheck import kernels
from exactbound.crosscheck.exact_data import ExactData, in_safe_range
from exactbound.crosscheck.kernels import Places, Reals
from exactbound.crosscheck.library import Patience, Task, epochs
from exactbound.exact.numbers import Vector, rational, scaled


@dataclass(frozen=True)
class Parting:
    """The first decision that differs. Epochs count from 1 and rows from 0.

    A margin is y(w·x + b), and the perceptron updates when it is at most 0. If `row` is None, the
    decision was whether to stop after that epoch.
    """

    epoch: int
    row: int | None = None
    library_margin: float | None = None
    exact_margin: mpq | None = None


@dataclass(frozen=True)
class ExactFit:
    """Where the exact run parts from the library's, if it does, and how it ends."""

    parting: Parting | None
    coefficients: Vector
    intercept: mpq
    epochs: int


def replay(task: Task, reading: ExactData) -> ExactFit:
    fitted, run, library = task.training.fitted, _ExactRun(task, reading), epochs(task)
    tolerance = None if fitted.tol is None else rational(fitted.tol, reading.floats)
    patience = Patience(tolerance, fitted.n_iter_no_change)
    for epoch, order in enumerate(task.orders(), 1):
        theirs = None if run.parting else next(library)
        loss = run.epoch(epoch, order, theirs.margins if theirs else None)
        stalled = patience.exhausted(loss)
        if theirs and not run.parting and stalled != theirs.stalled and epoch < fitted.max_iter:
            run.parting = Parting(epoch)
        if stalled:
            break
    return ExactFit(run.parting, *run.weights(), epoch)


class _ExactRun:
    """Exact weights, brought up to date only when a floating-point shadow of them is in doubt.

    With steps over the denominator s and data over d, the coefficients are `w` over s·d and the
    intercept is `offset` times the decay over s.
    """

    def __init__(self, task: Task, reading: ExactData) -> None:
        steps, dimension = reading.steps(task), task.training.fitted.n_features_in_
        self.reading, self.signs = reading, task.signs
        self.steps, self.scale = scaled(steps)
        self.whole_signs = task.signs.astype(int).tolist()
        self.w, self.offset = [0] * dimension, 0
        self.pending: Counter[int] = Counter()
        self.needs_loss = task.training.fitted.tol is not None
        self.parting: Parting | None = None
        safe = reading.safe and in_safe_range(set(steps))
        # Out of the safe range an infinite mass puts every decision in doubt.
        self.shadow = np.zeros(dimension + 1), np.full(dimension + 1, 0.0 if safe else np.inf)
        self.float_steps = np.array([step / self.scale if safe else 0.0 for step in self.steps])
        self.offset_unit = int(reading.decay.numerator) * reading.denominator**2
        self.product_unit = int(reading.decay.denominator)
        self.margin_unit = mpq(1, self.scale * reading.denominator**2 * self.product_unit)

    def epoch(self, number: int, order: Places, theirs: Reals | None) -> mpq:
        """Run one epoch, against the library's margins if given. Return the mean loss if needed."""
        updates = np.zeros(len(order), dtype=bool) if theirs is None else theirs <= 0
        fixed = self.reading.doubles, order, self.signs, self.float_steps, self.shadow
        place, settled, loss = 0, False, 0
        while True:
            compare = self.parting is None
            doubt = kernels.sure_decisions(
                *fixed, float(self.reading.training.decay), updates, compare, place, settled
            )
            loss += self._record(order[place:doubt][updates[place:doubt]].tolist())
            if doubt == len(order):
                return loss * self.margin_unit / len(order)
            place, settled, row = doubt, True, int(order[doubt])
            self._catch_up()
            margin = self._margin(row)
            if theirs is not None and compare and updates[place] != (margin <= 0):
                self.parting = Parting(number, row, float(theirs[place]), margin * self.margin_unit)
            updates[place] = margin <= 0

    def weights(self) -> tuple[Vector, mpq]:
        self._catch_up()
        coefficients = tuple(mpq(entry, self.scale * self.reading.denominator) for entry in self.w)
        return coefficients, self.offset * self.reading.decay / self.scale

    def _record(self, rows: list[int]) -> int:
        """Note these updates, or make them one by one if the stopping rule needs their loss."""
        if not self.needs_loss:
            self.pending.update(rows)
            return 0
        loss = 0
        for row in rows:
            loss -= self._margin(row)
            self._update(row, 1)
        return loss

    def _catch_up(self) -> None:
        while self.pending:
            self._update(*self.pending.popitem())

    def _update(self, row: int, times: int) -> None:
        w, step = self.w, times * self.whole_signs[row] * self.steps[row]
        for column, entry in zip(*self.reading.rows[row]):
            w[column] += step * entry
        self.offset += step

    def _margin(self, row: int) -> int:
        score = self.reading.product(row, self.w) * self.product_unit
        sign: int = self.whole_signs[row]
        return sign * (score + self.offset * self.offset_unit)
