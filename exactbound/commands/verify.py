"""Checking a certificate. The mathematics is all in `exactbound.checker`."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, inf
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from gmpy2 import mpq

from exactbound import checker
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.errors import InputError, NotDecided, quoted
from exactbound.readers.options import ReadOptions, flag
from exactbound.readers.source import read_text
from exactbound.steps import StepModel
from exactbound.support.budget import Advance, Budget, progress
from exactbound.support.files import FilePath
from exactbound.system import System

# Without a time limit, a check of more than these, which would take days or fill the memory, is
# given up. Pruning may end an enumeration of subsets early, so that first gets so many reports.
HOPELESS = {"subsets": 10**12, "parts of a basis": 2**22, "sets": 10**7, "states": 3 * 10**7}
REPORTS_ALLOWED = 10_000
SUBSETS_A_SECOND = 10**6


@dataclass(frozen=True)
class CheckedClaim:
    """`holds` is None if the claim was not checked. Unless it holds, `reason` says why."""

    method: str
    statement: str
    holds: bool | None
    reason: str | None


@dataclass(frozen=True)
class Comparison:
    """Which parts were compared with the other source, and the first that differs."""

    compared: tuple[str, ...]
    difference: str | None


@dataclass(frozen=True)
class VerifyResult(Result):
    """`holds` speaks of the claims asked for: all of them, or those of `method`."""

    holds: bool | None
    instance: str
    claims: tuple[CheckedClaim, ...]
    method: str | None = None
    against: Comparison | None = None

    @property
    def status(self) -> Status:
        return Status.of(self.holds)


def verify(
    certificate: FilePath,
    *,
    against: Source | None = None,
    method: str | None = None,
    time_limit: float | None = None,
    step: str | None = None,
    step_bound: Any = None,
    relaxation: Any = None,
    start: Any = None,
    **reading: Unpack[ReadOptions],
) -> VerifyResult:
    """Check the claims of a certificate, and that it is about the system `against`.

    The start and the step model are compared where the options or that system give them.
    """
    watch = _Watch(Budget.of(time_limit), patient=time_limit is not None)
    stepping = {"step": step, "step_bound": step_bound, "relaxation": relaxation, "start": start}
    given = {name: value for name, value in stepping.items() if value is not None}
    if against is None and (stray := [*given, *reading]):
        raise InputError(f"{flag(stray[0])} describes the file to compare with: add --against FILE")
    rules, claims = _read(certificate, watch)
    present = dict.fromkeys(name for name, _ in claims)
    if method is not None and method not in present:
        raise InputError(
            f"no claim has the method {quoted(method)}; there are {', '.join(present)}"
        )
    comparison = None if against is None else _compare(rules, against, given, reading)
    differs = comparison is not None and comparison.difference is not None

    def check(name: str, claim: dict[str, Any]) -> CheckedClaim:
        statement = checker.restate(name, claim)
        if differs or method not in (None, name):
            reason = "the instance differs" if differs else "it was not asked for"
            return CheckedClaim(name, statement, None, reason)
        try:
            fault = watch.over(rules, name, claim)
        except NotDecided as error:
            return CheckedClaim(name, statement, None, str(error))
        return CheckedClaim(name, statement, fault is None, fault)

    quickest_first = sorted(claims, key=lambda claim: [*checker.STATEMENTS].index(claim[0]))
    checked = tuple(check(*claim) for claim in quickest_first)
    answers = {claim.holds for claim in checked if method in (None, claim.method)}
    holds = False if differs or False in answers else None if None in answers else True
    return VerifyResult(holds, str(rules), checked, method, comparison)


class _Watch:
    """Hears the checker's reports: shows them as progress, and stops it at the limits."""

    def __init__(self, budget: Budget, patient: bool) -> None:
        self.budget, self.patient = budget, patient

    def over(self, rules: checker.Checker, method: str, claim: dict[str, Any]) -> str | None:
        self.budget.check()
        self.method, self.reports, self.total = method, 0, 0
        try:
            with ExitStack() as self.stack:
                return rules.fault(method, claim)
        except (MemoryError, RecursionError):
            raise NotDecided("the check ran out of memory") from None

    def __call__(self, what: str, done: int, total: int) -> None:
        self.budget.check()
        self.reports += what == "subsets"
        may_be_pruned = what == "subsets" and self.reports <= REPORTS_ALLOWED
        if total > HOPELESS.get(what, inf) and not (self.patient or may_be_pruned):
            raise NotDecided(f"it takes {_cost(what, total)}; a time limit lets it go on")
        if total > self.total:  # the progress shown is that of the largest count
            self.stack.close()
            task = f"checking {self.method}: {_cost(what, total)}"
            self.advance: Advance = self.stack.enter_context(progress(task, 1))
            self.what, self.done, self.total = what, 0, total
        if what == self.what:
            self.advance((done - self.done) / total)
            self.done = done
        else:
            self.advance(0)


def _cost(what: str, total: int) -> str:
    cost = (
        f"up to {total:,} {what}"
        if total < 10**15
        else f"up to {checker.shown(total, ceil)} {what}"
    )
    if what == "subsets" and total > SUBSETS_A_SECOND:
        cost += f", or {checker.shown(-(-total // SUBSETS_A_SECOND), ceil)} s at a million a second"
    return cost


def _read(
    path: FilePath, watch: _Watch
) -> tuple[checker.Checker, list[tuple[str, dict[str, Any]]]]:
    try:
        return checker.read(Path(path), watch)
    except checker.Refusal as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: it is too large for the memory at hand") from None


def _compare(
    rules: checker.Checker, source: Source, given: dict[str, Any], reading: ReadOptions
) -> Comparison:
    system = as_system(source, **reading)
    model, named = StepModel.of(system, **given), given.keys() | _keys(source)
    unbounded = "step_bound" in given and rules.step == "projection"  # U then limits no step
    parts = {  # whether it is given, and whether it agrees
        "the start": (
            named & {"start", "x0"} or any(system.start),
            all(map(_same, model.start, rules.start.entries())),
        ),
        "the step bound": (
            named & {"step_bound", "U"} or system.step_bound != 1,
            _same(model.step_bound, rules.U) and not unbounded,
        ),
        "the kind of step": (named & {"step", "relaxation"}, model.kind == rules.step),
        "the relaxation": (named & {"relaxation"}, _same(model.relaxation, rules.lam)),
    }
    agreed = {name: agrees for name, (is_given, agrees) in parts.items() if is_given}
    differences = (f"{name} differs" for name, agrees in agreed.items() if not agrees)
    difference = next(_row_differences(rules, system), None) or next(differences, None)
    return Comparison(("the rows", *agreed), difference)


def _keys(source: Source) -> set[str]:
    """What a JSON instance states: its System cannot tell a stated x₀ = 0 or U = 1 from none."""
    if not isinstance(source, str | PathLike):
        return set()
    if not Path(source).is_file():  # a pipe cannot be read again, and may have stated both
        return {"x0", "U"}
    try:
        data = json.loads(read_text(source), parse_int=str, parse_float=str)
    except ValueError:
        return set()
    return set(data) if isinstance(data, dict) else set()


def _row_differences(rules: checker.Checker, system: System) -> Iterator[str]:
    if (len(rules.rows), rules.n) != (len(system), system.dimension):
        yield f"A is {len(rules.rows)} × {rules.n}, not {len(system)} × {system.dimension}"
    for i, (a, relation, b) in enumerate(rules.rows):
        theirs = (system.numerators[i], system.denominators[i]), system.relations[i]
        if (a, relation) != theirs or not _same(system.b[i], b):
            yield f"{system.row_names[i]} differs"


def _same(ours: mpq, theirs: Fraction) -> bool:
    return bool(ours == mpq(*theirs.as_integer_ratio()))
