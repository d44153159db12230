"""Nearly parallel pairs among k vectors of the plane, found by sorting and not by k² trials.

Vectors (x, y) and (u, v) with the weights w and z are *close* if 0 < |xv − yu| < K·√(wz).
Where x and u are not 0, divide by |xu|, and use ab ≤ (a² + b²)/2:

    |y/x − v/u| < K·(√w/|x|)·(√z/|u|) ≤ Kw/2x² + Kz/2u².

So if each vector is given the interval y/x ± Kw/2x², close vectors have intervals that meet.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import isqrt

from .progress import Heartbeat

MANY_RIVALS = 100


def close_pairs(
    xs: Sequence[int],
    ys: Sequence[int],
    weights: Sequence[int],
    K_squared: tuple[int, int],
    heartbeat: Heartbeat,
) -> Iterator[tuple[int, int]]:
    """The places i < j of the close vectors, for K² given as a ratio."""
    numerator, denominator = K_squared
    for i, rivals in _candidates(xs, ys, weights, numerator, denominator):
        if len(rivals) > MANY_RIVALS:
            heartbeat()
        x, y = xs[i], ys[i]
        for j in rivals:
            cross = x * ys[j] - y * xs[j]
            if cross and cross * cross * denominator < numerator * weights[i] * weights[j]:
                yield min(i, j), max(i, j)


def _candidates(
    xs: Sequence[int], ys: Sequence[int], weights: Sequence[int], numerator: int, denominator: int
) -> Iterator[tuple[int, Sequence[int]]]:
    """Vectors, each with some rivals. Every close pair is among these, once."""
    if not any(xs):
        return
    # Any scale is sound. This one keeps distinct slopes apart, as they differ by at least 1/|xu|.
    scale = 4 * max(map(abs, xs)) ** 2
    # Scaled, an interval is rounded outward. With ⌊√⌊t⌋⌋ + 1 > √t, `spread` is above scale·K/2, and
    # so `radius` is above the true one. Two rounded slopes differ by less than 1 more than the
    # true ones do. So those of a close pair, being whole, differ by at most the sum of the radii.
    spread = isqrt(scale**2 * numerator // (4 * denominator)) + 1
    intervals = []
    vertical = []
    for i, (x, y, weight) in enumerate(zip(xs, ys, weights)):
        if x:
            slope = scale * y // x
            radius = spread * weight // (x * x) + 1
            intervals.append((slope - radius, slope + radius, i))
        elif y:
            vertical.append(i)

    intervals.sort()
    lows, highs, places = zip(*intervals)
    for rank, (high, next_low) in enumerate(zip(highs, lows[1:])):
        if next_low <= high:
            yield places[rank], places[rank + 1 : bisect_right(lows, high)]
    for i in vertical:
        yield i, places
