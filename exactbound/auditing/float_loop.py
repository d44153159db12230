"""The quick way to exhibit a run: be an honest floating-point program.

Short of overflow, IEEE arithmetic keeps within the allowances of `steps`, so such a program's
iterates are a run as they stand. It remains to see that they print as the trace, which floats
confirm only with room to spare. Nothing is ever refuted this way.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.auditing.arithmetic import Arithmetic
from exactbound.auditing.enclosures import AxisBox
from exactbound.auditing.precision import FLOAT64
from exactbound.auditing.printing import distances
from exactbound.auditing.program import Program, RowUpdate
from exactbound.auditing.search import LegalRun, beginning
from exactbound.auditing.steps import Steps
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.support.budget import Work

CELL_SECONDS, EXACT_CELL_SECONDS = 5e-8, 6e-6  # nominal

FloatIterate = NDArray[np.floating[Any]]
LoggedLine = tuple[FloatIterate, tuple[RowUpdate, ...]]
LineBlock = tuple[FloatIterate, list[tuple[RowUpdate, ...]]]


class FloatLoop(ABC):
    """`kind` is the type that the loop computes in."""

    def __init__(self, program: Program, trace: Trace, arithmetic: Arithmetic, work: Work) -> None:
        self.program, self.trace, self.arithmetic, self.work = program, trace, arithmetic, work
        self.steps = Steps(program, arithmetic.precision, work)
        self.precision = arithmetic.precision or FLOAT64
        self.kind = self.precision.stored.kind

    @abstractmethod
    def blocks(self, x: FloatIterate) -> Iterator[LineBlock]:
        """The iterates after x, many lines at a time, and the updates of each line."""

    def run(self) -> LegalRun:
        program, arithmetic = self.program, self.arithmetic
        start = None
        updates: list[tuple[RowUpdate, ...]] = []
        try:
            box = arithmetic.box(self.trace, 0)
            if not (first := beginning(self.steps, box)):
                return LegalRun(program, arithmetic)
            x = first.float_centre.astype(self.kind)
            if not (first.touches(point(x)) and box.touches(point(x))):
                return LegalRun(program, arithmetic)
            start = point(x).centre
            for iterates, made in self.blocks(x):
                matched = self._printing(iterates, len(updates) + 1)
                updates += made[:matched]
                if matched < len(made):
                    break
        except NotDecided as limit:
            return LegalRun(program, arithmetic, start, updates, str(limit))
        return LegalRun(program, arithmetic, start, updates)

    def _printing(self, iterates: FloatIterate, first: int) -> int:
        """How many of these iterates print as the lines from `first` on."""
        self.work.spend(CELL_SECONDS * iterates.size)
        values = self.trace.values[first : first + len(iterates)]
        if (printing := self.arithmetic.printing) is None:
            same = (iterates == self.precision.stored.nearest(values)).all(axis=1)
            return len(same) if same.all() else int(same.argmin())
        sure = distances(iterates.astype(np.float64), values) <= printing.radii(values)
        for place in np.flatnonzero(~sure.all(axis=1)).tolist():
            self.work.spend(EXACT_CELL_SECONDS * values.shape[1])
            box = self.arithmetic.box(self.trace, first + place)
            if not (np.isfinite(iterates[place]).all() and box.touches(point(iterates[place]))):
                return int(place)
        return len(iterates)

    def parts(self) -> Iterator[slice]:
        """The lines after the first."""
        return (
            slice(max(part.start, 1), part.stop) for part in self.trace.slices() if part.stop > 1
        )

    def gathered(self, lines: Iterator[LoggedLine]) -> Iterator[LineBlock]:
        for part in self.parts():
            if not (found := list(islice(lines, part.stop - part.start))):
                return
            iterates, updates = zip(*found)
            yield np.array(iterates), list(updates)


def point(x: FloatIterate) -> AxisBox:
    return AxisBox.point(tuple(map(mpq, x.tolist())))
