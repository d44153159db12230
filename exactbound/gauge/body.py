"""The body C, its gauge ξ, and the two levels Λ_s and Λ_l of the boundedness proofs."""

from dataclasses import dataclass
from operator import mul
from typing import TYPE_CHECKING

from gmpy2 import mpq, mpz

from exactbound.errors import InputError
from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Number, Vector, scaled
from exactbound.exact.projectors import projected_squared
from exactbound.exact.roots import RootSum
from exactbound.exact.symbolic import square_root
from exactbound.gauge.cuts import Radii
from exactbound.gauge.flats import Flat
from exactbound.support import arrays
from exactbound.support.typeset import Typeset
from exactbound.system import checked_step_bound

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True)
class Gauge(Typeset):
    """ξ(x)², and the first flat whose cut attains it."""

    squared: mpq
    flat: Flat

    @property
    def value(self) -> "Expr":
        return square_root(self.squared)


@dataclass(frozen=True)
class Levels(Typeset):
    """From Λ_s (`small`) upward no step raises the gauge; from below, none passes Λ_l (`large`)."""

    small: RootSum
    large: RootSum


class Body:
    """C = {x : |π_{F⊥} x| ≤ r_{F⊥} for every flat F}, so ξ(x) = max of |π_{F⊥} x| / r_{F⊥}.

    >>> from exactbound.gauge import radii
    >>> body = Body(radii([[1, 0], [3, 4]]))
    >>> body.gauge([0, 1]), [0, 1] in body, [1, 0] in body
    (Gauge(squared=mpq(50,49), flat={0}), False, True)
    """

    def __init__(self, radii: Radii) -> None:
        self.radii = radii
        self.system = radii.flats.system
        self._screens = [
            (flat, [(w, *(square * norm_squared(w)).as_integer_ratio()) for w in flat.basis[::-1]])
            for flat, square in radii.cuts.items()
        ]

    def gauge(self, x: arrays.Numbers) -> Gauge:
        integers, denominator = scaled(self._point(x))
        point = tuple(map(mpz, integers))
        whole = sum(map(mul, point, point))
        largest, attaining = mpq(whole), self.radii.flats.zero
        for flat, screens in self._screens:
            # A cut beats the ball only if |π_F x| < r_F·|x|, so x must be that small along each w.
            for w, top, bottom in screens:
                if sum(map(mul, w, point)) ** 2 * bottom >= top * whole:
                    break
            else:
                value = (whole - projected_squared(flat.basis, integers)) / (
                    1 - self.radii.cuts[flat]
                )
                if value > largest:
                    largest, attaining = value, flat
        return Gauge(largest / denominator**2, attaining)

    def __contains__(self, x: arrays.Numbers) -> bool:
        return bool(self.gauge(x).squared <= 1)

    def levels(self, step_bound: Number | None = None, *, lifted: bool = False) -> Levels:
        """The levels of §6, or with `lifted` those of §7, for the body of a homogenised system."""
        bound = self.system.step_bound if step_bound is None else checked_step_bound(step_bound)
        longest = max(side.norm_squared for side in self.system.sides)
        stride = (max(bound, mpq(1)) if lifted else bound) ** 2 * longest
        small = stride / min(self.radii.steps.values())
        large = (small, stride / (1 - max(self.radii.cuts.values())), *[mpq(4)] * lifted)
        return Levels(RootSum((small,)), RootSum(large))

    def _point(self, x: arrays.Numbers) -> Vector:
        point = arrays.vector(x, "the point")
        if len(point) != self.system.dimension:
            raise InputError(
                f"the point has {len(point)} entries, but the dimension is {self.system.dimension}"
            )
        return point

    def __repr__(self) -> str:
        return f"<Body of {len(self.radii.flats)} cuts in dimension {self.system.dimension}>"

    def _repr_latex_(self) -> str:
        body = r"C = \bigcap_P \{x : \|\pi_{P^\perp} x\|^2 \le 1 - r_P^2\}, \quad "
        return f"$${body}{self.radii._repr_latex_()[2:]}"
