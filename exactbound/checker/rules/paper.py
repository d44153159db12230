"""`paper`: the bound of Amaldi and Hauser, corrected.

Theorem (their 6.1 and 7.1, with κ̂ for κ). If b = 0, let h = 0 and take the sides a as rows.
Otherwise let h = 1, and take (a, −b) for each side, and (0, …, 0, 1). Let κ̂ be that of these rows,
scaled to length 1. With steps of size at most U, every iterate has

    |x| ≤ 2·max(√(|x₀|² + h), h + max(U, h)·max|row|·(κ̂·2^(3(n + h)/2) + 1)).

The bound rises with κ̂, so any value that no basis exceeds will do.
"""

from fractions import Fraction

from ..arithmetic import Vector, square_of_sum_up, vector
from ..claim import NormBound, require_at_least
from ..fields import Fields
from ..progress import Report
from ..subsets import Search
from .kappa import require_none_thinner, shortest_rows


class Paper(NormBound):
    method = "paper"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.kappa_squared = fields["normalised_kappa_squared"].rational()

    def check(self, report: Report) -> None:
        instance = self.instance
        instance.require_step("bounded", "constant")
        start_squared = instance.start.norm_squared()
        if not instance.sides:
            require_at_least(self.norm_squared, start_squared)  # nothing moves
            return
        h = 0 if instance.is_homogeneous() else 1
        U = max(instance.step_bound, Fraction(h))
        rows = self._rows()
        longest_squared = max(row.norm_squared() for row in rows)

        # κ̂ is never below 1. Each sum of lengths is rounded up, and the bound rises with each.
        kappa_squared = max(self.kappa_squared, Fraction(1))
        bracket_squared = square_of_sum_up(kappa_squared * 8 ** (instance.dimension + h), 1)
        second_squared = square_of_sum_up(h, U**2 * longest_squared * bracket_squared)
        require_at_least(self.norm_squared, 4 * max(start_squared + h, second_squared))
        for search in self.searches(report):
            require_none_thinner(search, self.kappa_squared, report)

    def searches(self, report: Report) -> list[Search]:
        if not self.instance.sides:
            return []
        # One more unit vector never raises a Gram determinant, so only bases are searched.
        weights = shortest_rows(self._rows(), normalised=True)
        return [Search(weights, self.kappa_squared, report)]

    def _rows(self) -> list[Vector]:
        instance = self.instance
        if instance.is_homogeneous():
            return [side.a for side in instance.sides]
        added = vector([0] * instance.dimension + [1])
        return [vector([*side.a.entries(), -side.b]) for side in instance.sides] + [added]
