"""The usual slips. One is named only if a program that makes it can print the trace."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import tee
from operator import add, sub
from typing import Literal, NamedTuple, get_args

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.faults import Event
from exactbound.auditing.precision import approximate
from exactbound.auditing.program import Deviation, Logged, Program
from exactbound.auditing.rows import ScreenedRows
from exactbound.auditing.search import LegalRun
from exactbound.auditing.sizes import roundings
from exactbound.auditing.trace import Trace
from exactbound.auditing.verdict import Audit, likely_sizes
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import log2, shorten, shown
from exactbound.origin import Ties
from exactbound.readers.points import relations
from exactbound.support.budget import Work
from exactbound.system import System

SlipName = Literal[
    "tie rule",
    "logging",
    "first line",
    "sign",
    "classes",
    "bias first",
    "bias missing",
    "step size",
    "every row",
    "wrapping",
    "saturating",
    "decay",
    "order",
]

STEPS_PAST = 200  # how far past the fault a slip must go on to explain the trace
SLIP_SHARE = 0.2  # of the work that is left, for each slip
TIE_RULES: dict[Ties, str] = {
    "update": "a score of exactly 0 makes an update",
    "pass": "a score of exactly 0 makes no update, as when a loop tests < for <=",
    "negative": "a tie counts as the negative class, or the first of the classes",
}


@dataclass(frozen=True)
class Slip:
    """A program that differs as `description` says prints as the trace up to step `through`."""

    name: SlipName
    description: str
    through: int


class _Suspect(NamedTuple):
    name: SlipName
    description: str
    program: Program
    trace: Trace


def probable_slip(audit: Audit, fault: Event, work: Work) -> Slip | None:
    """Every slip gets the cheap test before any gets the thorough one."""
    trace = audit.trace.through(fault.step + STEPS_PAST)
    if fault.step > trace.steps:
        return None
    rounds = zip(
        (Audit.replayed_runs, Audit.searched_runs), tee(_suspects(audit.program, trace, fault))
    )
    possible = replace(audit.possible, trace=trace)
    with suppress(NotDecided):
        for runs, suspects in rounds:
            for name, description, program, lines in suspects:
                work.budget.check()
                attempt = Audit(program, lines, possible, work.share(SLIP_SHARE))
                too_soon = name == "order" and runs is Audit.replayed_runs
                if not too_soon and _any_complete(runs(attempt), lines):
                    return Slip(name, description, trace.steps)
    return None


def _any_complete(runs: Iterator[LegalRun], trace: Trace) -> bool:
    with suppress(NotDecided):
        return any(run.reached == trace.steps for run in runs)
    return False


def _suspects(program: Program, trace: Trace, fault: Event) -> Iterator[_Suspect]:
    """The most particular first, since a vaguer slip may explain the same trace."""
    for name, description, changed in _other_systems(program):
        yield _Suspect(name, description, replace(program, rows=ScreenedRows(changed)), trace)
    yield from _other_layouts(program, trace)
    for name, description, deviation in _deviations(program, trace):
        yield _Suspect(name, description, replace(program, deviation=deviation), trace)
    if program.rows.system.origin.labelled and not program.rows.system.origin.multiclass:
        words = "the two classes are the other way round; name the other with --positive"
        yield _Suspect("classes", words, program, _rewritten(trace, _negated))
    yield from _other_sizes(program, trace, fault)
    yield from _other_logs(program, trace)
    if program.order != "any" and program.logged != "epoch":
        words = "each step is legal by itself, so rows are skipped or taken in another order"
        yield _Suspect("order", words, replace(program, order="any"), trace)


def _other_systems(program: Program) -> Iterator[tuple[SlipName, str, System]]:
    system, origin = program.rows.system, program.rows.system.origin
    build = partial(System.from_scaled, denominators=system.denominators, b=system.b, origin=origin)
    if origin.labelled:
        for ties in get_args(Ties):
            if ties != origin.ties:
                changed = build(system.matrix, relations=relations(replace(origin, ties=ties)))
                yield (
                    "tie rule",
                    f"{TIE_RULES[ties]}; if that is meant, give --ties {ties}",
                    changed,
                )
    else:
        for old, new, words in ((">", ">=", "is passed over"), (">=", ">", "is stepped on")):
            if old in system.relations:
                swapped = [new if each == old else each for each in system.relations]
                changed = build(system.matrix, relations=swapped)
                yield "tie rule", f"a row with a·x = b {words}: < and <= are confused", changed
    if biases := origin.bias_columns(system.dimension):
        rows = (
            [0 if j in biases else entry for j, entry in enumerate(row)] for row in system.matrix
        )
        yield "bias missing", "the bias is never updated", build(rows, relations=system.relations)


def _other_layouts(program: Program, trace: Trace) -> Iterator[_Suspect]:
    system = program.rows.system
    if biases := system.origin.bias_columns(system.dimension):
        blocks = [[*range(j - biases.step + 2, j + 1), j - biases.step + 1] for j in biases]
        order = [j for block in blocks for j in block]
        words = "the bias comes first; log it last, or head its column bias"
        moved = _rewritten(trace, lambda cells: [cells[j] for j in order])
        yield _Suspect("bias first", words, program, moved)
    if program.scans or not program.free_start:
        first = [_plain(entry, trace) for entry in program.model.start]
        longer = _from_cells(trace, [first, *map(trace.cells, range(trace.steps + 1))])
        words = "the first line is not x₀; log the start as well"
        yield _Suspect("first line", words, replace(program, free_start=False), longer)


def _plain(entry: mpq, trace: Trace) -> str:
    whole = entry.denominator == 1 or trace.precision == "exact"
    return str(entry) if whole else repr(float(approximate([entry])[0]))


def _negated(cells: list[str]) -> list[str]:
    return [cell[1:] if cell[0] == "-" else f"-{cell}" for cell in cells]


def _rewritten(trace: Trace, change: Callable[[list[str]], list[str]]) -> Trace:
    return _from_cells(trace, [change(trace.cells(step)) for step in range(trace.steps + 1)])


def _from_cells(trace: Trace, lines: Sequence[list[str]]) -> Trace:
    written = Trace.written(trace.name, list(map(" ".join, lines)))
    return replace(written, precision=trace.precision)


def _other_sizes(program: Program, trace: Trace, fault: Event) -> Iterator[_Suspect]:
    model, projecting = program.model, program.model.kind == "projection"
    stated = model.relaxation if projecting else model.step_bound
    sizes = [] if projecting or not program.single_steps else likely_sizes(program, trace)
    if fault.move and fault.legal_move:
        move, legal = approximate(fault.move), approximate(fault.legal_move)
        sizes += roundings(float(approximate([stated])[0] * (move @ legal) / (legal @ legal)))
    if projecting and fault.eta and fault.slack and fault.row is not None:
        row = program.rows.system.row(fault.row)
        sizes += roundings(float(approximate([fault.eta / -fault.slack])[0] * _square(row)))
    if projecting:
        sizes += [mpq(tenths, 10) for tenths in range(1, 21)]
    for size in dict.fromkeys(sizes):
        if size != stated:
            option = "--relaxation" if projecting else "--step-bound"
            words = f"the {'relaxation' if projecting else 'step size'} is {shown(size)}"
            words += f", not {_as_typed(stated)}; if that is meant, give {option} {shown(size)}"
            yield _Suspect("step size", words, program.with_size(size), trace)


def _as_typed(size: mpq) -> str:
    """A size that came as a float, such as 0.1, is long when it is written out exactly."""
    nearest = approximate([size]).item()
    return repr(nearest).removesuffix(".0") if nearest == size else shown(size)


def _square(row: Vector) -> float:
    return float(np.square(approximate(row)).sum())


def _other_logs(program: Program, trace: Trace) -> Iterator[_Suspect]:
    model = program.model
    sizes = [model.step_bound, *likely_sizes(program, trace)] if model.kind == "bounded" else [None]
    order, option = (program.order, "") if program.scans else ("cyclic", "--order cyclic ")
    for logged in get_args(Logged):
        if logged != program.logged and (program.scans or logged == "epoch"):
            for size in sizes:
                changed = replace(program.with_size(size) if size else program, order=order)
                words = (
                    f"each line follows a whole {logged}"
                    if logged == "epoch"
                    else f"a line follows each {logged}"
                )
                words += f"; give {option}--logged {logged}"
                yield _Suspect("logging", words, replace(changed, logged=logged), trace)


def _deviations(program: Program, trace: Trace) -> Iterator[tuple[SlipName, str, Deviation]]:
    yield (
        "sign",
        "every update has the wrong sign",
        Deviation(lambda x, move: tuple(map(sub, x, move))),
    )
    yield "every row", "it updates on every row, violated or not", Deviation(on_every_row=True)
    low, high = trace.values.min(), trace.values.max()
    if 0 < max(high, -low) < 1e30:
        largest = mpq(float(max(high, -low)))
        # Two's complement holds −2ᵏ, but not 2ᵏ.
        limit = mpq(2) ** (log2(largest, "up") if -low > high else log2(largest, "down") + 1)
        whole = limit > 1 and not (trace.values % 1).any()
        bits = log2(limit, "up") + 1
        where = f"{bits} bits" if whole else f"±{shown(limit)}"
        yield "wrapping", f"the weights wrap round at {where}", _each(partial(_wrapped, limit))
        if whole:
            clipped = _each(lambda entry: min(max(entry, -limit), limit - 1))
            yield "saturating", f"the weights saturate at {bits} bits", clipped
        bound = mpq(repr(float(max(high, -low))))
        clipped = _each(lambda entry: min(max(entry, -bound), bound))
        yield "saturating", f"the weights are clipped to ±{shown(bound)}", clipped
        for bits in (8, 16, 32) if whole else ():
            score = Deviation(score=partial(_wrapped, mpq(2) ** (bits - 1)))
            yield "wrapping", f"the score a·x wraps round at {bits} bits", score
    for rate in _decay_rates(program, trace):
        words = f"the weights decay by {shown(100 * rate)}% a step"
        yield "decay", words, Deviation(partial(_decayed, 1 - rate, mpq(1)))
        yield "decay", words, Deviation(partial(_decayed, 1 - rate, 1 - rate))


def _each(change: Callable[[mpq], mpq]) -> Deviation:
    return Deviation(lambda x, move: tuple(map(change, map(add, x, move))))


def _wrapped(limit: mpq, value: mpq) -> mpq:
    return (value + limit) % (2 * limit) - limit


def _decayed(keep: mpq, gain: mpq, x: Vector, move: Vector) -> Vector:
    return tuple(shorten(keep * entry + gain * step, "down") for entry, step in zip(x, move))


def _decay_rates(program: Program, trace: Trace) -> list[mpq]:
    """Fit x − Σ steps = −ρ·Σ x by least squares, with the step nearest to each move."""
    if program.model.kind == "projection" or not program.single_steps or not trace.steps:
        return []
    steps = approximate([program.model.step_bound]) * program.rows.A
    steps, moves = np.vstack([steps, np.zeros(steps.shape[1])]), np.diff(trace.values, axis=0)
    nearest = steps[(moves @ steps.T - (steps * steps).sum(axis=1) / 2).argmax(axis=1)]
    lost = np.cumsum(nearest - moves, axis=0)
    moving = moves.any(axis=1, keepdims=True)
    sums = [np.cumsum(ends * moving, axis=0) for ends in (trace.values[:-1], trace.values[1:])]
    rates = (roundings(float((lost * each).sum() / (each * each).sum()))[:2] for each in sums)
    return [rate for rate in dict.fromkeys(each for some in rates for each in some) if rate < 1]
