"""The ladder's closed form, with κ̂ bounded in polynomial time.

Scale each line to a primitive integer vector p. A basis of them spans a sublattice of the lattice
that they all generate, so its volume is at least that lattice's covolume. Dividing by the lengths,

    κ̂ ≤ (the product of the m largest |p|)/covolume,

and the closed form is R_top² ≤ K·κ̂², with K as in `closed_form_factor`.
"""

from math import prod

from gmpy2 import mpq, mpz

from exactbound.bounds.base import Bound, Problem, lines_of, outward
from exactbound.bounds.overshoot import overshoots
from exactbound.exact.linear import norm_squared
from exactbound.volumes.chains import closed_form_factor


def bound(problem: Problem) -> Bound:
    lines, top = problem.shared(lines_of), mpq(0)
    squares, growth = problem.shared(overshoots)
    if lines:
        kappa_squared = mpq(prod(lines.norms[: lines.rank]), lines.covolume_squared)
        top = closed_form_factor(squares, growth, lines.rank) * kappa_squared
    return Bound(
        "lattice",
        problem.hypotheses,
        outward(norm_squared(problem.model.start) + top),
        evidence={"basis": [list(map(mpz, row)) for row in lines.lattice_basis]},
    )
