"""`centred`: a ladder about a centre z, on sides and with signed overshoots, for λ ≤ 1.

Theorem. A step on a side ends at a·(x − z) ≤ h, where h = b + W|a|² − a·z may be negative. Give
the empty set of sides the radius R = 0. Let a set have the radius R, and let a side be outside its
span, with the parts a∥ in the span and a⊥ across it. If E = h + |a∥|·R is positive, the set with
that side added is offered the radius √(R² + E²/|a⊥|²). A set's radius is its largest offer. Then
every iterate has |x − z|² ≤ |x₀ − z|² + (the largest radius)².

An offer rises with h and R, so to round either up is sound. The rule works in integers: each side
is multiplied by its denominator, and each length by `scale`.
"""

from fractions import Fraction
from functools import lru_cache
from math import ceil, comb, isqrt

from ..arithmetic import Matrix, Vector, dot, root_up, square_of_sum_up
from ..claim import Claim, Enclosure, require_at_least, require_within
from ..errors import require
from ..fields import Fields
from ..gram import gram_determinant, rank
from ..instance import Row
from ..progress import Report, counter
from ..words import norm_and_ranges


class Centred(Claim):
    method = "centred"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.ranges = fields["ranges"].ranges()
        self.centre = fields["centre"].vector(self.instance.dimension)
        self.scale = fields["scale"].rational()

    def statement(self) -> str:
        return norm_and_ranges(self.norm_squared, self.ranges)

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared, self.ranges)

    def check(self, report: Report) -> None:
        instance = self.instance
        require(not instance.is_over_relaxed(), "the method does not cover λ > 1")
        require(self.scale > 0, "the scale must be positive")
        rows = [side.a.numerators for side in instance.sides]
        overshoots = [self._overshoot(side) for side in instance.sides]
        largest = Fraction(largest_radius_squared(rows, overshoots, report)) / self.scale**2
        radius_squared = instance.start.minus(self.centre).norm_squared() + largest

        # The ball about z lies within |x| ≤ |z| + r and z_j ± r, also if r is rounded up.
        bound = square_of_sum_up(self.centre.norm_squared(), radius_squared)
        require_at_least(self.norm_squared, bound)
        radius = root_up(radius_squared)
        ones = Vector((1,) * instance.dimension)
        corners = [self.centre.plus(-radius, ones), self.centre.plus(radius, ones)]
        require_within(self.ranges, corners)

    def _overshoot(self, side: Row) -> int:
        h = side.b + self.instance.size_past_wall() * side.norm_squared - side.dot(self.centre)
        return ceil(self.scale * side.values.denominator * h)


def largest_radius_squared(rows: Matrix, overshoots: list[int], report: Report) -> int:
    @lru_cache(2**20)
    def determinant(members: frozenset[int]) -> int:
        return gram_determinant([rows[i] for i in members])

    m = rank(rows, report)
    tick = counter(report, "sets", sum(comb(len(rows), size) for size in range(m)))
    lengths = [dot(row, row) for row in rows]
    largest = 0
    radii = {frozenset[int](): 0}  # R², for the sets of one size that have had an offer
    for _ in range(m):
        offers: dict[frozenset[int], int] = {}
        for members, R_squared in radii.items():
            tick()
            before = determinant(members)
            for i, h in enumerate(overshoots):
                larger = members | {i}
                if i in members or determinant(larger) == 0:
                    continue
                value = offer(R_squared, h, lengths[i], before, determinant(larger))
                if value is not None:
                    offers[larger] = max(value, offers.get(larger, value))
        radii = offers
        largest = max([largest, *radii.values()])
    return largest


def offer(R_squared: int, h: int, length_squared: int, before: int, after: int) -> int | None:
    """More than R² + E²/|a⊥|², or None if E cannot be positive.

    The side takes the set's Gram determinant from `before` to `after`. So |a⊥|² = after/before,
    and |a∥|² = |a|² − after/before.
    """
    # For any real t ≥ 0, ⌊√⌊t⌋⌋ + 1 = ⌊√t⌋ + 1 > √t. Here t = |a∥|²R².
    t = (length_squared * before - after) * R_squared // before
    E = h + isqrt(t) + 1
    if E <= 0:
        return None
    # ⌊t⌋ + 1 > t, for t = E²/|a⊥|².
    return R_squared + E * E * before // after + 1
