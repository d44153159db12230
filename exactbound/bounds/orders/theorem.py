"""From an order's set Q and slack to a bound.

Let the part of |x − z|² in L be at most r on Q, and let z lie deep enough inside every outer side.
Then |x − z|² ≤ |x₀ − z|² + r + slack. If L is everything, max(|x₀ − z|², r) + slack will do.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from operator import attrgetter
from typing import NamedTuple

from gmpy2 import mpq
from numpy.linalg import LinAlgError

from exactbound.bounds.base import Bound, Inapplicable, Problem
from exactbound.bounds.gains import gains
from exactbound.bounds.orders import centres, outer
from exactbound.bounds.orders.box import Box
from exactbound.bounds.orders.ellipsoid import Ellipsoid
from exactbound.bounds.orders.inner import InnerRows
from exactbound.bounds.orders.regions import Drift, Shape
from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt, to_digits
from exactbound.support.budget import Work

# Room for a checker that rounds elsewhere. Γ is the root of a difference, so it needs the most.
MARGIN = 1 + mpq(1, 10**6)


class OrderAnalysis(ABC):
    """What one order contributes."""

    shape: Shape

    def __init__(self, problem: Problem, inner: InnerRows, work: Work) -> None:
        self.problem, self.model, self.inner, self.work = problem, problem.model, inner, work

    @abstractmethod
    def drifts(self, row_gains: list[mpq]) -> list[Drift]:
        """What the order proves from these gains. Any one of them may be used."""

    def first_centre(self) -> Vector:
        return centres.least_total_gain(self.inner, self.model, self.work)

    def further_centres(self, size_over_radius: float) -> Iterator[Vector]:
        """Centres to try, once it is known how the radius of Q grows with its size."""
        return iter(())

    def at(self, centre: Vector) -> list[Drift]:
        self.work.charge(len(self.inner.system) * 5e-6)
        return self.drifts(gains(self.inner.system, self.model, centre))


class Candidate(NamedTuple):
    norm_squared: mpq
    centre: Vector
    rho: mpq  # √(r + slack)
    drift: Drift


_BOUND = attrgetter("norm_squared")


def prove(problem: Problem, kind: type[OrderAnalysis], work: Work) -> Bound:
    inner = InnerRows.of(problem, work)
    if inner.outer and problem.model.kind == "projection" and problem.model.relaxation > 1:
        raise Inapplicable("where some rows are in no conflict, it needs a relaxation of at most 1")
    analysis = kind(problem, inner, work)
    first = analysis.first_centre()
    drifts = analysis.at(first)
    size = drifts[len(drifts) // 2].size
    if not size:
        raise Inapplicable("no rows conflict, so the order cannot help")
    enclosure = _enclosure(analysis.shape, size, first, work)

    narrow = [first, (mpq(0),) * len(first), inner.narrowed(problem.model.start)]
    with suppress(NotDecided):
        radius = sqrt(enclosure.radius_squared(size, first), "up")
        narrow.extend(analysis.further_centres(float(size / max(radius, size / 2**64))))
    tried = (inner.widened(centre) for centre in dict.fromkeys(narrow))
    best = min((_best_at(analysis, enclosure, centre) for centre in tried), key=_BOUND)
    if inner.outer:
        deep = outer.deepened(problem, inner, best.centre, best.rho, work)
        best = _best_at(analysis, enclosure, deep)
        if max(outer.shortfalls(problem, inner.outer, best.centre, best.rho * MARGIN)) > 0:
            raise NotDecided("no centre was found inside the rows that are in no conflict")
    random = problem.order == "random"
    return Bound(
        problem.order,
        problem.hypotheses_in_order,
        to_digits(best.norm_squared * MARGIN, "up", 6),
        evidence={
            "centre": best.centre,
            "outer": inner.outer,
            **enclosure.evidence(),
            **best.drift.evidence,
        },
        horizon=problem.horizon if random else None,
        failure_probability=problem.failure_probability if random else None,
    )


def _enclosure(shape: Shape, size: mpq, centre: Vector, work: Work) -> Box | Ellipsoid:
    """An ellipsoid is far cheaper, but its factor is found in floats from squared rows."""
    inner, distances = shape.inner, shape.distances_over_size()
    if inner.equalities and distances is not None:
        with suppress(NotDecided, LinAlgError):
            return Ellipsoid(inner, distances, work)
    return Box(shape, size, centre, work)


def _best_at(analysis: OrderAnalysis, enclosure: Box | Ellipsoid, centre: Vector) -> Candidate:
    inner, start = analysis.inner, analysis.model.start
    narrow = inner.narrowed(centre)
    from_start = norm_squared(moved(start, mpq(-1), centre))
    spanning = len(inner.axes) == len(start) and not inner.outer
    candidates = []
    for drift in analysis.at(narrow):
        r = (sqrt(enclosure.radius_squared(drift.size, narrow), "up") + drift.widening) ** 2
        largest = (max(from_start, r) if spanning else from_start + r) + drift.slack
        bound = (sqrt(norm_squared(centre), "up") + sqrt(largest, "up")) ** 2
        candidates.append(Candidate(bound, centre, sqrt(r + drift.slack, "up"), drift))
    return min(candidates, key=_BOUND)
