"""The bit length D of Amaldi and Hauser's Lemma 3.1(iv)."""

from exactbound.system import System


def bit_length(system: System) -> int:
    """The sum, over the entries p/q of A, and of b unless it is 0, of len(|p|) + len(q) + 1.

    >>> bit_length(System([[1], [-1]], [3, 0]))
    12
    """
    total = system.matrix.fraction_bits(system.denominators) + len(system) * system.dimension
    if not system.homogeneous:
        total += sum(b.numerator.bit_length() + b.denominator.bit_length() + 1 for b in system.b)
    return total
