"""Base-2 logarithms in fixed point. Their sums are exact, and no scale overflows them."""

import numpy as np
from gmpy2 import RoundDown, RoundUp, context, mpfr, mpq

from exactbound.exact.rounding import Direction
from exactbound.support.compiled import inlined, part
from exactbound.volumes.filter.lanes import Lanes, maximum, minimum, reinterpreted

BITS = 36
ONE = 1 << BITS
# Stands for log 0. `search.MAX_BITS` keeps real logarithms far smaller, so all sums fit in int64.
NEVER = -(1 << 61)

_CONTEXTS = {
    "down": context(precision=64, round=RoundDown),
    "up": context(precision=64, round=RoundUp),
}
_STEP = ONE // 16
_RANGE = 1000 * 16


def log_root(square: mpq | int, direction: Direction) -> int:
    """log₂ √square in units of 2⁻³⁶. MPFR rounds the argument and the logarithm as told."""
    rounding = _CONTEXTS[direction]
    logarithm = rounding.log2(mpfr(square, 0, rounding))
    numerator, denominator = logarithm.as_integer_ratio()
    below, rest = divmod(int(numerator) << (BITS - 1), int(denominator))
    return below + (direction == "up" and rest > 0)


def _powers() -> np.ndarray:
    # The factor covers the rounding to float64, and that of a few operations on the result.
    sixteenths = [float(_CONTEXTS["up"].exp2(j / 16)) * (1 + 2.0**-40) for j in range(16)]
    powers = np.outer(np.ldexp(1.0, np.arange(-1000, 1000)), sixteenths).ravel()
    return np.append(powers, np.inf)


_POWERS = _powers()


@part
def rough_power(log: int) -> float:
    """An upper bound on 2^log, within 5% if it is in range."""
    return float(_POWERS[min(max(log // _STEP + 1 + _RANGE, 0), 2 * _RANGE)])


@part
def power(log: int) -> float:
    """An upper bound on 2^log, within a factor 1 + 2⁻³⁹ if it is in range."""
    t = (log % _STEP) * (0.6931471805599453 / ONE)
    # For t < 0.044 the terms of eᵗ after t⁶/720 add up to less than 2⁻⁴³.
    series = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t / 720)))))
    return rough_power(log - _STEP) * series


@inlined
def rough_powers(logs: Lanes) -> Lanes:
    """`rough_power` in lanes, within 7%. Read as a float, a logarithm gives a chord of 2ˣ."""
    biased = minimum(maximum(logs, -1000 * ONE), 1024 * ONE) + 1023 * ONE
    return reinterpreted(biased << (52 - BITS))
