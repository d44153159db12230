"""How far can an iterate ever get?"""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Unpack

from exactbound.bounds import fejer
from exactbound.bounds.base import Bound, Problem, lines_of
from exactbound.bounds.bitlength import bits_of
from exactbound.bounds.ranges import Ranges, coordinate_ranges, weight_bits
from exactbound.bounds.table import METHODS, Attempts, attempt, usual_methods
from exactbound.certificate import (
    Claim,
    bound_claim,
    feasible_claim,
    infeasible_claim,
    write_certificate,
)
from exactbound.commands.base import Result, Source, Status, as_system
from exactbound.errors import InputError, quoted
from exactbound.exact.numbers import whole_number
from exactbound.feasibility import Verdict
from exactbound.readers import ReadOptions
from exactbound.steps import StepModel
from exactbound.support.budget import Budget
from exactbound.support.files import FilePath
from exactbound.volumes.cluster import connected

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from exactbound.witness import Witness

VERDICT_SHARE = 0.6
MAX_HORIZON = 10**18


@dataclass(frozen=True)
class Certification(Result):
    """`bound` is the best of `methods`, and None only if no method gave one.

    `skipped` says what was past the limits, and `inapplicable` whose hypotheses fail. `ranges`
    holds each coordinate, and `bits` the signed bits of each weight under the constant step U,
    where that keeps weights whole. `witness` is a legal run that gets far.
    """

    rows: int
    dimension: int
    rank: int
    bit_length: int
    feasible: bool | None
    bound: Bound | None
    methods: dict[str, Bound]
    skipped: dict[str, str]
    inapplicable: dict[str, str]
    model: StepModel = field(repr=False)
    horizon: int | None = None
    ranges: Ranges | None = None
    bits: tuple[int, ...] | None = None
    witness: "Witness | None" = None

    @property
    def status(self) -> Status:
        return Status.ANSWERED if self.bound else Status.NOT_DECIDED


def certify(
    source: Source,
    *,
    method: str | None = None,
    tight: bool = False,
    horizon: int | str | None = None,
    step: str | None = None,
    step_bound: Any = None,
    relaxation: Any = None,
    start: Any = None,
    time_limit: float | None = None,
    output: FilePath | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    checkpoint: FilePath | None = None,
    **reading: Unpack[ReadOptions],
) -> Certification:
    """Bound every iterate of every run, for ever or for `horizon` steps.

    `tight` adds the slower methods and a witness. `output` names a certificate to write.

    >>> from exactbound import System
    >>> print(certify(System([[1, 0], [0, 1], [-1, 0], [0, -1]])).bound.norm_squared)
    2
    """
    budget = Budget.of(time_limit)
    if method is not None and method not in METHODS:
        raise InputError(f"there is no method {quoted(method)}; choose from {', '.join(METHODS)}")
    steps = None if horizon is None else whole_number(horizon, "the horizon")
    if steps is not None and steps > MAX_HORIZON:
        raise InputError(f"the horizon is past the limit of {MAX_HORIZON:,} steps")
    system = as_system(source, **reading)
    model = StepModel.of(
        system, step=step, step_bound=step_bound, relaxation=relaxation, start=start
    )
    with connected(system, executor, scheduler, checkpoint) as cluster:
        problem = Problem(system, model, budget, steps, cluster)
        verdict = replace(problem, budget=budget.share(VERDICT_SHARE)).shared(fejer.verdict)
        attempts = attempt(problem, [method] if method else usual_methods(tight))
    if method in attempts.inapplicable:
        raise InputError(f"the method {method} does not apply: {attempts.inapplicable[method]}")
    witness = _witness(problem, attempts.best) if tight else None
    if output is not None and attempts.bounds:
        write_certificate(output, system, model, _claims(problem, attempts, verdict, witness))
    ranges = coordinate_ranges(attempts.bounds.values(), system.dimension)
    return Certification(
        len(system),
        system.dimension,
        problem.shared(lines_of).rank,
        problem.shared(bits_of),
        verdict.feasible,
        attempts.best,
        *attempts,
        model,
        steps,
        ranges,
        weight_bits(problem, ranges) if ranges else None,
        witness,
    )


def _witness(problem: Problem, best: Bound | None) -> "Witness":
    from exactbound.bounds import orbit
    from exactbound.witness import find_witness

    if problem.model.kind == "constant":
        return problem.shared(orbit.witness)
    ceiling = best.norm_squared if best else None
    return find_witness(problem.system, problem.model, problem.budget, problem.horizon, ceiling)


def _claims(
    problem: Problem, attempts: Attempts, verdict: Verdict, witness: "Witness | None"
) -> list[Claim]:
    # Every certificate has a bound that is quick to check, whichever method was asked for.
    quick = attempts.bounds.get("lattice") or attempt(problem, ["lattice"]).bounds.get("lattice")
    bounds = {"lattice": quick, **attempts.bounds} if quick else attempts.bounds
    claims = [bound_claim(bound) for bound in bounds.values()]
    if verdict.point is not None:
        claims.append(feasible_claim(verdict.point))
    if verdict.multipliers is not None:
        claims.append(infeasible_claim(verdict.multipliers))
    return claims if witness is None else [*claims, witness.claim()]
