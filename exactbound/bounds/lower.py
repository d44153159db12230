"""Runs that get far, which bound the worst case and the bits that it needs from below."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.bounds import orbit
from exactbound.bounds.base import Problem
from exactbound.bounds.table import Attempts
from exactbound.bounds.widths import Registers
from exactbound.exact.numbers import Vector
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import follow
from exactbound.witness import Witness, find_witness

CONSTANT_UPDATES = 1_000_000
PROJECTIONS = 2_000
RUN_SHARE = 0.1


@dataclass(frozen=True)
class Reached:
    """An exact run in the order asked for is at `x` after `steps` steps."""

    norm_squared: mpq
    x: Vector
    steps: int


class Farthest(NamedTuple):
    witness: Witness | None
    reached: Reached | None
    needed_bits: tuple[int, ...] | None


def farthest_run(problem: Problem, attempts: Attempts) -> Farthest:
    if problem.order != "any":
        reached = _run_in_order(problem)
        # A random run may be one of the few that its bound leaves out, so it proves no need.
        needed = None if problem.order == "random" else _needed_at(problem, reached.x)
        return Farthest(None, reached, needed)
    if problem.model.kind == "constant":
        witness = problem.shared(orbit.witness)
        registers, closed = Registers.of(problem), attempts.bounds.get("orbit")
        if registers and closed and closed.ranges:
            return Farthest(witness, None, registers.needed(closed.ranges))
        return Farthest(witness, None, _needed_at(problem, witness.x))
    system, model, budget = problem.system, problem.model, problem.budget
    ceiling = attempts.best.norm_squared if attempts.best else None
    witness = find_witness(system, model, budget, problem.horizon, ceiling)
    if model.kind == "projection":
        return Farthest(witness, None, None)
    # The registers are for steps of full size, so only a run of such steps shows what they need.
    constant = replace(model, kind="constant")
    full = find_witness(system, constant, budget.share(RUN_SHARE), problem.horizon, ceiling)
    return Farthest(witness, None, _needed_at(problem, full.x))


def _run_in_order(problem: Problem) -> Reached:
    assert problem.order != "any"
    order = "cyclic" if problem.order == "epochs" else problem.order
    steps = PROJECTIONS if problem.model.kind == "projection" else CONSTANT_UPDATES
    if problem.horizon is not None:
        steps = min(steps, problem.horizon)
    rule = Rule.of(problem.system, problem.model, order=order)
    records = follow(rule, steps, problem.budget.share(RUN_SHARE), counting=False).records
    return Reached(records.norm_squared, records.peak.x, records.peak.time)


def _needed_at(problem: Problem, x: Vector) -> tuple[int, ...] | None:
    registers = Registers.of(problem)
    ends = tuple((min(pair), max(pair)) for pair in zip(problem.model.start, x))
    return registers.needed(ends) if registers else None
