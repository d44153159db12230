"""Looking for a point that breaks Lemma 5.4, near one that breaks Corollary 5.3.

The corollary's point y lies outside the cut of P, but inside the cuts that a move along a keeps.
So some x = y − ta may lie in C, and then the move from x to y leaves it. Other cuts can hide the
failure, so the search may come back with nothing.
"""

from gmpy2 import mpq, sign

from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import residual
from exactbound.exact.rounding import log2, sqrt
from exactbound.gauge.body import Body
from exactbound.gauge.cylinders import Inclusion
from exactbound.gauge.statements import Counterexample
from exactbound.support.budget import Budget

HALVINGS = 12
NUDGES = (mpq(0), mpq(1, 64))


def projection(body: Body, broken: Inclusion, budget: Budget) -> Counterexample | None:
    """An x in C whose projection on the row's hyperplane is outside C."""
    row, a, reach, y = _parts(body, broken)
    line = broken.premises[0].flat.basis
    # A move along a changes the distance to P at first order only if y has a part along v.
    v = residual(line, residual(broken.conclusion.flat.basis, a))
    unit = sqrt(1 / norm_squared(v), "down", 8)
    for nudge in NUDGES:
        after = moved(residual(line, y), nudge * unit, v)
        # Only the flat that attains the gauge matters: go the way that brings x nearer to it.
        slope = dot(a, residual(body.gauge(after).flat.basis, after))
        for halving in range(HALVINGS if slope else 0):
            budget.check()
            x = moved(after, -sign(slope) * reach / 2**halving, a)
            if (factor := _factor(body, x, after)) is not None:
                where = f"the projection on {body.system.row_names[row]}"
                return Counterexample(where, tuple(factor * entry for entry in x), row)
    return None


def step(body: Body, broken: Inclusion, budget: Budget) -> Counterexample | None:
    """An x in C with a·x ≤ 0, and a step of length at most r_a that leaves C."""
    row, a, reach, y = _parts(body, broken)
    overshoot = dot(a, y) / norm_squared(a)
    for halving in range(HALVINGS):
        budget.check()
        # Step from the hyperplane towards y, or from behind onto the hyperplane.
        for behind, ahead in ((0, overshoot), (reach, 0)):
            x = moved(y, -overshoot - behind / mpq(2) ** halving, a)
            eta = (behind + ahead) / 2**halving
            factor = _factor(body, x, moved(x, eta, a))
            if factor is None:
                continue
            x, eta = tuple(factor * entry for entry in x), min(factor * eta, reach)
            if moved(x, eta, a) not in body:
                return Counterexample(f"a step on {body.system.row_names[row]}", x, row, eta)
    return None


def _parts(body: Body, broken: Inclusion) -> tuple[int, Vector, mpq, Vector]:
    """The row, its vector a, the largest η that the lemma allows, and y with a·y ≥ 0."""
    assert broken.point is not None
    line = broken.premises[0].flat
    a = body.system.A[line.rows[0]]
    reach = sqrt(body.radii.steps[line] / norm_squared(a), "down", 32)
    side = -1 if dot(a, broken.point) < 0 else 1
    return line.rows[0], a, reach, tuple(side * entry for entry in broken.point)


def _factor(body: Body, before: Vector, after: Vector) -> mpq | None:
    """A factor that puts `before` inside C and leaves `after` outside, if there is one."""
    inner, outer = body.gauge(before).squared, body.gauge(after).squared
    if not 0 < inner < outer:
        return None
    # Rounding costs the square a fraction 2^(1 − bits) at most: under half the gap between them.
    return sqrt(1 / inner, "down", 4 + log2(outer / (outer - inner), "up"))
