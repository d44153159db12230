"""The library's algorithm in exact arithmetic, compared with the library decision by decision.

A floating-point shadow with a proved error bound makes nearly every decision. The exact weights
are brought up to date only where it is in doubt, or when someone asks for them.
"""

from dataclasses import dataclass, field
from functools import cached_property
from math import isfinite

import numpy as np
from gmpy2 import mpq

from exactbound.crosscheck import kernels
from exactbound.crosscheck.library import LibraryFit, Patience
from exactbound.estimators.exact_data import Exact, ExactData
from exactbound.estimators.training import BinaryTask, Places, Reals
from exactbound.exact.numbers import Vector, rational, scaled
from exactbound.support.budget import watched

# With every factor inside this range, nothing in the shadow overflows or underflows.
SAFE_RANGE = 1e-25, 1e25


@dataclass(frozen=True)
class Parting:
    """The first decision that differs. Epochs count from 1, and the rows of a call from 0.

    A margin is y(w·x + b). The perceptron updates when it is at most 0, and the hinge loss when it
    is at most 1. If `row` is None, the decision was whether to stop after that epoch.
    """

    epoch: int
    row: int | None = None
    library_margin: float | None = None
    exact_margin: mpq | None = None


class ExactWeights:
    """The starting weights, plus each row's step times the number of updates on it."""

    def __init__(self, task: BinaryTask, data: ExactData) -> None:
        self.task, self.data = task, data
        self.pending = np.zeros(len(task.signs), np.int64)  # each row's updates not yet added in

    def note(self, rows: Places | int) -> None:
        """Record an update on each of these rows, which are distinct."""
        self.pending[rows] += 1

    def values(self) -> tuple[Vector, mpq]:
        """The coefficients and the intercept."""
        w, (_, scale) = self._caught_up(), self._steps
        unit = mpq(1, scale * self.data.scaled[1])
        return tuple(entry * unit for entry in w[:-1]), w[-1] / mpq(scale)

    def margin(self, row: int) -> mpq:
        starts, columns, _ = self.task.training.points
        integers, denominator = self.data.scaled
        w, (_, scale) = self._caught_up(), self._steps
        span = slice(starts[row], starts[row + 1])
        product = mpq(w[columns[span]].dot(integers[span]), denominator**2)
        return mpq(int(self.task.signs[row]) * (product + w[-1]) / scale)

    @cached_property
    def _steps(self) -> tuple[Exact, int]:
        """Each row's signed step, over a denominator that serves the starting weights too."""
        steps = self.data.weights(self.task) * self.data.rate
        integers, scale = scaled([*steps, *self.data.initial(self.task)])
        return np.array(integers[: len(steps)], object) * self.task.signs, scale

    @cached_property
    def _sums(self) -> Exact:
        """The coefficients times both denominators, then the intercept times that of the steps."""
        *w, intercept = (entry * self._steps[1] for entry in self.data.initial(self.task))
        return np.array([*(int(entry) * self.data.scaled[1] for entry in w), intercept], object)

    def _caught_up(self) -> Exact:
        rows = self.pending.nonzero()[0]
        self._add(rows, self._steps[0][rows] * self.pending[rows])
        self.pending[rows] = 0
        return self._sums

    def _add(self, rows: Places, factors: Exact) -> None:
        starts, columns, _ = self.task.training.points
        ends = starts[rows + 1].astype(np.int64)
        lengths = ends - starts[rows].astype(np.int64)
        # The places of all these rows' entries, one row after another.
        places = np.arange(lengths.sum()) + np.repeat(ends - lengths.cumsum(), lengths)
        terms = np.repeat(factors, lengths) * self.data.scaled[0][places]
        np.add.at(self._sums, columns[places], terms)
        self._sums[-1] += factors.sum() * self.task.training.decay


@dataclass(frozen=True)
class ExactFit:
    """Where the exact run parts from the library's, if it does, and how it ends."""

    parting: Parting | None
    epochs: int
    _weights: ExactWeights = field(repr=False, compare=False)

    @property
    def coefficients(self) -> Vector:
        return self._weights.values()[0]

    @property
    def intercept(self) -> mpq:
        return self._weights.values()[1]


def exact_fit(library: LibraryFit, task: BinaryTask, data: ExactData) -> ExactFit:
    """Nearly always an enclosure of each loss settles the stopping rule. If not, begin again."""
    fit = _ExactRun(library, task, data, exact_loss=False).finish()
    fit = fit or _ExactRun(library, task, data, exact_loss=True).finish()
    assert fit is not None
    return fit


def surely_separates(task: BinaryTask, data: ExactData, weights: Reals) -> bool:
    """Whether these doubles, intercept last, give every active row a margin above 0."""
    order = task.active.nonzero()[0]
    points = task.training.points._replace(values=data.nearest)
    loop = kernels.Loop.of(task, points, np.zeros(len(task.signs)))._replace(threshold=0.0)
    shadow = _shadow(weights, [data.nearest])
    updates = np.zeros(len(order), bool)
    return kernels.sure_decisions(loop, order, shadow, updates, True, 0, False) == len(order)


class _ExactRun:
    def __init__(
        self, library: LibraryFit, task: BinaryTask, data: ExactData, exact_loss: bool
    ) -> None:
        training = task.training
        self.library, self.task, self.data, self.exact_loss = library, task, data, exact_loss
        self.weights = ExactWeights(task, data)
        self.parting: Parting | None = None
        rate = np.array([float(training.classifier.eta0)])
        by_class = task.by_class(training.class_weights)
        by_sample = data.doubles(training.sample_weights)
        points = training.points._replace(values=data.nearest)
        with np.errstate(all="ignore"):  # out of the safe range the steps are not trusted
            self.loop = kernels.Loop.of(task, points, rate * by_class * by_sample)
        factors = [data.nearest, rate, by_class, by_sample, np.array([self.loop.decay])]
        self.shadow = _shadow(data.doubles(task.initial), factors)

    def finish(self) -> ExactFit | None:
        """None if the stopping rule needs the exact losses."""
        library = self.library
        given = library.tolerance
        tolerance = None if given is None else rational(given, self.data.floats)
        patience = Patience(tolerance, library.fitted.n_iter_no_change)
        their_epochs = library.epochs(self.task)
        orders = watched(library.orders(self.task), "replaying the fit", library.most_epochs)
        for epoch, order in enumerate(orders, 1):
            theirs = None if self.parting else next(their_epochs)
            loss = self._epoch(epoch, order, theirs.margins if theirs else None)
            stalled = None if loss is None else patience.exhausted(*loss)
            if stalled is None:
                return None
            differs = theirs is not None and stalled != theirs.stalled
            if differs and not self.parting and epoch < library.most_epochs:
                self.parting = Parting(epoch)
            if stalled:
                break
        return ExactFit(self.parting, epoch, self.weights)

    def _epoch(self, number: int, order: Places, theirs: Reals | None) -> tuple[mpq, mpq] | None:
        """Run one epoch, against the library's margins if given, and enclose its mean loss."""
        threshold = self.task.training.threshold
        updates = np.zeros(len(order), bool) if theirs is None else theirs <= threshold
        self.shadow.loss[:] = 0
        place, settled, loss = 0, False, mpq(0)
        while True:
            compare = self.parting is None
            doubt = kernels.sure_decisions(
                self.loop, order, self.shadow, updates, compare, place, settled
            )
            loss += self._update(order[place:doubt][updates[place:doubt]])
            if doubt == len(order):
                break
            place, settled, row = doubt, True, int(order[doubt])
            margin = self.weights.margin(row)
            differs = updates[place] != (margin <= threshold) and self.task.active[row]
            if theirs is not None and compare and differs:
                self.parting = Parting(number, row - int(order.min()), float(theirs[place]), margin)
            updates[place] = margin <= threshold
        estimate, error = self.shadow.loss.tolist()
        if self.exact_loss or self.library.tolerance is None:
            return loss / len(order), loss / len(order)
        if not isfinite(estimate + error):
            return None
        return (mpq(estimate) - mpq(error)) / len(order), (mpq(estimate) + mpq(error)) / len(order)

    def _update(self, rows: Places) -> mpq:
        """Record these updates, and return their loss if that is wanted exactly."""
        loss = mpq(0)
        if not self.exact_loss:
            self.weights.note(rows)
            return loss
        for row in rows.tolist():
            loss += self.task.training.threshold - self.weights.margin(row)
            self.weights.note(row)
        return loss


def _shadow(initial: Reals, factors: list[Reals]) -> kernels.Shadow:
    """Out of the safe range an infinite mass puts every decision in doubt."""
    smallest, largest = SAFE_RANGE
    sizes = [abs(values) for values in (initial, *factors)]
    safe = all((((smallest <= size) & (size <= largest)) | (size == 0)).all() for size in sizes)
    whole = all(np.array_equal(size, size.round()) for size in sizes)
    mass = abs(initial) if safe else np.full(len(initial), np.inf)
    return kernels.Shadow(initial.copy(), mass, np.zeros(2), whole)
