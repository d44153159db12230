"""Multipliers and points to try on the inclusions of §5. Nothing here is trusted.

The standard multipliers come first; they suffice whenever (4.2) holds. After them comes the
extreme point of the inclusion, which has a closed form, and the multipliers dual to it. Both hold
square roots, taken to ever more bits. Short of a tie, one of the two settles the matter at some
precision; at a tie the dual multipliers are rational, and are found exactly.

Below, s and c are the sine and cosine between â and a flat P, and Q = P + a. The multipliers all
come from (u + v)² ≤ (1 + t)u² + (1 + 1/t)v², which is sharp at t = v/u.
"""

from collections.abc import Iterator, Sequence

from gmpy2 import mpq

from exactbound.exact.linear import dot, moved, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.projectors import normal, residual
from exactbound.exact.rounding import sqrt
from exactbound.gauge.cylinders import ProposedMultipliers
from exactbound.gauge.flats import Cover, Flat

PRECISIONS = (4, 16, 64, 256, 1024, 4096, 16384)
ZERO, ONE = mpq(0), mpq(1)


def for_lemma_5_1(base: Flat, cover: Cover, r_a: mpq, r_p: mpq) -> Iterator[Vector]:
    """On π_a and π_P. The most that |π_Q x|² can be is r_P² + (r_a + c·r_P)²/s²."""
    s2, c2 = cover.sine_squared, 1 - cover.sine_squared
    yield ProposedMultipliers((2 / s2, 2 / s2))
    a = cover.line.basis[0]
    height = residual(base.basis, a)
    away = moved(height, -ONE, a) if c2 else base.basis[0]
    for bits in PRECISIONS:
        t = sqrt(c2 * r_p / r_a, "down", bits)
        yield ProposedMultipliers(((1 + t) / s2, 1 + (c2 + c2 / t) / s2 if c2 else ONE))
        inside = _sum_along(bits, (away, r_p))
        reach = sqrt(r_a * norm_squared(a), "down", bits)
        yield moved(inside, (reach - dot(a, inside)) / norm_squared(height), height)


def for_lemma_5_2(inner: Flat, outer: Flat, r_q: mpq) -> Iterator[Vector]:
    """On π_Q and π_{Q⊥}. The extreme point fills both, with its part in Q orthogonal to P."""
    yield ProposedMultipliers((ONE, ONE))
    yield ProposedMultipliers((ONE, ZERO))  # for Q⊥ = {0}
    within = next(filter(any, (residual(inner.basis, w) for w in outer.basis)))
    beyond = normal(outer.basis, len(within))
    for bits in PRECISIONS:
        yield _sum_along(bits, (within, r_q / 2), (beyond, 1 - r_q))


def for_corollary_5_3(base: Flat, cover: Cover, r_a: mpq, r_q: mpq, slab: mpq) -> Iterator[Vector]:
    """On π_{a⊥}, π_a and π_{Q⊥}, where (â·x)² ≤ `slab`; the corollary has slab = r_a².

    Write x = αâ + βv + z, with z in Q⊥ and v the unit vector of Q ∩ a⊥ farthest from P. Then
    |π_{P⊥} x|² = (sα + cβ)² + |z|². On β² + |z|² = 1 − r_a² that is concave in β, and largest at
    β = cα/s, or at the nearest β that 0 ≤ |z|² ≤ 1 − r_Q² allows.
    """
    s2, c2 = cover.sine_squared, 1 - cover.sine_squared
    if base.rank:
        yield ProposedMultipliers((1 - s2 / 2, 2 - s2 / 2, s2 / 2))
    yield ProposedMultipliers((ONE, ONE, ZERO))
    a = cover.line.basis[0]
    room = 1 - r_q if cover.join.rank < len(a) else ZERO
    beta2 = min(1 - r_a, max(c2 * slab / s2, 1 - r_a - room))
    for bits in PRECISIONS:
        t = sqrt(c2 * beta2 / (s2 * slab), "down", bits) if slab else mpq(2) ** bits
        across = c2 + c2 / t if c2 else ZERO
        yield ProposedMultipliers((across, (1 + t) * s2, max(ZERO, 1 - across) if room else ZERO))
        v, z = residual([a], residual(base.basis, a)), normal(cover.join.basis, len(a))
        yield _sum_along(bits, (a, slab), (v, beta2), (z, 1 - r_a - beta2))


def _sum_along(bits: int, *parts: tuple[Sequence[mpq | int], mpq]) -> Vector:
    """The sum of vectors along the given directions, each just within its squared length."""
    total = (ZERO,) * len(parts[0][0])
    for direction, square in parts:
        if any(direction):
            total = moved(total, sqrt(square / norm_squared(direction), "down", bits), direction)
    return total
