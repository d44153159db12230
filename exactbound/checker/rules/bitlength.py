"""`bitlength`: a bound from the number of bits in the instance.

Theorem (Corollary 6.2 of Amaldi and Hauser, and their (7.2) corrected). Let h be 0 if b = 0, and
1 otherwise. Let D be the sum of the bit sizes of the entries of A, and of b if h = 1. With steps
of size at most U, every iterate has

    |x| ≤ 2·max(√(|x₀|² + h), h + max(U, h)·K),  where K = 2^((n + h + 2)D + 3(n + h)/2) + 2^D.

K can be too long to write down, so a number here is a pair (c, e) that stands for c·4^e.
"""

from collections import Counter
from fractions import Fraction

from ..arithmetic import ROOT_BITS, bit_size, root_up
from ..claim import Claim, Enclosure
from ..errors import require
from ..fields import Fields
from ..instance import Instance
from ..progress import Report
from ..words import rounded_up


class Bitlength(Claim):
    method = "bitlength"

    def read(self, fields: Fields) -> None:
        self.log2_norm = fields["log2_norm"].integer()
        norm_squared = fields["norm_squared"]
        self.norm_squared = None if norm_squared.is_null() else norm_squared.rational()

    def statement(self) -> str:
        power = f"every iterate has |x| ≤ 2^{rounded_up(self.log2_norm)}"
        if self.norm_squared is None:
            return power
        return f"{power} and |x|² ≤ {rounded_up(self.norm_squared)}"

    def enclosure(self) -> Enclosure | None:
        return None if self.norm_squared is None else Enclosure(self.norm_squared)

    def check(self, report: Report) -> None:
        self.instance.require_step("bounded", "constant")
        for c, e in squared_terms(self.instance):
            require(is_at_most(c, Fraction(1), self.log2_norm - e), "the exponent is too low")
            if self.norm_squared is not None:
                require(is_at_most(c, self.norm_squared, -e), "the value is too low")


def squared_terms(instance: Instance) -> list[tuple[Fraction, int]]:
    """Pairs (c, e) such that |x|² is at most the largest c·4^e."""
    start_squared = instance.start.norm_squared()
    if not instance.sides:
        return [(start_squared, 0)]  # nothing moves
    h = 0 if instance.is_homogeneous() else 1
    D = matrix_bits(instance) + h * sum(bit_size(row.b) for row in instance.rows)
    U = max(instance.step_bound, Fraction(h))
    n = instance.dimension + h

    # With K = 2^power·√(2^odd) + 2^D, the second term h + U·K is 2^power times
    # h·2^−power + U·(√(2^odd) + 2^(D − power)). To lower the size of a negative exponent rounds up.
    power, odd = divmod(2 * (n + 2) * D + 3 * n, 2)
    precision = bit_size(U) + ROOT_BITS
    h_part = Fraction(h, 2 ** min(power, precision))
    D_part = Fraction(1, 2 ** min(power - D, precision))
    second = h_part + U * (root_up(2**odd) + D_part)
    return [(start_squared + h, 1), (second**2, power + 1)]


def matrix_bits(instance: Instance) -> int:
    """The sum of the bit sizes of the entries of A, with its zeros."""
    entries = Counter(
        (numerator, row.values.denominator)
        for row in instance.rows
        for numerator in row.values.numerators
    )
    zeros = len(instance.rows) * instance.dimension - entries.total()
    nonzero_bits = sum(bit_size(Fraction(*entry)) * times for entry, times in entries.items())
    return nonzero_bits + zeros * bit_size(0)


def is_at_most(value: Fraction, factor: Fraction, e: int) -> bool:
    """Whether value ≤ factor·4^e."""
    # Unless one is 0, the size of value/factor lies between 2^−limit and 2^limit. So beyond
    # ±limit, the size of e cannot change the answer.
    limit = bit_size(value) + bit_size(factor)
    return value <= factor * Fraction(4) ** max(-limit, min(e, limit))
