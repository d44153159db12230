"""The exact worst case under a constant step.

With rational data and a constant step, every iterate lies on a shifted lattice. The iterates are
bounded, so only finitely many points can be reached. A search that has followed every violated
side from every point it has met has therefore met them all, and their greatest norm is both a
bound and attained. A search that stops early proves no bound.
"""

from contextlib import suppress

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided
from exactbound.witness import Witness, find_witness
from exactbound.witness.orbit import Orbit, search
from exactbound.witness.run import farthest


def bound(problem: Problem) -> Bound:
    if problem.model.kind != "constant":
        raise Inapplicable("the orbit is finite only under a constant step")
    orbit = problem.shared(_orbit)
    if not orbit.complete:
        raise NotDecided(f"the orbit has not closed after {orbit.states:,} states")
    within = "" if orbit.horizon is None else f", for at most {orbit.horizon:,} steps"
    return Bound(
        "orbit",
        problem.hypotheses + within,
        orbit.farthest.norm_squared,
        ranges=orbit.ranges,
        evidence={"states": orbit.states, "horizon": orbit.horizon},
        horizon=orbit.horizon,
    )


def witness(problem: Problem) -> Witness:
    """The run that attains the worst case if the orbit closes, else the farthest run found."""
    found = []
    if problem.model.kind == "constant":
        with suppress(NotDecided):
            orbit = problem.shared(_orbit)
            if orbit.complete:
                return orbit.farthest
            found.append(orbit.farthest)
    system, model = problem.system, problem.model
    return farthest(*found, find_witness(system, model, problem.budget, problem.horizon))


def _orbit(problem: Problem) -> Orbit:
    return search(problem.system, problem.model, problem.budget.share(2 / 3), problem.horizon)
