"""The usual methods as plain floating-point loops, each of which tries to repeat a trace."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from math import hypot
from typing import Any

import numpy as np

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.float_loop import FloatIterate, FloatLoop, LineBlock, LoggedLine, point
from exactbound.auditing.precision import FLOAT64, MIXED, Precision, approximate
from exactbound.auditing.program import Program, RowUpdate
from exactbound.auditing.search import LegalRun
from exactbound.auditing.steps import may_overflow
from exactbound.auditing.trace import Trace
from exactbound.matrix.doubles import Indices
from exactbound.support.budget import Work

SCORES_AT_ONCE = 200_000
# Nominal seconds.
VISIT_SECONDS, PROJECTION_SECONDS, ENTRY_SECONDS = 3e-6, 25e-6, 2e-10

Dot = Callable[[FloatIterate, FloatIterate], Any]

# The usual ways to sum a score. Which was used matters only where rounding breaks a tie.
DOTS: tuple[Dot, ...] = (
    np.dot,
    lambda a, x: np.dot(a[:-1], x[:-1]) + a[-1] * x[-1],
    lambda a, x: np.cumsum(a * x)[-1],
)


def replays(
    program: Program, trace: Trace, arithmetic: Arithmetic, work: Work
) -> Iterator[LegalRun]:
    """Runs that print as more or less of the trace; none where the method is not that simple."""
    rows, case = program.rows, (program, trace, arithmetic, work)
    if program.deviation or rows.rows_per_item > 1 or not all(rows.items):
        return
    work.spend(VISIT_SECONDS * len(rows.items) + 50 * ENTRY_SECONDS * rows.A.size)
    if arithmetic.precision is None and not _floats_are_exact(program, trace):
        return
    if may_overflow(program, arithmetic.precision or FLOAT64, 2 * trace.largest):
        return
    if program.model.kind == "projection" and program.scans:
        yield _Projections(*case).run()
    if (
        program.model.kind == "constant"
        and program.batch == 1
        and len(rows.sides) == len(rows.items)
    ):
        for moves in _rounded_steps(program, arithmetic.precision or FLOAT64):
            if program.order == "any":
                yield _NearestRows(*case, moves).run()
            elif program.scans:
                yield from (_Perceptron(*case, moves).using(dot).run() for dot in DOTS)


def _rounded_steps(program: Program, precision: Precision) -> Iterator[FloatIterate]:
    """Ua as a program finds it. In mixed precision, U, a or their product is a float32."""
    size, A = approximate([program.model.step_bound]), program.rows.A
    narrow_size, narrow_rows = size.astype(precision.kind), A.astype(precision.kind, copy=False)
    yield (narrow_size * narrow_rows).astype(precision.stored.kind, copy=False)
    if precision == MIXED:
        yield from (size * narrow_rows, narrow_size * A, precision.nearest(size) * narrow_rows)


def _floats_are_exact(program: Program, trace: Trace) -> bool:
    """Whether all the numbers are integers, too small for float64 to round any sum of them."""
    system, size = program.rows.system, program.model.step_bound
    whole = all(number.denominator == 1 for number in (size, *system.b))
    whole &= trace.whole and set(system.denominators) == {1}
    if not (whole and program.model.kind == "constant" and trace.largest < 2**53):
        return False
    entry = max(system.matrix.sizes)
    weight = int(trace.largest) + len(system) * size * entry
    return system.dimension * weight * entry + max(map(abs, system.b)) < 2**53


class _ConstantSteps(FloatLoop):
    def __init__(
        self,
        program: Program,
        trace: Trace,
        arithmetic: Arithmetic,
        work: Work,
        moves: FloatIterate,
    ) -> None:
        super().__init__(program, trace, arithmetic, work)
        rows, size = program.rows, program.model.step_bound
        self.A, self.b = rows.A.astype(self.kind, copy=False), rows.b.astype(self.kind)
        self.moves = moves
        self.update = cache(lambda side: RowUpdate((side,), 1, size))


class _NearestRows(_ConstantSteps):
    """In any order: takes for each line the step that is nearest to the move printed."""

    def blocks(self, x: FloatIterate) -> Iterator[LineBlock]:
        moves = np.vstack([self.moves, np.zeros_like(x)])  # the last is no update
        line = cache(lambda side: (self.update(side),) if side < len(self.A) else ())
        for part in self.parts():
            seen = np.diff(self.trace.values[part.start - 1 : part.stop], axis=0)
            sides = self._nearest(seen, moves.astype(np.float64, copy=False))
            iterates = np.add.accumulate(np.vstack([x, moves[sides]]))  # one addition at a time
            legal = self._violated(sides, iterates)
            yield iterates[1 : legal + 1], list(map(line, sides[:legal].tolist()))
            if legal < len(sides):
                return
            x = iterates[-1]

    def _nearest(self, seen: FloatIterate, moves: FloatIterate) -> Indices:
        halved_squares, height = np.vecdot(moves, moves) / 2, 16 + SCORES_AT_ONCE // len(moves)
        chosen = []
        for some in np.split(seen, range(height, len(seen), height)):
            self.work.spend(ENTRY_SECONDS * (moves.shape[1] + 10) * len(some) * len(moves))
            chosen.append((some @ moves.T - halved_squares).argmax(axis=1))
        return np.concatenate(chosen)

    def _violated(self, sides: Indices, iterates: FloatIterate) -> int:
        """How many of these sides in a row a program can find violated."""
        places = np.flatnonzero(sides < len(self.A))
        used = sides[places]
        scores, b = np.einsum("ij,ij->i", self.A[used], iterates[places]), self.b[used]
        found = (scores < b) | (self.program.rows.strict[used] & (scores == b))
        for place in places[~found].tolist():  # another order of summing may find it so
            if not np.isfinite(iterates[place]).all():
                return int(place)
            if not self.steps.slack(int(sides[place]), point(iterates[place])).may_be_violated:
                return int(place)
        return len(sides)


class _Perceptron(_ConstantSteps):
    """The textbook loop. It ends with the visits, or when it has long made no update."""

    dot: Dot

    def using(self, dot: Dot) -> "_Perceptron":
        self.dot = dot
        return self

    def blocks(self, x: FloatIterate) -> Iterator[LineBlock]:
        return self.gathered(self._lines(x))

    def _lines(self, x: FloatIterate) -> Iterator[LoggedLine]:
        strict_rows, dot = self.program.rows.strict.tolist(), self.dot
        rows = list(zip(self.A, self.b, strict_rows, self.moves))
        per_line, made, last = self.program.visits_per_line, [], 0
        for number, item in enumerate(self._items(), 1):
            a, b, strict, move = rows[item]
            score = dot(a, x)
            if score < b or (strict and score == b):
                x = x + move
                made.append(self.update(item))
            if number % per_line == 0 if per_line else made:
                yield x, tuple(made)
                made, last = [], number
            elif self.program.order != "listed" and number - last > 2 * len(rows):
                return

    def _items(self) -> Iterator[int]:
        for epoch in count():
            if not (items := self.program.epoch(epoch)):
                return
            self.work.spend(VISIT_SECONDS * len(items))
            yield from items


class _Projections(FloatLoop):
    """Programs project in too many ways for one loop to repeat them bit for bit.

    This one computes in float64 and uses up one of the two allowances of each projection. With
    the other it moves, at the end of a line, to the nearest point that prints as that line.
    """

    def __init__(self, program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> None:
        super().__init__(program, trace, arithmetic, work)
        rows, relaxation = program.rows, float(program.model.relaxation)
        self.kind, self.sides = "float64", np.array([sides[0] for sides in rows.items])
        self.A, self.b = rows.A[self.sides], rows.b[self.sides]
        self.equalities = np.array([len(sides) == 2 for sides in rows.items])
        self.gains = relaxation / (self.A * self.A).sum(axis=1)
        self.sensitivities = self.steps.sum_error * relaxation / rows.norms[self.sides]

    def blocks(self, x: FloatIterate) -> Iterator[LineBlock]:
        return self.gathered(self._lines(x))

    def _lines(self, x: FloatIterate) -> Iterator[LoggedLine]:
        program, numbers = self.program, count()
        most = program.visits_per_line or 2 * program.visits_per_epoch
        for values in self.trace.values[1:]:
            made, allowance = [], 0.0
            for _ in range(most):
                items = np.array(program.visit(next(numbers)), np.intp)
                x, update, spare = self._visit(x, items)
                made += [update] * bool(update.sides)
                allowance += spare
                if made and program.logged == "update":
                    break
            if not made and program.logged == "update":
                return
            if printing := self.arithmetic.printing:
                radii = printing.radii(values)
                printed = np.clip(x, values - radii, values + radii)
            else:
                printed = self.precision.stored.nearest(values)
            if not hypot(*(printed - x)) <= 0.99 * allowance:
                return
            x = printed
            yield x, tuple(made)

    def _visit(self, x: FloatIterate, items: Indices) -> tuple[FloatIterate, RowUpdate, float]:
        """The next iterate, and a part of what `steps` allows for the update."""
        self.work.spend(PROJECTION_SECONDS + 20 * ENTRY_SECONDS * len(items) * len(x))
        residuals = self.b[items] - self.A[items] @ x
        due = np.where(self.equalities[items], residuals != 0, residuals > 0)
        used, size = items[due], max(len(items), 1)
        A = self.A[used]
        allowance = self.sensitivities[used] @ (abs(A) @ abs(x) + abs(self.b[used])) / size
        allowance += len(used) * self.precision.gamma(2) * np.sqrt(x @ x)
        move = (self.gains[used] * residuals[due] / size) @ A
        allowance += self.precision.gamma(2 * len(x) + 8) * np.sqrt(move @ move)
        return x + move, RowUpdate(tuple(self.sides[used].tolist()), size), float(allowance)
