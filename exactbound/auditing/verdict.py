"""Deciding an audit: look for a run, the quick ways first, and try to refute what none reaches."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic, Possibilities
from exactbound.auditing.faults import BROKEN_RULES, Event, diagnose
from exactbound.auditing.guides import beam, steered
from exactbound.auditing.precision import FLOAT32, FLOAT64
from exactbound.auditing.printing import significant
from exactbound.auditing.program import Program
from exactbound.auditing.replay import replays
from exactbound.auditing.search import LegalRun, TraceRefutation, exhibit, refute
from exactbound.auditing.sizes import roundings
from exactbound.auditing.steps import may_overflow
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.support.budget import Work

BEAM_WIDTHS = (32, 1024)
SAMPLED_MOVES = 25
TELLING_DIGITS = 14  # a format this fine shows the rounding of float32
ATTEMPT_SHARE = 0.7  # of the work that is left


@dataclass(frozen=True)
class AuditVerdict:
    """`run` is the longest exhibited. `fault` is proved, unless `holds` is None.

    Then it is the fault that the trace has if printing lost nothing, and `cause` may name a limit.
    """

    holds: bool | None
    run: LegalRun
    fault: Event | None = None
    cause: str | None = None

    @property
    def limited(self) -> bool:
        return "time limit" in (self.cause or "")


@dataclass
class Audit:
    program: Program
    trace: Trace
    possible: Possibilities
    work: Work
    may_be_mixed: bool = True

    def verdict(self) -> AuditVerdict:
        first = next(self.possible.particular())
        best, cause = LegalRun(self.program, first), None
        try:
            for run in chain(self.replayed_runs(), self.searched_runs(), self._beam_runs()):
                cause = cause or run.cause
                self.may_be_mixed = self.may_be_mixed and not _shows_float64(run, self.trace)
                if run.reached == self.trace.steps:
                    return self._complete(run)
                if run.reached > best.reached:
                    best = run
                    # Most faults show between two lines, and then the rest need not be searched.
                    if found := self._refuted(self.trace.through(run.reached + 1), run.reached):
                        return self._illegal(run, found)
            if found := self._refuted(self.trace, 0):
                return self._illegal(best, found)
            for run in self._guided_runs(best.program):
                if run.reached == self.trace.steps:
                    return self._complete(run)
                best = max(best, run, key=lambda each: each.reached)
            # Unless rounding helped some run along, the trace as written is worth telling of.
            fault = self._broken_rule if best.arithmetic.printing else self._fault_as_written
            return AuditVerdict(None, best, fault, cause)
        except NotDecided as limit:
            return AuditVerdict(None, best, None, str(limit))

    def replayed_runs(self) -> Iterator[LegalRun]:
        """Attempts in floating point. Like all the others, each prints as a part of the trace."""
        for arithmetic in self.possible.particular():
            for program in self._replayed_programs():
                yield from replays(program, self.trace, arithmetic, self._attempt())
        # Only a replay that is right to the bit is taken to show that precisions were mixed.
        for arithmetic in self.possible.mixed():
            for program in self._constant_programs() if self.may_be_mixed else ():
                yield from replays(program, self.trace, arithmetic, self._attempt())

    def searched_runs(self) -> Iterator[LegalRun]:
        for arithmetic in self.possible.particular():
            if not (arithmetic.printing and self.program.model.kind == "bounded"):
                yield exhibit(self.program, self.trace, arithmetic, self._attempt())
        for arithmetic in self._rounded():
            for program in self._particular_programs():
                yield exhibit(program, self.trace, arithmetic, self._attempt())

    def _beam_runs(self) -> Iterator[LegalRun]:
        if self.program.order == "any" and self.program.single_steps:
            for arithmetic in self._rounded():
                for program in self._sized_programs():
                    yield from self._by_beam(program, arithmetic)

    def _attempt(self) -> Work:
        self.work.budget.check()
        return self.work.share(ATTEMPT_SHARE)

    def _rounded(self) -> Iterator[Arithmetic]:
        return (each for each in self.possible.particular() if each.printing)

    def _sized_programs(self) -> Iterator[Program]:
        """The program itself or, where it leaves the size free, those with a likely fixed one."""
        model = self.program.model
        if model.kind != "bounded":
            yield self.program
            return
        yield self.program.with_size(model.step_bound)
        sizes = likely_sizes(self.program, self.trace)
        yield from (self.program.with_size(size) for size in sizes if size < model.step_bound)

    def _constant_programs(self) -> Iterator[Program]:
        return (each for each in self._sized_programs() if each.model.kind == "constant")

    def _replayed_programs(self) -> Iterator[Program]:
        if self.program.model.kind != "projection":
            return self._sized_programs()
        return chain([self.program], self._particular_programs())

    def _particular_programs(self) -> Iterator[Program]:
        """Programs that leave less open, so that each of their runs is one of this program."""
        for program in self._sized_programs():
            if program is not self.program:
                yield program
            if program.order == "any":
                yield replace(program, order="cyclic", logged="update")
                yield replace(program, order="cyclic", logged="visit")
                yield replace(program, order="most-violated", logged="update")

    def _by_beam(self, program: Program, arithmetic: Arithmetic) -> Iterator[LegalRun]:
        with suppress(NotDecided):
            for width in BEAM_WIDTHS:
                guide, narrowed = beam(program, self.trace, arithmetic, self._attempt(), width)
                if guide:
                    yield exhibit(program, self.trace, arithmetic, self._attempt(), guide)
                if not narrowed:
                    return

    def _guided_runs(self, likeliest: Program) -> Iterator[LegalRun]:
        """The slow attempts, which are worth making only for a trace that is not refuted."""
        program = replace(self.program, model=likeliest.model)
        for arithmetic in self._rounded() if program.model.kind == "constant" else ():
            if guide := steered(program, self.trace, arithmetic, self._attempt()):
                yield exhibit(program, self.trace, arithmetic, self._attempt(), guide)
        if self.program.model.kind == "bounded" and not self._broken_rule:
            from exactbound.auditing.free_sizes import fitted

            for arithmetic in self._rounded():
                guide = fitted(self.program, self.trace, arithmetic, self._attempt())
                yield exhibit(self.program, self.trace, arithmetic, self._attempt(), guide)

    @cached_property
    def _fault_as_written(self) -> Event | None:
        """The trace's fault if printing lost nothing, where that was not stated."""
        arithmetic = next(self.possible.particular())
        if self.possible.printed is None and (
            found := refute(self.program, self.trace, arithmetic, self._attempt())
        ):
            return diagnose(self.program, self.trace, found, self._attempt())
        return None

    @property
    def _broken_rule(self) -> Event | None:
        fault = self._fault_as_written
        return fault if fault and fault.finding in BROKEN_RULES else None

    def _refuted(self, trace: Trace, first: int) -> TraceRefutation | None:
        found = []
        for arithmetic in self.possible.widest(self.may_be_mixed):
            if not (refutation := refute(self.program, trace, arithmetic, self.work, first)):
                return None
            found.append(refutation)
        return max(found, key=lambda refutation: refutation.step)

    def _illegal(self, run: LegalRun, refutation: TraceRefutation) -> AuditVerdict:
        if run.reached >= refutation.step:
            raise AssertionError(f"step {refutation.step} was both exhibited and refuted")
        return AuditVerdict(False, run, diagnose(self.program, self.trace, refutation, self.work))

    def _complete(self, run: LegalRun) -> AuditVerdict:
        """A run has been exhibited for every finite line."""
        program, trace = self.program, self.trace
        if trace.overflow is not None:
            if any(
                self._may_overflow(arithmetic)
                for arithmetic in self.possible.widest(self.may_be_mixed)
            ):
                return AuditVerdict(None, run, cause="these numbers are large enough to overflow")
            return AuditVerdict(False, run, Event.plain(trace.steps + 1, "not finite"))
        model, still = program.model, (trace.values == trace.values[0]).all()
        idle = not any(run.updates) or (still and model.kind == "bounded")
        if idle and _must_move(run):
            return AuditVerdict(None, run, cause="the trace never moves, though a row is violated")
        # What is left free can hide a broken rule in a rounding that never happened.
        free = model.kind == "bounded" or (model.kind == "constant" and program.free_start)
        if run.arithmetic.printing and (free or still) and self._broken_rule:
            return AuditVerdict(None, run, self._broken_rule)
        return AuditVerdict(True, run)

    def options_to_settle(self, verdict: AuditVerdict) -> Iterator[str]:
        """What was left open, each part of which widens the search."""
        program, possible = self.program, self.possible
        if verdict.limited:
            yield "--time-limit"
        if program.order == "any" and not (verdict.fault and self._broken_rule):
            yield "--order"
        if verdict.run.reached == self.trace.steps and not verdict.fault:
            if self.trace.overflow is None and program.logged == "update":
                yield "--logged"
            return
        if program.model.kind == "bounded":
            yield "--step"
        if program.free_start:
            yield "--start"
        if possible.printed != "repr":
            yield "--printed"
        if not possible.precision_known and (self.may_be_mixed or possible.may_be_narrower):
            yield "--precision"

    def _may_overflow(self, arithmetic: Arithmetic) -> bool:
        last = arithmetic.box(self.trace, self.trace.steps).magnitudes.max()
        return bool(arithmetic.precision and may_overflow(self.program, arithmetic.precision, last))


def likely_sizes(program: Program, trace: Trace) -> list[mpq]:
    """Plain sizes near that of the first moves, each taken along its best-aligned row."""
    rows, moves = program.rows, np.diff(trace.values[: 20 * SAMPLED_MOVES], axis=0)
    moves = moves[moves.any(axis=1)][:SAMPLED_MOVES]
    if not len(moves) or not rows.sides:
        return []
    lengths = moves @ rows.A.T / rows.norms
    best = abs(lengths).argmax(axis=1)
    sizes = abs(lengths[np.arange(len(moves)), best]) / rows.norms[best]
    estimate = float(np.median(sizes))
    # Coarse printing hides the short moves, so the estimate may be well above the size.
    return list(dict.fromkeys(roundings(estimate) + roundings(10 ** np.floor(np.log10(estimate)))))


def _must_move(run: LegalRun) -> bool:
    model, x = run.program.model, run.start or ()
    return any(side.violated(x) and model.full_size(side, x) for side in run.program.rows.sides)


def _shows_float64(run: LegalRun, trace: Trace) -> bool:
    """Whether it repeats, unrounded, a step that float32 operands would have changed.

    That is a step on a row that is not float32 or, if all rows are, one whose product is not.
    """
    if run.arithmetic != Arithmetic(FLOAT64) or not any(run.updates):
        return False
    opening = trace.text(slice(SAMPLED_MOVES)).split()
    if max(len(significant(cell)[0]) for cell in opening) < TELLING_DIGITS:
        return False
    A = run.program.rows.A
    updates = [each for line in islice(filter(None, run.updates), SAMPLED_MOVES) for each in line]
    used = A[[each.sides[0] for each in updates]]
    if (FLOAT32.nearest(A) == A).all():
        used = used * np.array([[float(each.eta or 0)] for each in updates])
    return bool((abs(FLOAT32.nearest(used) - used) > 2.0**-30 * abs(used)).any())
