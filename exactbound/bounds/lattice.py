"""The ladder's closed form, with κ̂ bounded in polynomial time.

Scale each line to a primitive integer vector p. A basis of them spans a sublattice of the lattice
that they all generate, so its volume is at least that lattice's covolume. Dividing by the lengths,

    κ̂ ≤ (the product of the m largest |p|)/covolume,

and the closed form is R_top² ≤ K·κ̂², with K as in `closed_form_factor`. Where the lattice would
take seconds to find, 1 stands for the covolume and the shape of A for m: both only raise the bound.
"""

from math import prod

from gmpy2 import mpq, mpz

from exactbound.bounds.base import Bound, Problem, outward, primitive_lines
from exactbound.bounds.overshoot import overshoots
from exactbound.errors import NotDecided
from exactbound.exact.linear import norm_squared
from exactbound.support.budget import SLICE_SECONDS, Budget
from exactbound.volumes.chains import closed_form_factor
from exactbound.volumes.lines import MAX_LATTICE_WORK, Lines


def bound(problem: Problem) -> Bound:
    lines, (squares, growth) = problem.shared(primitive_lines), problem.shared(overshoots)
    if lines and _is_within_reach(lines, problem.budget):
        rank, kappa_squared = lines.rank, lines.kappa_squared_bound
        basis = [list(map(mpz, row)) for row in lines.lattice.basis()]
    else:
        rank, basis = min(len(lines), problem.system.dimension), None
        kappa_squared = mpq(prod(map(mpz, lines.norms[:rank])))
    top = closed_form_factor(squares, growth, rank) * kappa_squared if lines else 0
    return Bound(
        "lattice",
        problem.hypotheses,
        outward(norm_squared(problem.model.start) + top),
        evidence={"basis": basis if lines else []},
    )


def _is_within_reach(lines: Lines, budget: Budget) -> bool:
    # Some bound is wanted even when time is up, and a slice of work is always allowed for it.
    seconds = max(budget.time_left(), SLICE_SECONDS)
    try:
        return lines.lattice_work <= min(MAX_LATTICE_WORK, seconds * 10**9)
    except NotDecided:  # the rank is out of reach
        return False
