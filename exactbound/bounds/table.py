"""The list of methods, and running several of them on one problem."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided


class Method(NamedTuple):
    source: str
    share: float  # of the budget
    tight: bool = False  # run only when asked for


# Each name is a module of this package. They run in this order.
METHODS = {
    "bitlength": Method("Amaldi and Hauser's Corollary 6.2, or (7.2) corrected", 0.1),
    "lattice": Method("the ladder's closed form, with κ̂ bounded by the lattice", 0.1),
    "horizon": Method("the growth of |x|² in each step", 0.1),
    "fejer": Method("the distance to a deep solution, which never grows", 0.4),
    "ladder": Method("a radius for each flat that the rows span", 0.55),
    "paper": Method("Amaldi and Hauser's Theorem 6.1 or 7.1, corrected", 0.25),
    "centred": Method("the ladder about a point that most rows accept", 1, tight=True),
    "polytope": Method("polytopes that no step can leave", 1, tight=True),
    "orbit": Method("every reachable point", 1, tight=True),
}


class Attempts(NamedTuple):
    bounds: dict[str, Bound]
    skipped: dict[str, str]  # past the limits, and why
    inapplicable: dict[str, str]

    @property
    def best(self) -> Bound | None:
        """The least bound; among equals, the first that is written out."""
        written = [bound for bound in self.bounds.values() if bound.norm_squared is not None]
        return min(
            written,
            key=lambda bound: bound.norm_squared,
            default=next(iter(self.bounds.values()), None),
        )


def usual_methods(tight: bool = False) -> list[str]:
    return [name for name, method in METHODS.items() if tight or not method.tight]


def attempt(problem: Problem, names: Iterable[str]) -> Attempts:
    """Run the methods named. One that runs alone gets the whole budget."""
    attempts, names = Attempts({}, {}, {}), list(names)
    for name in names:
        budget = problem.budget.share(METHODS[name].share if len(names) > 1 else 1)
        try:
            module = import_module(f"exactbound.bounds.{name}")
            attempts.bounds[name] = module.bound(replace(problem, budget=budget))
        except Inapplicable as reason:
            attempts.inapplicable[name] = str(reason)
        except NotDecided as reason:
            attempts.skipped[name] = str(reason)
    return attempts
