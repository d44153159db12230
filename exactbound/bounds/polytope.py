"""The bound from an invariant polytope, or a union of them: close to the true worst case.

Floating point proposes the pieces (`polytope.search`). `polytope.check` states and proves the
rule that they must obey, and decides it in integers. It yields points whose convex hull holds
every iterate, and |x|² and ±x_i are convex, so they are greatest at one of those points.
"""

from math import comb
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Inapplicable, Problem, lines_of
from exactbound.errors import NotDecided
from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.numbers import scaled
from exactbound.exact.rounding import shorten
from exactbound.polytope.chart import Chart, Integers
from exactbound.support.budget import progress, working

if TYPE_CHECKING:
    from exactbound.polytope.check import Invariant

MAX_RANK = 6
MAX_SIDES = 2000
MAX_FLATS = 30_000  # one short of full rank; a fair part of them each need a facet
SEARCH_SHARE = 0.4  # of the budget; the exact check needs some too
RADIUS = 2**26  # of the frame, which holds every polytope that the search can propose
BITS = 40  # kept in the numbers reported


def bound(problem: Problem) -> Bound:
    system, model = problem.system, problem.model
    require_short_steps(problem)
    rank, count = system.rank, len(system.sides)
    if rank > MAX_RANK or count > MAX_SIDES:
        raise NotDecided(
            f"it reaches rank {MAX_RANK} and {MAX_SIDES:,} rows, not rank {rank} and {count:,}"
        )
    if comb(len(problem.shared(lines_of).members), rank - 1) > MAX_FLATS:
        raise NotDecided(f"{count:,} rows of rank {rank} would need too many facets")
    chart = Chart.of(system, model)
    pieces, corners = _invariant(chart, problem)
    return Bound(
        "polytope",
        problem.hypotheses,
        shorten(_greatest_norm_squared(chart, corners), "up", BITS),
        ranges=_ranges(chart, corners),
        evidence={
            "basis": chart.basis,
            "radius": mpq(RADIUS),
            "pieces": [
                {"facets": [list(map(mpq, facet)) for facet in piece.facets], "next": piece.next}
                for piece in pieces
            ],
        },
    )


def require_short_steps(problem: Problem) -> None:
    """Each step must end within a fixed distance of its wall, and there must be a step."""
    if problem.model.relaxation > 1:
        raise Inapplicable("it needs bounded steps, or projections with a relaxation of at most 1")
    if not problem.system.sides:
        raise Inapplicable("every row is zero, so no run moves")


def _invariant(chart: Chart, problem: Problem) -> "Invariant":
    from exactbound.polytope.check import checked
    from exactbound.polytope.pieces import exact_pieces
    from exactbound.polytope.search import propose, rehearse
    from exactbound.polytope.template import Walls
    from exactbound.support.rehearsal import load_aside

    load_aside(rehearse, problem.budget.share(SEARCH_SHARE))
    walls, budget = Walls.of(chart), problem.budget.share(SEARCH_SHARE)
    with working("shrinking a polytope", budget) as work:
        candidates = propose(walls, work)
    with progress("checking the polytope"):
        for solution, _ in candidates:
            pieces = exact_pieces(chart, walls, solution)
            if invariant := checked(chart, RADIUS, pieces, problem.budget):
                return invariant
    raise NotDecided("the search found no invariant polytope within its limits")


def _greatest_norm_squared(chart: Chart, corners: list[Integers]) -> mpq:
    """With an orthogonal basis e, |x|² = |x₀|² + Σ y_i·(2·x₀·e_i + y_i·|e_i|²)."""
    terms = [(2 * dot(chart.start, axis), norm_squared(axis)) for axis in chart.basis]
    return norm_squared(chart.start) + max(
        dot(ys, (linear * w + y * square for y, (linear, square) in zip(ys, terms))) / w**2
        for *ys, w in corners
    )


def _ranges(chart: Chart, corners: list[Integers]) -> tuple[tuple[mpq, mpq], ...]:
    from exactbound.polytope.vertices import minima

    forms, denominators = zip(*map(scaled, zip(*chart.basis, chart.start)))
    lows = minima(forms, corners)
    highs = minima([tuple(-entry for entry in form) for form in forms], corners)
    return tuple(
        (shorten(low / denominator, "down", BITS), shorten(-high / denominator, "up", BITS))
        for low, high, denominator in zip(lows, highs, denominators)
    )
