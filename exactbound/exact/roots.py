"""Sums of square roots of rationals, compared exactly."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.exact.rounding import PRECISION, Direction, brief, decimal, sqrt
from exactbound.exact.symbolic import square_root

if TYPE_CHECKING:
    from sympy import Expr


@dataclass(frozen=True)
class RootSum:
    """The sum of the square roots of `squares`.

    >>> total = RootSum((mpq(2), mpq(8)))
    >>> print(total, total.expression, total.compare(mpq(18)), total.compare(mpq(19)))
    [4.24264, 4.24265] 3*sqrt(2) 0 -1
    """

    squares: tuple[mpq, ...]

    def rounded(self, direction: Direction, bits: int = PRECISION) -> mpq:
        return mpq(sum(sqrt(square, direction, bits) for square in self.squares))

    def compare(self, square: mpq) -> int:
        """The sign of this sum minus √square."""
        if not square:
            return int(any(self.squares))
        # A sum of square roots is rational only if each is, and rational roots are taken exactly.
        # So a tie shows at once, and any other case at some precision.
        ratio, bits = RootSum(tuple(each / square for each in self.squares)), PRECISION
        while True:
            lower, upper = ratio.rounded("down", bits), ratio.rounded("up", bits)
            if lower > 1 or upper < 1 or lower == upper:
                return int(lower > 1) - int(upper < 1)
            bits *= 2

    @property
    def expression(self) -> "Expr":
        return sum(map(square_root, self.squares))

    def __str__(self) -> str:
        """The value if ten digits hold it, else an enclosure."""
        lower, upper = self.rounded("down"), self.rounded("up")
        if (exact := decimal(lower, "down", 10)) == decimal(upper, "up", 10):
            return exact
        return f"[{decimal(lower, 'down', 6)}, {decimal(upper, 'up', 6)}]"

    def _repr_latex_(self) -> str:
        from sympy import latex

        short = all(str(square) == brief(square) for square in self.squares)
        return f"$${latex(self.expression) if short else self}$$"
