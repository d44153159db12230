"""The claims that go into a certificate of `certify`."""

from dataclasses import replace
from typing import TYPE_CHECKING

from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.table import attempt, by_size
from exactbound.bounds.widths import Registers
from exactbound.certificate import (
    Claim,
    bound_claim,
    feasible_claim,
    infeasible_claim,
    write_certificate,
)
from exactbound.feasibility import Verdict
from exactbound.support.files import FilePath

if TYPE_CHECKING:
    from exactbound.commands.certify import CertifyResult


def write_claims(
    path: FilePath, problem: Problem, verdict: Verdict, result: "CertifyResult"
) -> None:
    claims: list[Claim] = []
    _add_bounds(claims, problem, _bounds(problem, result))
    if result.safe:
        lifetimes = {result.safe.weights, result.safe.scores}
        for updates in sorted(each for each in lifetimes if isinstance(each, int)):
            within = attempt(replace(problem, horizon=updates), ["horizon"])
            _add_bounds(claims, problem, list(within.bounds.values()))
    if verdict.point is not None:
        claims.append(feasible_claim(verdict.point))
    if verdict.multipliers is not None:
        claims.append(infeasible_claim(verdict.multipliers))
    if result.witness is not None:
        claims.append(result.witness.claim())
    write_certificate(
        path,
        problem.system,
        problem.model,
        claims,
        order=problem.order,
        updates=problem.horizon if problem.order == "random" else None,
        failure_probability=problem.failure_probability,
    )


def _bounds(problem: Problem, result: "CertifyResult") -> list[Bound]:
    bounds = dict(result.methods)
    if problem.order != "any":
        return [
            each for each in bounds.values() if each is result.bound or each.method == problem.order
        ]
    # There is always a bound that is quick to check, whichever method was asked for.
    if "lattice" not in bounds:
        bounds = attempt(problem, ["lattice"]).bounds | bounds
    return list(bounds.values())


def _add_bounds(claims: list[Claim], problem: Problem, bounds: list[Bound]) -> None:
    """The bounds, and then the widths that the least of them and those with ranges prove."""
    places = {bound.method: len(claims) + offset for offset, bound in enumerate(bounds)}
    claims += map(bound_claim, bounds)
    registers = Registers.of(problem)
    if registers and (widths := registers.widths(bounds)):
        best = min(bounds, key=by_size)
        used = [places[bound.method] for bound in bounds if bound is best or bound.ranges]
        claims.append({"method": "widths", "bounds": used, **vars(widths)})
