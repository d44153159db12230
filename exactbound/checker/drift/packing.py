"""Many integers side by side in one long integer, so that Python works on them all at once.

The list t₀, t₁, … is held as Σ t_i·2^(w·i), for a width w. Sums and multiples of such numbers hold
the sums and multiples of their lists.
"""

from collections.abc import Sequence


class Packing:
    def __init__(self, count: int, largest: int) -> None:
        """For lists of `count` integers, none of which is over `largest` in size."""
        # The width leaves room for a sign and for the sum of a whole list: count·largest < 2^(w−1).
        self.octets = (count * largest).bit_length() // 8 + 1
        self.width = 8 * self.octets
        self.half = 1 << (self.width - 1)
        self.ones = self._joined([1] * count)
        self.halves = self.half * self.ones

    def _joined(self, digits: Sequence[int]) -> int:
        octets = b"".join([digit.to_bytes(self.octets, "little") for digit in digits])
        return int.from_bytes(octets, "little")

    def pack(self, values: Sequence[int]) -> int:
        return self._joined([value + self.half for value in values]) - self.halves

    def positive_sum(self, packed: int) -> int:
        """Σ t⁺ over the list."""
        # Each t + 2^(w−1) is a digit in base 2^w. If t ≥ 0 its top bit is set, and the rest is t.
        digits = packed + self.halves
        top_bits = digits & self.halves
        lower_bits = top_bits - (top_bits >> (self.width - 1))
        # As with casting out nines, a number and the sum of its digits agree modulo 2^w − 1.
        return (digits & lower_bits) % (2 * self.half - 1)
