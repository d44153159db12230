"""The list of methods, and running several of them on one problem."""

from collections.abc import Iterable
from dataclasses import replace
from importlib import import_module
from typing import Literal, NamedTuple

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided
from exactbound.steps import OrderName

MethodName = Literal[
    "stationary",
    "bitlength",
    "lattice",
    "horizon",
    "fejer",
    "ladder",
    "paper",
    "epochs",
    "most-violated",
    "random",
    "centred",
    "polytope",
    "orbit",
]


class Method(NamedTuple):
    source: str
    share: float  # of the budget
    tight: bool = False  # run only when asked for
    order: OrderName = "any"  # the one that it needs


# Each name is a module of this package, but for the orders, which share one. They run as listed.
METHODS = {
    "stationary": Method("the start, which violates no row", 0.1),
    "bitlength": Method("Amaldi and Hauser's Corollary 6.2, or (7.2) corrected", 0.1),
    "lattice": Method("the ladder's closed form, with κ̂ bounded by the lattice", 0.1),
    "horizon": Method("the growth of |x|² in each step", 0.1),
    "fejer": Method("the distance to a deep solution, which never grows", 0.4),
    "ladder": Method("a radius for each flat that the rows span", 0.55),
    "paper": Method("Amaldi and Hauser's Theorem 6.1 or 7.1, corrected", 0.25),
    "epochs": Method("the drift back in each pass", 0.8, order="epochs"),
    "most-violated": Method("the drift back in each step", 0.8, order="most-violated"),
    "random": Method("the expected drift back in each step", 0.8, order="random"),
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
        return best_of(self.bounds.values())

    def add(self, other: "Attempts") -> None:
        self.bounds.update(other.bounds)
        self.skipped.update(other.skipped)
        self.inapplicable.update(other.inapplicable)


def by_size(bound: Bound) -> tuple[bool, mpq]:
    """A key that sorts bounds, with those too long to write out last."""
    if bound.norm_squared is None:
        return True, mpq(bound.log2_norm or 0)
    return False, bound.norm_squared


def best_of(bounds: Iterable[Bound]) -> Bound | None:
    return min(bounds, key=by_size, default=None)


def usual_methods(tight: bool = False) -> list[str]:
    """Those for any order."""
    return [
        name
        for name, method in METHODS.items()
        if method.order == "any" and (tight or not method.tight)
    ]


def attempt(problem: Problem, names: Iterable[str]) -> Attempts:
    """Run the methods named. One that runs alone gets the whole budget."""
    attempts, names = Attempts({}, {}, {}), list(names)
    for name in names:
        method = METHODS[name]
        budget = problem.budget.share(method.share if len(names) > 1 else 1)
        try:
            if method.order not in ("any", problem.order):
                raise Inapplicable(f"it needs the order {method.order}")
            home = name if method.order == "any" else "orders"
            module = import_module(f"exactbound.bounds.{home}")
            attempts.bounds[name] = module.bound(replace(problem, budget=budget))
        except Inapplicable as reason:
            attempts.inapplicable[name] = str(reason)
        except NotDecided as reason:
            attempts.skipped[name] = str(reason)
    return attempts
