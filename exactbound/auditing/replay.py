"""The quick way to exhibit a run of constant steps: be an honest floating-point program.

IEEE arithmetic keeps within the allowances of `steps`, so these iterates are a run as they stand.
It remains to see that they print as the trace, which floats confirm only with room to spare.
Nothing is ever refuted here.
"""

from collections.abc import Callable, Iterator
from itertools import count, islice
from typing import Any

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.enclosures import Box
from exactbound.auditing.precision import FLOAT64, FloatArray, approximate
from exactbound.auditing.program import Program, Update
from exactbound.auditing.rows import Indices
from exactbound.auditing.search import Run, beginning
from exactbound.auditing.steps import Steps
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.support.budget import Work

SCORES_AT_ONCE = 200_000
# Nominal seconds.
VISIT_SECONDS, ENTRY_SECONDS, CELL_SECONDS, EXACT_CELL_SECONDS = 2e-6, 2e-10, 5e-8, 6e-6

Dot = Callable[[Any, Any], Any]
Block = tuple[FloatArray, list[tuple[Update, ...]]]

# The usual ways to sum a score. Which was used matters only where rounding breaks a tie.
DOTS: tuple[Dot, ...] = (
    np.dot,
    lambda a, x: np.dot(a[:-1], x[:-1]) + a[-1] * x[-1],
    lambda a, x: np.cumsum(a * x)[-1],
)


def replays(program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> Iterator[Run]:
    """Runs that print as more or less of the trace; none where the method is not that simple."""
    plain = program.model.kind == "constant" and program.batch == 1 and not program.deviation
    if not plain or any(len(sides) != 1 for sides in program.rows.items):
        return
    if arithmetic.precision is None and not _floats_are_exact(program, trace):
        return
    loop = _FloatLoop(program, trace, arithmetic, work)
    if program.order == "any":
        yield loop.run(loop.nearest_rows)
    elif program.scans:
        for dot in DOTS:
            yield loop.run(lambda x, dot=dot: loop.scan(x, dot))  # type: ignore[misc]


def _floats_are_exact(program: Program, trace: Trace) -> bool:
    """Whether all the numbers are integers, too small for float64 to round any sum of them."""
    system, size = program.rows.system, program.model.step_bound
    whole = all(number.denominator == 1 for number in (size, *system.b))
    if not (whole and trace.whole and set(system.denominators) == {1}):
        return False
    entry, largest = max(system.matrix.sizes), abs(trace.values).max()
    if not largest < 2**53:
        return False
    weight = int(largest) + len(system) * size * entry
    return system.dimension * weight * entry + max(map(abs, system.b)) < 2**53


class _FloatLoop:
    def __init__(self, program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> None:
        self.program, self.trace, self.arithmetic, self.work = program, trace, arithmetic, work
        self.steps = Steps(program, arithmetic.precision, work)
        self.kind = (arithmetic.precision or FLOAT64).name
        rows, size = program.rows, program.model.step_bound
        self.A, self.b = rows.A.astype(self.kind), rows.b.astype(self.kind)
        self.moves = approximate([size]).astype(self.kind) * self.A

    def run(self, blocks: Callable[[Any], Iterator[Block]]) -> Run:
        program, arithmetic = self.program, self.arithmetic
        start = None
        updates: list[tuple[Update, ...]] = []
        try:
            box = arithmetic.box(self.trace, 0)
            if not (first := beginning(self.steps, box)):
                return Run(program, arithmetic)
            x = first.float_centre.astype(self.kind)
            if not np.isfinite(x).all() or not first.touches(point := _point(x)):
                return Run(program, arithmetic)
            start = point.centre
            for iterates, made in blocks(x):
                matched = self._printing(iterates, len(updates) + 1)
                updates += made[:matched]
                if matched < len(made):
                    break
        except NotDecided as limit:
            return Run(program, arithmetic, start, updates, str(limit))
        return Run(program, arithmetic, start, updates)

    def _printing(self, iterates: FloatArray, first: int) -> int:
        """How many of these iterates print as the lines from `first` on."""
        self.work.spend(CELL_SECONDS * iterates.size)
        values, printing = (
            self.trace.values[first : first + len(iterates)],
            self.arithmetic.printing,
        )
        finite = np.isfinite(iterates)
        if printing is None:
            return _leading((finite & (iterates == values.astype(self.kind))).all(axis=1))
        gaps = abs(iterates - values) + np.spacing(abs(values)) * (values != 0)
        for place in np.flatnonzero(~(gaps <= printing.radii(values)).all(axis=1)).tolist():
            self.work.spend(EXACT_CELL_SECONDS * values.shape[1])
            box = self.arithmetic.box(self.trace, first + place)
            if not (finite[place].all() and box.touches(_point(iterates[place]))):
                return int(place)
        return len(iterates)

    def _parts(self) -> Iterator[slice]:
        for part in self.trace.slices():
            if part.stop > 1:
                yield slice(max(part.start, 1), part.stop)

    def nearest_rows(self, x: Any) -> Iterator[Block]:
        """In any order, take for each line the step that is nearest to the move printed."""
        values, size = self.trace.values, self.program.model.step_bound
        moves = np.vstack([self.moves, np.zeros_like(x)])  # the last is no update
        links = [*((Update((side,), 1, size),) for side in range(len(self.moves))), ()]
        wide = moves.astype(np.float64)
        halved_squares = (wide * wide).sum(axis=1) / 2
        for part in self._parts():
            seen = values[part] - values[part.start - 1 : part.stop - 1]
            chosen = []
            for some in np.array_split(
                seen, min(len(seen), 1 + len(seen) * len(wide) // SCORES_AT_ONCE)
            ):
                self.work.spend(ENTRY_SECONDS * (len(x) + 10) * len(some) * len(wide))
                chosen.append((some @ wide.T - halved_squares).argmax(axis=1))
            sides = np.concatenate(chosen)
            iterates = np.add.accumulate(np.vstack([x, moves[sides]]))  # one addition after another
            legal = self._violated(sides, iterates)
            yield iterates[1 : legal + 1], [links[side] for side in sides[:legal].tolist()]
            if legal < len(sides):
                return
            x = iterates[-1]

    def _violated(self, sides: Indices, iterates: Any) -> int:
        """How many of these sides in a row a program can find violated."""
        places = np.flatnonzero(sides < len(self.A))
        used = sides[places]
        scores = np.einsum("ij,ij->i", self.A[used], iterates[places])
        strict = self.program.rows.strict[used]
        found = np.isfinite(scores) & np.where(
            strict, scores <= self.b[used], scores < self.b[used]
        )
        for place in places[~found].tolist():  # another order of summing may find it so
            if not np.isfinite(iterates[place]).all():
                return int(place)
            if not self.steps.slack(int(sides[place]), _point(iterates[place])).may_be_violated:
                return int(place)
        return len(sides)

    def scan(self, x: Any, dot: Dot) -> Iterator[Block]:
        lines = self._lines(x, dot)
        for part in self._parts():
            if not (found := list(islice(lines, part.stop - part.start))):
                return
            iterates, updates = zip(*found)
            yield np.array(iterates), list(updates)

    def _lines(self, x: Any, dot: Dot) -> Iterator[tuple[Any, tuple[Update, ...]]]:
        """The textbook loop. It ends with the visits, or when it has long made no update."""
        program, size = self.program, self.program.model.step_bound
        links = [Update((side,), 1, size) for side in range(len(self.A))]
        rows = list(zip(self.A, self.b, program.rows.strict.tolist(), self.moves, links))
        per_line, made, idle = program.visits_per_line, [], 0
        for number, item in enumerate(self._items(), 1):
            a, b, strict, move, update = rows[item]
            score = dot(a, x)
            if score < b or (strict and score == b):
                x = x + move
                made.append(update)
            if number % per_line == 0 if per_line else made:
                yield x, tuple(made)
                made, idle = [], number
            elif number - idle > 2 * len(rows):
                return

    def _items(self) -> Iterator[int]:
        program, length = self.program, self.program.visits_per_epoch
        for epoch in count():
            if not (items := program.epoch(epoch)):
                return
            self.work.spend(VISIT_SECONDS * length)
            yield from items


def _point(x: Any) -> Box:
    return Box.point(tuple(map(mpq, x.tolist())))


def _leading(marks: Any) -> int:
    return len(marks) if marks.all() else int(marks.argmin())
