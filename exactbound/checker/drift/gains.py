"""The most that one visit to a row can add to Φ(x) = |x − z|², for a centre z.

Let v(x) = b − a·x be a side's violation. A step of size η adds 2η·v(z) − 2η·v(x) + η²|a|² to Φ.

- For a constant step that is at most g − 2U·v(x)⁺, with g = max(0, 2U·v(z) + U²|a|²).
- For a projection, let s = v(z)⁺/|a| and u = v(x)⁺/|a|. The step adds at most λu(2s − (2 − λ)u),
  which is largest at u = s/(2 − λ). So g = λs²/(2 − λ).

A visit that takes no step adds 0 and has v(x)⁺ = 0, so both bounds hold for it too. They also
hold with any larger g or s, so gains are rounded up.
"""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil

from ..arithmetic import Vector
from ..errors import require
from ..instance import Instance, Row

SIGNIFICANT_BITS = 80

Gains = dict[int, Fraction]  # by the index of the row


def gain(instance: Instance, side: Row, centre: Vector) -> Fraction:
    U, relaxation = instance.step_bound, instance.relaxation
    violation = side.b - side.dot(centre)
    if instance.step != "projection":
        return max(2 * U * violation + U**2 * side.norm_squared, Fraction(0))
    require(relaxation < 2, "the method needs λ < 2")
    s_squared = max(violation, Fraction(0)) ** 2 / side.norm_squared
    return relaxation * s_squared / (2 - relaxation)


def gains(instance: Instance, sides: Iterable[Row], centre: Vector) -> Gains:
    """g for each row that has a side here. An equality takes the larger g of its two sides."""
    found: Gains = {}
    for side in sides:
        rounded = shortened_up(gain(instance, side, centre))
        found[side.index] = max(rounded, found.get(side.index, rounded))
    return found


def shortened_up(value: Fraction) -> Fraction:
    """At least `value`, over a power of two, so that a sum of many such numbers stays short."""
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    unit = Fraction(2) ** (exponent - SIGNIFICANT_BITS)
    return ceil(value / unit) * unit
