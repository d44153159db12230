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
from ..claim import Claim, require_at_least
from ..errors import require
from ..fields import Fields
from ..gram import gram_determinant, rank
from ..overshoots import closed_form, growth_squared, overshoots_squared
from ..progress import Report, counter
from ..subsets import thin_subsets
from ..words import norm_bound


class Ladder(Claim):
    method = "ladder"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()

    def statement(self) -> str:
        return norm_bound(self.norm_squared)

    def check(self, report: Report) -> None:
        n = self.instance.dimension
        lines = overshoots_squared(self.instance)
        overshoots = {line.entries(n): u_squared for line, u_squared in lines.items()}
        lengths = {line.entries(n): line.norm_squared() for line in lines}
        q_squared = growth_squared(self.instance)
        m = rank(list(overshoots))
        determinant = lru_cache(2**20)(gram_determinant)
        tick = counter(report, "parts of a basis", 2**m)

        @lru_cache(2**20)
        def radius_squared(part: tuple[Integers, ...]) -> Fraction:
            """The largest R² over the orders of these lines."""
            tick()
            largest = Fraction(0)
            for i, last in enumerate(part):
                before = part[:i] + part[i + 1 :]
                sine = Fraction(determinant(part), determinant(before) * lengths[last])
                largest = max(
                    largest, rung(radius_squared(before), overshoots[last], q_squared, sine)
                )
            return largest

        start_squared = self.instance.start.norm_squared()
        require_at_least(self.norm_squared, start_squared)
        room = self.norm_squared - start_squared
        constant = closed_form(overshoots.values(), m, q_squared)
        if constant == 0:
            return
        for basis in thin_subsets(lengths, room / constant, report):
            bound = closed_form([overshoots[p] for p in basis], m, q_squared)
            bound *= Fraction(prod(lengths[p] for p in basis), determinant(basis))
            require(bound <= room or radius_squared(basis) <= room, "some basis gives more")


@lru_cache(2**16)
def rung(
    R_squared: Fraction, u_squared: Fraction, q_squared: Fraction, sine_squared: Fraction
) -> Fraction:
    """At least the next R². It rises with R and with v, so both roots are rounded up."""
    v_squared = square_of_sum_up(u_squared, q_squared * R_squared)
    cross_term = root_up(4 * v_squared * (1 - sine_squared) * R_squared)
    return (R_squared + cross_term + v_squared) / sine_squared
