"""The theorem behind the rules for orders.

Fix a centre z, and let Φ(x) = |x − z|². Call some rows outer and the rest inner, let L be the span
of the inner ones, and write Φ = Φ_L + Φ_⊥ for the parts in L and across it. A rule names a set Q
and a slack. Call the start an anchor, and so too each time at which the rule looks at the run and
finds it in Q. The rule proves:

    From one anchor up to and including the next, Φ stays within the slack of its value there.

Theorem. Let Φ_L ≤ r on Q, and ρ² = r + slack. Let every outer side have a·z − b ≥ W|a|² + ρ|a|,
where W is U for constant steps and 0 for projections, which must then have λ ≤ 1. Then every
iterate has Φ ≤ C + ρ², where C = |x₀ − z|². If L is the whole space and no row is outer,
Φ ≤ max(C, r) + slack.

Proof. Outer rows have the gain 0. Show by induction that Φ_⊥ ≤ C and Φ ≤ C + ρ². An anchor has
Φ ≤ C + r, which gives the second until the next anchor. Inner steps leave Φ_⊥ alone. Let an outer
step of size η end at y. If Φ_L(y) ≥ ρ², then Φ_⊥(y) ≤ C by the second. Otherwise, as
a·y ≤ b + W|a|², the part a⊥ of a across L has a⊥·(y − z) ≤ b + W|a|² − a·z + ρ|a| ≤ 0. The step
added 2η·a⊥·(y − z) − η²|a⊥|² ≤ 0 to Φ_⊥. In the last case Φ = Φ_L, so an anchor has Φ ≤ max(C, r).
"""

from abc import abstractmethod
from fractions import Fraction

from ..arithmetic import square_of_sum_up
from ..claim import Claim, Enclosure, require_at_least
from ..errors import Malformed, require
from ..fields import Fields
from ..progress import Report
from ..words import norm_bound
from .box import Box
from .ellipsoid import Ellipsoid
from .gains import Gains, gains
from .inner import InnerRows
from .regions import Drift


class OrderClaim(Claim):
    """A bound for the order that the method is named after."""

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.centre = fields["centre"].vector(self.instance.dimension)
        self.outer = set(fields["outer"].counts())
        self.normals = [normal.vector() for normal in fields["normals"].items()]
        axes, factor = fields["axes"], fields["factor"]
        if axes.is_null() == factor.is_null():
            raise Malformed(f"exactly one of {axes.place} and {factor.place} must be null")
        self.shape = Ellipsoid(factor) if axes.is_null() else Box(axes)

    def statement(self) -> str:
        return f"in this order, {norm_bound(self.norm_squared)}"

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared, updates=self.instance.updates)

    @abstractmethod
    def drift(self, row_gains: Gains, report: Report) -> Drift:
        """Q and the slack, given the gains of the inner rows."""

    def check(self, report: Report) -> None:
        instance = self.instance
        instance.require_order(self.method)
        instance.require_step("constant", "projection")
        require(instance.step == "projection" or instance.step_bound > 0, "U must be positive")
        inner = InnerRows(instance, self.outer, self.normals)
        row_gains = gains(instance, inner.sides, self.centre)
        region, slack, widening_squared = self.drift(row_gains, report)
        of_region = self.shape.radius_squared(inner, region, self.centre, report)
        r = square_of_sum_up(of_region, widening_squared)
        self._require_outer_sides_deep(r + slack)

        C = instance.start.minus(self.centre).norm_squared()
        spanning = len(inner.columns) == instance.dimension and not self.normals
        largest = max(C, r) + slack if spanning and not self.outer else C + r + slack
        require_at_least(self.norm_squared, square_of_sum_up(self.centre.norm_squared(), largest))

    def _require_outer_sides_deep(self, rho_squared: Fraction) -> None:
        instance = self.instance
        for side in instance.sides:
            if side.index in self.outer:
                require(not instance.is_over_relaxed(), "an outer row needs λ ≤ 1")
                W = instance.size_past_wall()
                depth = side.dot(self.centre) - side.b - W * side.norm_squared
                deep = depth >= 0 and depth**2 >= rho_squared * side.norm_squared
                require(deep, "the centre is too near an outer row")
