"""Deciding, for all x, whether an intersection of cylinders lies in another cylinder.

A cylinder is {x : xᵀΠx ≤ r²}. If μ ≥ 0, Σμ_iΠ_i − Π is positive semidefinite and Σμ_i r_i² ≤ r²,
then xᵀΠx ≤ Σμ_i xᵀΠ_i x ≤ r² on the intersection. A point in every premise and outside the
conclusion shows the opposite. Evidence of either kind is checked here, wherever it came from.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import add
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.numbers import Vector, scaled
from exactbound.exact.projectors import projected_squared, projector
from exactbound.exact.semidefinite import is_semidefinite
from exactbound.gauge.flats import Flat, Flats
from exactbound.support.typeset import Typeset, latex


class Cylinder(NamedTuple):
    """C_F(r) = {x : |π_F x|² ≤ `squared`}, or with `complement`, C_{F⊥}(r)."""

    flat: Flat
    complement: bool
    squared: mpq

    def holds(self, x: Vector) -> bool:
        inside = projected_squared(self.flat.basis, x)
        return bool((norm_squared(x) - inside if self.complement else inside) <= self.squared)

    def __str__(self) -> str:
        return f"C_{self.flat.name}{'⊥' * self.complement}"

    def _repr_latex_(self) -> str:
        space = latex(self.flat) + r"^\perp" * self.complement
        return rf"$$C_{{{space}}}\left(\sqrt{{{latex(self.squared)}}}\right)$$"


class ProposedMultipliers(Vector):
    """Proposed μ, one for each premise."""


@dataclass(frozen=True, slots=True)
class Inclusion(Typeset):
    """∩ premises ⊂ conclusion, with the multipliers that prove it or a point that breaks it."""

    premises: tuple[Cylinder, ...]
    conclusion: Cylinder
    multipliers: Vector | None = None
    point: Vector | None = None

    @property
    def holds(self) -> bool | None:
        if self.point is not None:
            return False
        return True if self.multipliers is not None else None

    def __str__(self) -> str:
        return f"{' ∩ '.join(map(str, self.premises))} ⊂ {self.conclusion}"


class InclusionChecker:
    """Checks evidence on the flats of one system."""

    def __init__(self, flats: Flats) -> None:
        frame = flats.frame  # it is orthogonal, and the projector on it acts there as I
        self._form = cache(lambda flat: projector(frame if flat is None else flat.basis, frame))
        # Many inclusions of Lemma 5.2 come to the same matrix.
        self._semidefinite = lru_cache(maxsize=16)(self._test)

    def decide(
        self, premises: tuple[Cylinder, ...], conclusion: Cylinder, evidence: Iterable[Vector]
    ) -> Inclusion:
        """Try multipliers and points in turn, until one settles the inclusion."""
        for each in evidence:
            if isinstance(each, ProposedMultipliers):
                if self.proves(premises, conclusion, each):
                    return Inclusion(premises, conclusion, multipliers=tuple(each))
            elif all(premise.holds(each) for premise in premises) and not conclusion.holds(each):
                return Inclusion(premises, conclusion, point=each)
        return Inclusion(premises, conclusion)

    def proves(self, premises: tuple[Cylinder, ...], conclusion: Cylinder, mu: Vector) -> bool:
        if min(mu) < 0 or dot(mu, [each.squared for each in premises]) > conclusion.squared:
            return False
        # Σμ_iΠ_i − Π, as a multiple of each π_F and of I, which is under None; π_{F⊥} is I − π_F.
        weights: dict[Flat | None, mpq] = {None: mpq(0)}
        signed = zip((*mu, mpq(-1)), (*premises, conclusion), strict=True)
        for weight, (flat, complement, _) in signed:
            if complement:
                weights[None] += weight
            weights[flat] = weights.get(flat, 0) + (-weight if complement else weight)
        return self._semidefinite(*[term for term in weights.items() if term[1]])

    def _test(self, *terms: tuple[Flat | None, mpq]) -> bool:
        forms = [self._form(flat) for flat, _ in terms]
        weights, _ = scaled([mpq(term[1], form[1]) for term, form in zip(terms, forms)])
        matrices = [matrix * weight for (matrix, _), weight in zip(forms, weights)]
        return not terms or is_semidefinite(reduce(add, matrices))
