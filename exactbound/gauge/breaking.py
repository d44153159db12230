"""Looking for a point that breaks Lemma 5.4, near one that breaks Corollary 5.3.

The corollary's point y lies outside the cut of P, but inside the cuts that a move along a keeps.
So some x = y − ta may lie in C, and then the move from x to y leaves it. Other cuts can hide the
failure, so the search may come back with nothing.
"""

from gmpy2 import mpq

from exactbound.budget import Budget
from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import residual
from exactbound.exact.rounding import log2, sqrt
from exactbound.gauge.body import Body
from exactbound.gauge.cylinders import Inclusion
from exactbound.gauge.statements import Counterexample

HALVINGS = 12


def projection(body: Body, broken: Inclusion, budget: Budget) -> Counterexample | None:
    """An x in C whose projection on the row's hyperplane is outside C."""
    row, a, reach, y = _parts(body, broken)
    for halving in range(HALVINGS):
        budget.check()
        x = moved(y, -reach / 2**halving, a)
        if (factor := _factor(body, x, residual(broken.premises[0].flat.basis, x))) is not None:
            where = f"the projection on {body.system.row_names[row]}"
            return Counterexample(where, tuple(factor * entry for entry in x), row)
    return None


def step(body: Body, broken: Inclusion, budget: Budget) -> Counterexample | None:
    """An x in C with a·x ≤ 0, and a step of length at most r_a that leaves C."""
    row, a, reach, y = _parts(body, broken)
    overshoot = dot(a, y) / norm_squared(a)
    for halving in range(HALVINGS):
        budget.check()
        # From a full step behind the hyperplane's far side, or from the hyperplane itself.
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
    sign = -1 if dot(a, broken.point) < 0 else 1
    return line.rows[0], a, reach, tuple(sign * entry for entry in broken.point)


def _factor(body: Body, before: Vector, after: Vector) -> mpq | None:
    """A factor that puts `before` inside C and leaves `after` outside, if there is one."""
    inner, outer = body.gauge(before).squared, body.gauge(after).squared
    if outer <= inner:
        return None
    # Rounding costs the square a fraction 2^(1 − bits) at most: under half the gap between them.
    return sqrt(1 / inner, "down", 4 + log2(outer / (outer - inner), "up"))
