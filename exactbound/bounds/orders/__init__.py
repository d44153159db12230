"""Bounds that use the order of the rows, in polynomial time. `docs/orders.md` has the argument.

An order names a set Q to which every run keeps coming back, and a slack by which |x − z|² can rise
meanwhile. `theorem` turns these into a bound. Floats propose the centre z and the evidence for the
radius of Q, and whatever they propose is sound.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.errors import NotDecided
from exactbound.exact.numbers import Vector
from exactbound.support.budget import Work, working

MODULES = {"epochs": "epochs", "most-violated": "most_violated", "random": "random_order"}


def bound(problem: Problem) -> Bound:
    """The bound for the problem's own order."""
    model = problem.model
    if model.kind == "bounded" or (model.kind == "constant" and not model.step_bound):
        raise Inapplicable("it needs projections, or a constant step above 0")
    if model.kind == "projection" and model.relaxation == 2:
        raise Inapplicable("it needs a relaxation below 2")
    from exactbound.bounds.orders.theorem import prove

    analysis = import_module(f"{__name__}.{MODULES[problem.order]}").Analysis
    with _proposing(f"bounding the order {problem.order}", problem) as work:
        return prove(problem, analysis, work)


def central_point(problem: Problem) -> Vector:
    """A point at which the rows that conflict have a small total gain."""
    from exactbound.bounds.orders.centres import least_total_gain
    from exactbound.bounds.orders.inner import InnerRows

    with _proposing("choosing a centre", problem) as work:
        inner = InnerRows.of(problem, work)
        return inner.widened(least_total_gain(inner, problem.model, work))


@contextmanager
def _proposing(task: str, problem: Problem) -> Iterator[Work]:
    import numpy as np

    try:
        with working(task, problem.budget) as work, np.errstate(all="raise", under="ignore"):
            yield work
    except (FloatingPointError, OverflowError, np.linalg.LinAlgError):
        raise NotDecided("the rows are too ill-conditioned for its proposals") from None
