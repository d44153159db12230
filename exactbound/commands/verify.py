"""Checking a certificate. The mathematics is all in `exactbound.checker`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Unpack

from gmpy2 import mpq

from exactbound.checker import parser
from exactbound.checker.claim import Claim
from exactbound.checker.errors import Malformed
from exactbound.checker.rules import QUICKEST_FIRST
from exactbound.checker.words import describe
from exactbound.commands.accounts import verify as account
from exactbound.commands.against import Comparison, compare
from exactbound.commands.base import Options, Result, Source, as_system
from exactbound.commands.watch import Watch
from exactbound.errors import InputError, NotDecided, quoted
from exactbound.exact.numbers import Number, rational
from exactbound.readers.options import ReadOptions, flag
from exactbound.steps import OrderName
from exactbound.support.answers import Answer
from exactbound.support.arrays import Labels
from exactbound.support.budget import Budget, required
from exactbound.support.files import FilePath
from exactbound.support.keywords import public

ClaimMethod = Literal[
    "feasible", "infeasible", "margin", "kappa", "witness", "widths",
    "stationary", "bitlength", "lattice", "horizon", "fejer", "ladder", "paper",
    "epochs", "most-violated", "random", "centred", "polytope", "orbit",
]  # fmt: skip


@dataclass(frozen=True)
class CheckedClaim:
    """`holds` is None if the claim was not checked. Unless it holds, `reason` says why.

    A claim about random runs has a `failure_probability`, which its statement gives too.
    """

    method: str
    statement: str
    holds: bool | None
    reason: str | None
    failure_probability: mpq | None = None


@dataclass(frozen=True, repr=False)
class VerifyResult(Result, Answer):
    """True if the claims asked for hold: all of them, or those of `method`.

    `instance` says in words what they are about, and `order` which runs they cover.
    """

    holds: bool | None
    instance: str
    claims: tuple[CheckedClaim, ...]
    order: str
    updates: mpq | None = None
    failure_probability: mpq | None = None
    method: str | None = None
    against: Comparison | None = None
    source_name: str = field(default="", repr=False)

    @property
    def answer(self) -> bool | None:
        return self.holds

    def lines(self) -> Iterator[str]:
        return account.lines(self)


@public
def verify(
    certificate: FilePath,
    *,
    against: Source | None = None,
    y: Labels | None = None,
    method: ClaimMethod | None = None,
    order: OrderName | None = None,
    horizon: Number | None = None,
    failure_probability: Number | None = None,
    time_limit: float | None = None,
    **options: Unpack[Options],
) -> VerifyResult:
    """Check the claims of a certificate. The result is true only if they hold.

    certificate: the file to check
    against: a file, system or table that the certificate must be about; the rows and the start
        are always compared, and the rest of the model where it or a keyword states that
    y: the labels, if `against` holds points
    method: check only the claims of this method
    order, horizon, failure_probability: the order that the certificate must state, and its T and δ;
        in an order that is not random, some bound must cover `horizon` updates
    time_limit: the seconds to spend at most; quick claims are checked first

    The other keywords describe `against`.
    """
    budget = Budget.of(time_limit)
    ordering = {"order": order, "horizon": horizon, "failure_probability": failure_probability}
    given: dict[str, Any] = {**options, **ordering, "y": y}
    given = {name: value for name, value in given.items() if value is not None}
    if against is None and given:
        stray = flag(next(iter(given)))
        raise InputError(f"{stray} describes the file to compare with: add --against FILE")
    instance, claims = contents = _read(certificate)
    present = dict.fromkeys(claim.method for claim in claims)
    if method is not None and method not in present:
        listed = ", ".join(present)
        raise InputError(f"no claim has the method {quoted(method)}; there are {listed}")

    system = comparison = None
    if against is not None:
        reading = {name: given[name] for name in ReadOptions.__annotations__ if name in given}
        system = as_system(against, y, **reading)
        comparison = compare(contents, system, given)
    differs = comparison is not None and comparison.difference is not None

    checked = []
    for claim in sorted(claims, key=lambda claim: QUICKEST_FIRST.index(type(claim))):
        if differs:
            checked.append(_outcome(claim, None, "the instance differs"))
        elif method not in (None, claim.method):
            checked.append(_outcome(claim, None, "it was not asked for"))
        else:
            checked.append(_check(claim, budget))
    answers = {claim.holds for claim in checked if method in (None, claim.method)}
    return VerifyResult(
        holds=False if differs or False in answers else None if None in answers else True,
        instance=describe(instance),
        claims=tuple(checked),
        order=instance.order,
        updates=_optional(instance.updates),
        failure_probability=_optional(instance.failure_probability),
        method=method,
        against=comparison,
        source_name=str(against) if isinstance(against, str | PathLike) else "the given system",
        system=system,
    )


def _read(path: FilePath) -> parser.Certificate:
    try:
        with required(f"reading {path}", 1) as advance:
            return parser.read(Path(path), lambda _what, _done, rows: advance(1 / rows))
    except Malformed as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path}: it is too large for the memory at hand") from None


def _check(claim: Claim, budget: Budget) -> CheckedClaim:
    try:
        budget.check()
        with Watch(claim, budget) as watch:
            fault = claim.fault(watch)
    except NotDecided as error:
        return _outcome(claim, None, str(error))
    except (MemoryError, RecursionError):
        return _outcome(claim, None, "the check ran out of memory")
    return _outcome(claim, fault is None, fault)


def _outcome(claim: Claim, holds: bool | None, reason: str | None) -> CheckedClaim:
    probability = _optional(claim.failure_probability())
    return CheckedClaim(claim.method, claim.in_words(), holds, reason, probability)


def _optional(value: Number | None) -> mpq | None:
    return None if value is None else rational(value)
