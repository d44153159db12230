"""Amaldi and Hauser's Corollary 6.2 and their (7.2), corrected: bounds from the bit length D alone.

Both κ and every row's length are at most 2^D, and κ̂ ≤ κ·max|a|^m. So `paper`'s bounds give

    |x| ≤ 2·max(|x₀|, U·(2^((n+2)D + 3n/2) + 2^D))                          if b = 0,
    |x| ≤ 2·max(|(x₀, 1)|, 1 + max(U, 1)·(2^((n+3)D + 3(n+1)/2) + 2^D))     otherwise.

The power of two can have 10⁹ digits, so it stays an exponent.
"""

from gmpy2 import mpq

from exactbound.bounds.base import Bound, Problem, outward
from exactbound.exact.linear import norm_squared
from exactbound.exact.rounding import brief, log2, sqrt
from exactbound.volumes import bit_length

# Up to this exponent the bound is written out as well.
MAX_WRITTEN_EXPONENT = 1000
NEGLIGIBLE_EXPONENT = 200


def bits_of(problem: Problem) -> int:
    return bit_length(problem.system)


def bound(problem: Problem) -> Bound:
    problem.require_step_bound()
    bits, lift = problem.shared(bits_of), int(not problem.system.homogeneous)
    n = problem.system.dimension + lift
    start, size = norm_squared(problem.model.start) + lift, max(problem.model.step_bound, mpq(lift))
    exponent = (n + 2) * bits + 3 * n // 2

    def share(power: int) -> mpq:
        return mpq(1, 2 ** min(exponent - power, NEGLIGIBLE_EXPONENT))

    # The second term of the maximum is 2^exponent times this, at most.
    mantissa = size * (sqrt(mpq(2 ** (n % 2)), "up") + share(bits)) + lift * share(0)
    logs = [exponent + log2(mantissa, "up")] if mantissa else []
    logs += [-(-log2(start, "up") // 2)] if start else []
    written = None
    if exponent <= MAX_WRITTEN_EXPONENT:
        written = outward(4 * max(start, mantissa**2 * 4**exponent))
    term = f"{brief(mpq(size))}·(2^({(n + 2) * bits} + {mpq(3 * n, 2)}) + 2^{bits})"
    formula = f"2·max(|(x₀, 1)|, 1 + {term})" if lift else f"2·max(|x₀|, {term})"
    return Bound(
        "bitlength", problem.hypotheses, written, 1 + max(logs, default=-1), formula=formula
    )
