"""How a trace may have been made: the program's precision, and the format that it printed in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import get_args

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.enclosures import AxisBox
from exactbound.auditing.precision import FLOAT32, FLOAT64, MIXED, Precision, PrecisionName, upper
from exactbound.auditing.printing import (
    ANY_FORMAT,
    Printing,
    coarsest_formats,
    distances,
    value_of,
    widest_interval,
)
from exactbound.auditing.trace import Trace
from exactbound.errors import InputError, quoted
from exactbound.support.budget import watched

ROUND_TRIP_DIGITS = 17  # the most that the shortest text of a float has


@dataclass(frozen=True)
class Arithmetic:
    """No precision means exact arithmetic; no printing means that printing lost nothing."""

    precision: Precision | None = None
    printing: Printing | None = None

    def box(self, trace: Trace, step: int) -> AxisBox:
        """The iterates that print as this line of the trace."""
        if self.printing is not None:
            interval = widest_interval if self.printing == ANY_FORMAT else self.printing.interval
            intervals = map(interval, trace.cells(step))
            return AxisBox.between(map(self._with_round_trip, intervals))
        if self.precision is not None:
            floats = self.precision.stored.nearest(trace.values[step])
            if np.isfinite(floats).all():
                return AxisBox.point(tuple(map(mpq, floats.tolist())))
        return AxisBox.point(trace.recorded(step))

    def _with_round_trip(self, interval: tuple[mpq, mpq]) -> tuple[mpq, mpq]:
        """The shortest text that reads back as a float may be up to half an ulp away from it."""
        low, high = interval
        half_ulp = self._unit * max(abs(low), self._smallest_normal)
        if high - low >= 2 * half_ulp or low == high:
            return interval
        middle = (low + high) / 2
        return middle - half_ulp, middle + half_ulp

    @cached_property
    def _unit(self) -> mpq:
        return upper(self.precision.stored.unit if self.precision else 0)

    @cached_property
    def _smallest_normal(self) -> mpq:
        return mpq(self.precision.stored.smallest_normal if self.precision else 0)


@dataclass(frozen=True)
class Possibilities:
    """The arithmetics that a trace's digits allow. What the user states is taken as given."""

    trace: Trace
    precision: PrecisionName | None
    printed: str | None

    def __post_init__(self) -> None:
        if self.precision not in (None, *get_args(PrecisionName)):
            names = ", ".join(get_args(PrecisionName))
            raise InputError(f"the precision is one of {names}, not {quoted(self.precision)}")
        floating = self.precision not in (None, "exact")
        if (self._stated or floating) and any("/" in text for text in self.trace.texts or ()):
            raise InputError(
                f"{self.trace.name} holds fractions, so it is exact and takes no format"
            )
        if self._stated and (step := self._stated.first_misfit(self.trace.values)) is not None:
            place = f"line {self.trace.lines[step]}" if self.trace.lines else f"x{step}"
            raise InputError(
                f"{self.trace.name}: {place} has more digits than {self.printed} prints"
            )

    @cached_property
    def _stated(self) -> Printing | None:
        return None if self.printed is None else Printing.of(self.printed)

    @cached_property
    def _exact(self) -> bool:
        """Whether no floating-point program can have made the trace."""
        if self.precision or self.trace.precision:
            typed = self.trace.precision == "exact" and not self._stated
            return self.precision == "exact" or (self.precision is None and typed)
        long = self.trace.whole and not self.trace.largest < 2**53
        return long and not _prints(self.trace, FLOAT64)

    def _precisions(self) -> Iterator[Precision | None]:
        """The finest first."""
        if self._exact:
            yield None
        elif (name := self.precision or self.trace.precision) not in (None, "exact"):
            yield Precision(name)
        else:
            yield FLOAT64
            if self.may_be_narrower:
                yield FLOAT32

    @cached_property
    def may_be_narrower(self) -> bool:
        """Whether the precision is not known, and the digits allow float32."""
        return not self.precision_known and _prints(self.trace, FLOAT32)

    @property
    def precision_known(self) -> bool:
        return bool(self._exact or self.precision or self.trace.precision)

    @cached_property
    def _formats(self) -> list[Printing]:
        parts = list(self.trace.slices())
        if self.trace.texts is None:  # spelling out a whole array is slow
            [opening, *_] = coarsest_formats([self.trace.text(parts[0])])
            if opening == Printing(digits=ROUND_TRIP_DIGITS):
                return [opening]
        return coarsest_formats(map(self.trace.text, watched(parts, "looking at the digits")))

    def particular(self) -> Iterator[Arithmetic]:
        """Those under which to look for a run, the one that allows least first."""
        if self.trace.whole and not (self._exact or self.precision or self._stated):
            yield Arithmetic()
        for precision in self._precisions():
            yield Arithmetic(precision, self._stated)
            if precision and self.printed is None:
                yield from (Arithmetic(precision, printing) for printing in self._formats)

    def mixed(self) -> Iterator[Arithmetic]:
        """Those of float64 with float32 operands, if the precision is not known."""
        for each in () if self.precision_known else self.particular():
            if each.precision == FLOAT32:
                return
            if each.precision == FLOAT64:
                yield Arithmetic(MIXED, each.printing)

    def widest(self, mixed: bool = True) -> list[Arithmetic]:
        """A run that is possible at all is possible under one of these."""
        precisions = list(self._precisions())
        if mixed and not self.precision_known:
            precisions[0] = MIXED
        if self.printed is None and not self._exact:
            return [Arithmetic(precisions[-1], ANY_FORMAT)]
        return [Arithmetic(precision, self._stated) for precision in reversed(precisions)]


def _prints(trace: Trace, precision: Precision) -> bool:
    """Whether every number is one of this precision, to less than a unit in its last digit."""
    for part in watched(list(trace.slices()), "looking at the digits"):
        values = trace.values[part].ravel()
        floats = precision.nearest(values)
        if not np.isfinite(floats).all():
            return False
        if trace.texts is None and (floats == values).all():
            continue
        text = trace.text(part)
        units = 2 * coarsest_formats([text])[0].radii(values)
        unsure = np.flatnonzero(~(distances(floats, values) < units)).tolist()
        cells = text.split() if unsure else []
        for place in unsure:
            low, high = ANY_FORMAT.interval(cells[place])
            if abs(mpq(floats[place]) - value_of(cells[place])) >= high - low:
                return False
    return True
