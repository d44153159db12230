"""The construction of §2: in the plane, one strip for each line is enough."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.errors import InputError
from exactbound.exact.rounding import sqrt
from exactbound.exact.symbolic import square_root
from exactbound.gauge.cuts import Radii
from exactbound.support.keywords import public
from exactbound.support.typeset import Typeset

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True)
class Planar(Typeset):
    """θ is the least angle between two rows that are not parallel, or π/2 if all are parallel.

    δ² = sin²(θ/2) is irrational in general, so `radii` holds it rounded down, as `delta_squared`.
    Shallower cuts keep (2.1) and (2.2) true.
    """

    cosine_squared: mpq
    delta_squared: mpq
    radii: Radii = field(repr=False)

    @property
    def half_width(self) -> "Expr":
        """r_{a⊥} = cos(θ/2)."""
        return ((1 + square_root(self.cosine_squared)) / 2) ** square_root(mpq(1, 4))

    @property
    def delta(self) -> "Expr":
        """δ = r_a = sin(θ/2)."""
        return ((1 - square_root(self.cosine_squared)) / 2) ** square_root(mpq(1, 4))


def half_angle_sine_squared(sine_squared: mpq) -> mpq:
    """sin²(θ/2), rounded down, in a form that loses nothing to cancellation when θ is small."""
    return sine_squared / (2 + 2 * sqrt(1 - sine_squared, "up"))


@public
def planar(radii: Radii) -> Planar:
    """§2's radii for a system in the plane.

    radii: those of the system, whose flats are used
    """
    flats = radii.flats
    if flats.system.dimension != 2:
        raise InputError(f"§2 is about the plane, and the dimension is {flats.system.dimension}")
    sine = min((c.sine_squared for line in flats.lines for c in line.covers), default=mpq(1))
    square = half_angle_sine_squared(sine)
    return Planar(1 - sine, square, radii.with_squares(dict.fromkeys(flats.lines, square)))
