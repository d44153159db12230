"""`orbit`: a bound and ranges for constant steps, by visiting every point that a run can reach.

The search is breadth first from x₀, and steps on every violated side. It ends when no point is
new, or after `horizon` levels. `states` states its cost, and the claim is rejected past that.
"""

from fractions import Fraction
from math import ceil, floor, lcm
from operator import add
from typing import NamedTuple

from ..arithmetic import Integers, Vector, dot, in_lowest_terms
from ..claim import Claim, Enclosure, require_at_least, require_within
from ..errors import require
from ..fields import Fields
from ..instance import Row
from ..progress import Report
from ..words import norm_and_ranges, rounded_down


class Step(NamedTuple):
    """On whole points y = scale·x: if normal·y < threshold, y may move by `shift`."""

    normal: Integers
    threshold: int
    shift: Integers


class Orbit(Claim):
    method = "orbit"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.ranges = fields["ranges"].ranges()
        self.states = fields["states"].count()
        horizon = fields["horizon"]
        self.horizon = None if horizon.is_null() else horizon.count()

    def statement(self) -> str:
        bound = norm_and_ranges(self.norm_squared, self.ranges)
        if self.horizon is None:
            return bound
        return f"{bound}, for the first {rounded_down(self.horizon)} steps"

    def enclosure(self) -> Enclosure:
        return Enclosure(self.norm_squared, self.ranges, self.horizon)

    def check(self, report: Report) -> None:
        instance = self.instance
        instance.require_step("constant")
        # This scale makes x₀ and every U·a whole.
        denominators = [side.values.denominator for side in instance.sides]
        scale = lcm(
            instance.start.denominator, instance.step_bound.denominator * lcm(*denominators)
        )
        steps = [self._step(side, scale) for side in instance.sides]
        points = self._reachable(scaled(instance.start, scale), steps, report)

        farthest = max(dot(y, y) for y in points)
        require_at_least(self.norm_squared, Fraction(farthest, scale**2))
        axes = range(instance.dimension)
        lowest = [min(y[j] for y in points) for j in axes]
        highest = [max(y[j] for y in points) for j in axes]
        require_within(self.ranges, [in_lowest_terms(y, scale) for y in (lowest, highest)])

    def _step(self, side: Row, scale: int) -> Step:
        # a·x ≤ b means normal·y ≤ wall. The left side is whole, so that is normal·y < ⌊wall⌋ + 1.
        # Likewise a·x < b means normal·y < ⌈wall⌉.
        wall = side.b * scale * side.a.denominator
        threshold = floor(wall) + 1 if side.relation == ">" else ceil(wall)
        return Step(side.a.numerators, threshold, scaled(side.a, self.instance.step_bound * scale))

    def _reachable(self, start: Integers, steps: list[Step], report: Report) -> set[Integers]:
        seen = {start}
        level = {start}
        depth = 0
        while level and depth != self.horizon:
            require(len(seen) <= self.states, "there are more states than stated")
            report("states", len(seen), self.states)
            successors = {
                tuple(map(add, y, shift))
                for y in level
                for normal, threshold, shift in steps
                if dot(normal, y) < threshold
            }
            level = successors - seen
            seen |= level
            depth += 1
        return seen


def scaled(x: Vector, factor: Fraction | int) -> Integers:
    """factor·x, which the choice of scale has made whole."""
    return tuple([int(factor * entry) for entry in x.entries()])
