"""One round of Goldfarb and Idnani's dual method, in rationals or in floats.

The method keeps independent rows with weights u ≥ 0 such that x = Σu·row is tight on all of them,
which makes x the point nearest 0 that satisfies those rows. Each violated row that it takes in
raises |x|, so no set of rows returns.
"""

from collections.abc import Callable, Sequence
from typing import Any

Weights = dict[int, Any]

# For some rows and one more: its projection on their span, as a share of each, and its squared
# distance from that span.
Split = Callable[[list[int], int], tuple[Sequence[Any], Any]]


def take_in(weights: Weights, entering: int, shortfall: Any, split: Split) -> Weights | None:
    """Raise the weight of a violated row until it is tight, dropping rows whose weights reach 0.

    None means that no point satisfies these rows.
    """
    gained = 0
    while True:
        parts, rate = split(list(weights), entering)
        shares = dict(zip(weights, parts))
        limits = [(weights[i] / share, i) for i, share in shares.items() if share > 0]
        if rate:
            limits.append((shortfall / rate, entering))
        if not limits:
            return None
        step, stopper = min(limits)
        weights = {i: weights[i] - step * share for i, share in shares.items() if i != stopper}
        gained, shortfall = gained + step, shortfall - step * rate
        if stopper == entering:
            return weights | {entering: gained}
