"""Deciding an audit: look for a run, the quick ways first, and try to refute what none reaches."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.arithmetic import Arithmetic, Possibilities
from exactbound.auditing.faults import BROKEN_RULES, Event, diagnose
from exactbound.auditing.guides import beam, steered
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

    def verdict(self) -> AuditVerdict:
        first = next(self.possible.particular())
        best, cause = LegalRun(self.program, first), None
        try:
            for run in chain(self.replayed_runs(), self.searched_runs(), self._beam_runs()):
                cause = cause or run.cause
                if run.reached == self.trace.steps:
                    return self._complete(run)
                if run.reached > best.reached:
                    best = run
                    # Most faults show between two lines, and then the rest need not be searched.
                    if found := self._refuted(self.trace.through(run.reached + 1), run.reached):
                        return self._illegal(run, found)
            if found := self._refuted(self.trace, 0):
                return self._illegal(best, found)
            for run in self._guided_runs():
                if run.reached == self.trace.steps:
                    return self._complete(run)
                best = max(best, run, key=lambda each: each.reached)
            return AuditVerdict(None, best, self._fault_as_written, cause)
        except NotDecided as limit:
            return AuditVerdict(None, best, None, str(limit))

    def replayed_runs(self) -> Iterator[LegalRun]:
        """Attempts in floating point. Like all the others, each prints as a part of the trace."""
        for arithmetic in self.possible.particular():
            for program in self._replayed_programs():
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

    def _guided_runs(self) -> Iterator[LegalRun]:
        """The slow attempts, which are worth making only for a trace that is not refuted."""
        for arithmetic in self._rounded():
            for program in self._constant_programs():
                if guide := steered(program, self.trace, arithmetic, self._attempt()):
                    yield exhibit(program, self.trace, arithmetic, self._attempt(), guide)
        if self.program.model.kind == "bounded" and not self._fault_as_written:
            from exactbound.auditing.free_sizes import fitted

            for arithmetic in self._rounded():
                guide = fitted(self.program, self.trace, arithmetic, self._attempt())
                yield exhibit(self.program, self.trace, arithmetic, self._attempt(), guide)

    @cached_property
    def _fault_as_written(self) -> Event | None:
        """The rule that the trace breaks if printing lost nothing, where that was not stated."""
        arithmetic = next(self.possible.particular())
        if self.possible.printed is None and (
            found := refute(self.program, self.trace, arithmetic, self._attempt())
        ):
            event = diagnose(self.program, self.trace, found, self._attempt())
            return event if event.finding in BROKEN_RULES else None
        return None

    def _refuted(self, trace: Trace, first: int) -> TraceRefutation | None:
        found = []
        for arithmetic in self.possible.widest():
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
            if any(self._may_overflow(arithmetic) for arithmetic in self.possible.widest()):
                return AuditVerdict(None, run, cause="these numbers are large enough to overflow")
            return AuditVerdict(False, run, Event.plain(trace.steps + 1, "not finite"))
        if run.updates and not any(run.updates) and program.order == "any" and _must_move(run):
            return AuditVerdict(None, run, cause="the trace never moves, though a row is violated")
        # What is left free can hide a broken rule in a rounding that never happened.
        free = program.model.kind == "bounded" or program.free_start
        still = (trace.values == trace.values[0]).all()
        if run.arithmetic.printing and (free or still) and self._fault_as_written:
            return AuditVerdict(None, run, self._fault_as_written)
        return AuditVerdict(True, run)

    def options_to_settle(self, verdict: AuditVerdict) -> Iterator[str]:
        """What was left open, each part of which widens the search."""
        program, possible = self.program, self.possible
        if verdict.limited:
            yield "--time-limit"
        if program.order == "any" and not verdict.fault:
            yield "--order"
        if verdict.run.reached == self.trace.steps and not verdict.fault:
            return
        if program.model.kind == "bounded":
            yield "--step"
        if program.free_start:
            yield "--start"
        if program.logged == "epoch" and not verdict.fault:
            yield "--logged"
        if possible.printed != "repr":
            yield "--printed"
        if possible.may_be_narrower and not verdict.fault:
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
