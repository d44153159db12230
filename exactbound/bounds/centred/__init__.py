"""The centred ladder: the ladder about a point z, where an overshoot may be negative.

Put z at the origin. A step on a side a ends at a·y ≤ h, and h < 0 if z satisfies the side with
room to spare. The empty set has R = 0. An independent set B that has a radius gives one to B + a
only if E = h + |π_B a|·R_B is positive, and then R²(B + a) ≥ R_B² + E²/|π_{B⊥} a|². Now

    V(x) = the largest, over the sets with a radius, of dist(x, span B)² + R_B²

never rises. For let a step end at y, and B attain V(y). Since V(y) ≥ |y|², the part of y in the
span of B is no longer than R_B, so a·π_{B⊥} y ≤ E. If a·π_{B⊥} y ≤ 0, the term of B did not rise
along the step. If not, B + a has a radius and attains V(y) too, and its term is constant along a.

So |x − z|² ≤ |x₀ − z|² + max R_B². Sides that z satisfies well start no chain and extend only long
ones, which is how the signs of the rows come in. Any z is sound, so floats may choose it.
"""

from collections.abc import Sequence
from math import comb, isqrt
from operator import mul

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Problem, outward
from exactbound.bounds.polytope import require_short_steps
from exactbound.errors import NotDecided
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import log2, sqrt, to_integer
from exactbound.polytope.chart import Chart, Integers
from exactbound.support.budget import Budget, progress

MAX_SIDES = 60  # a set of sides is a mask in 64 bits
MAX_SETS = 300_000
SETS_A_SECOND = 5000  # of budget; the exact pass then takes about a tenth of it
SEARCH_SHARE = 0.08
BITS = 60  # radii are whole multiples of the longest step over 2^BITS


def bound(problem: Problem) -> Bound:
    system, budget = problem.system, problem.budget
    count = len(system.sides)
    require_short_steps(problem)
    limit = min(MAX_SETS, SETS_A_SECOND * budget.seconds)
    if count > MAX_SIDES or sum(comb(count, size) for size in range(system.rank + 1)) > limit:
        raise NotDecided(f"it reaches {MAX_SIDES} rows and {limit:,.0f} sets of independent rows")
    from exactbound.bounds.centred.centre import choose_centre

    chart, rows = Chart.of(system, problem.model), [side.numerators for side in system.sides]
    with progress("choosing a centre for the ladder"):
        determinants = gram_determinants(rows, budget)
        centre = choose_centre(chart, rows, determinants, budget.share(SEARCH_SHARE))
        return about(problem, chart, determinants, centre)


def about(problem: Problem, chart: Chart, determinants: dict[int, int], centre: Vector) -> Bound:
    """The bound that a given centre proves."""
    sides = problem.system.sides
    scale = mpq(2) ** (BITS - log2(norm_squared(chart.basis[0]), "down") // 2)
    landings = [chart.overshoot * side.norm_squared - side.slack(centre) for side in sides]
    heights = [to_integer(scale * side.denominator * h, "up") for side, h in zip(sides, landings)]
    top = _largest_radius_squared(
        [side.numerators for side in sides], heights, determinants, problem.budget
    )
    radius = sqrt(norm_squared(moved(centre, mpq(-1), chart.start)) + top / scale**2, "up")
    return Bound(
        "centred",
        problem.hypotheses,
        outward((sqrt(norm_squared(centre), "up") + radius) ** 2),
        ranges=tuple((middle - radius, middle + radius) for middle in centre),
        evidence={"centre": centre, "scale": scale},
    )


def gram_determinants(rows: Sequence[Integers], budget: Budget) -> dict[int, int]:
    """The Gram determinant of each independent set of rows, by its bit mask (Bareiss).

    >>> gram_determinants([(1, 0), (2, 0), (1, 3)], Budget())
    {0: 1, 1: 1, 5: 9, 2: 4, 6: 36, 4: 10}
    """
    determinants = {0: 1}

    def extend(mask: int, first: int, minors: list[list[int]]) -> None:
        """`minors` is the upper triangle of the bordered determinants of the rows from `first`."""
        budget.check()
        for t, (pivot, *border) in enumerate(minors):
            if pivot:
                determinants[child := mask | 1 << (first + t)] = pivot
                divisor = determinants[mask]
                rest = [
                    [(pivot * x - border[i] * y) // divisor for x, y in zip(row, border[i:])]
                    for i, row in enumerate(minors[t + 1 :] if child.bit_count() < width else [])
                ]
                extend(child, first + t + 1, rest)

    width = len(rows[0])
    extend(0, 0, [[sum(map(mul, a, b)) for b in rows[i:]] for i, a in enumerate(rows)])
    return determinants


def _largest_radius_squared(
    rows: Sequence[Integers], heights: Sequence[int], determinants: dict[int, int], budget: Budget
) -> int:
    """The largest R². Each quotient and root is rounded down and then raised by 1."""
    sides = [(1 << i, h, sum(map(mul, a, a))) for i, (a, h) in enumerate(zip(rows, heights))]
    squares = {0: 0}
    for mask in sorted(determinants):  # a set comes after its subsets
        if (square := squares.get(mask)) is None:
            continue
        budget.check()
        below = determinants[mask]
        for bit, height, length in sides:
            if not mask & bit and (above := determinants.get(mask | bit)):
                excess = height + isqrt((length * below - above) * square // below) + 1
                if excess > 0:
                    rung = square + excess * excess * below // above + 1
                    squares[mask | bit] = max(squares.get(mask | bit, 0), rung)
    return max(squares.values())
