"""`ladder`: the bound of the worst ordered basis of lines.

Theorem. Give each line its overshoot u, and let q be as in `overshoots.py`. For an ordered basis
of lines start at R = 0. For each line in turn let v = u + qR, let c and s be the cosine and sine
of its angle with the span of those before it, and replace R² by (R² + 2vcR + v²)/s². Then every
iterate has |x|² ≤ |x₀|² + R², for the largest final R over all ordered bases.
"""

from fractions import Fraction
from functools import lru_cache
from math import prod

from ..arithmetic import Integers, root_up, square_of_sum_up
from ..claim import NormBound, require_at_least
from ..errors import require
from ..fields import Fields
from ..gram import gram_determinant, rank
from ..instance import Instance
from ..overshoots import closed_form, growth_squared, overshoots_squared
from ..progress import Report, counter
from ..subsets import Search

Lines = tuple[Integers, ...]

PARTS_CACHED = 2**20


class Ladder(NormBound):
    method = "ladder"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()

    def check(self, report: Report) -> None:
        require_at_least(self.norm_squared, self.instance.start.norm_squared())
        climber = Climber(self.instance, report)
        room = self.room()
        for search in self.searches(report):
            for basis in search.thin_subsets(report):
                # The closed form is quicker than the orders, and is never below them.
                fits = climber.closed_form(basis) <= room or climber.radius_squared(basis) <= room
                require(fits, "some basis gives more")

    def room(self) -> Fraction:
        """The largest R² that the claim allows."""
        return self.norm_squared - self.instance.start.norm_squared()

    def searches(self, report: Report) -> list[Search]:
        """A basis that this search leaves out has a closed form within the room."""
        climber = Climber(self.instance, report)
        m = rank(list(climber.lengths), report)
        constant = closed_form(climber.overshoots.values(), m, climber.q_squared)
        if constant == 0:
            return []  # no line has an overshoot, so R stays 0
        return [Search(climber.lengths, self.room() / constant, report)]


class Climber:
    """The recursion on the lines of one instance. Many bases share a part, so parts are cached."""

    def __init__(self, instance: Instance, report: Report) -> None:
        self.overshoots: dict[Integers, Fraction] = {}  # u²
        self.lengths: dict[Integers, int] = {}  # |p|²
        for line, u_squared in overshoots_squared(instance, report).items():
            p = line.entries(instance.dimension)
            self.overshoots[p] = u_squared
            self.lengths[p] = line.norm_squared()
        self.q_squared = growth_squared(instance)
        self.report = report
        self.determinant = lru_cache(PARTS_CACHED)(gram_determinant)
        self.part_radius_squared = lru_cache(PARTS_CACHED)(self._largest_over_orders)

    def closed_form(self, basis: Lines) -> Fraction:
        constant = closed_form([self.overshoots[p] for p in basis], len(basis), self.q_squared)
        return constant * prod(self.lengths[p] for p in basis) / self.determinant(basis)

    def radius_squared(self, basis: Lines) -> Fraction:
        """At least the largest R² over the orders of the basis."""
        self.tick = counter(self.report, "parts of a basis", 2 ** len(basis))
        return self.part_radius_squared(basis)

    def _largest_over_orders(self, part: Lines) -> Fraction:
        # A rung rises with R, so the best order ends with some line after the best of the rest.
        self.tick()
        largest = Fraction(0)
        for i, last in enumerate(part):
            rest = part[:i] + part[i + 1 :]
            if_orthogonal = self.determinant(rest) * self.lengths[last]
            s_squared = Fraction(self.determinant(part), if_orthogonal)
            R_squared = self.part_radius_squared(rest)
            reached = rung(R_squared, self.overshoots[last], self.q_squared, s_squared)
            largest = max(largest, reached)
        return largest


@lru_cache(2**16)
def rung(
    R_squared: Fraction, u_squared: Fraction, q_squared: Fraction, s_squared: Fraction
) -> Fraction:
    """At least the next R². That rises with v and with vcR, so both are rounded up."""
    v_squared = square_of_sum_up(u_squared, q_squared * R_squared)
    cross_term = root_up(4 * v_squared * (1 - s_squared) * R_squared)
    return (R_squared + cross_term + v_squared) / s_squared
