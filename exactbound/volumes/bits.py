"""The bit length D of Amaldi and Hauser's Lemma 3.1(iv)."""

from math import gcd

from exactbound.system import System


def bit_length(system: System) -> int:
    """The sum, over the entries p/q of A, and of b unless it is 0, of len(|p|) + len(q) + 1.

    >>> bit_length(System([[1], [-1]], [3, 0]))
    12
    """
    total = sum(map(_row_bits, system.numerators, system.denominators))
    if not system.homogeneous:
        total += sum(_row_bits((int(b.numerator),), int(b.denominator)) for b in system.b)
    return total


def _row_bits(row: tuple[int, ...], denominator: int) -> int:
    if denominator == 1:
        return sum(map(int.bit_length, row)) + 2 * len(row)
    total = len(row)
    for entry in row:
        common = gcd(entry, denominator)
        total += (entry // common).bit_length() + (denominator // common).bit_length()
    return total
