"""The matrix Σ ââᵀ of rows scaled to length 1, in integers."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from ..arithmetic import dot
from ..instance import Row
from ..progress import Report, reported

WEIGHT_BITS = 64
EXCESS = 1 + Fraction(1, 2**WEIGHT_BITS)


class UnitGram(NamedTuple):
    """A symmetric M with Σ ââᵀ ⪯ M ⪯ EXCESS·Σ ââᵀ. For j ≤ i, M_ij = lower[i][j]/denominator."""

    lower: dict[int, dict[int, int]]
    denominator: int


def unit_gram(terms: list[tuple[int, Row]], report: Report) -> UnitGram:
    """The sum over pairs (copies, row)."""
    # For the integers p of a row, ââᵀ = ppᵀ/|p|². Each weight denominator/|p|² is over 2⁶⁴, so
    # rounding it up to an integer multiplies it by a number between 1 and EXCESS.
    lengths = [dot(row.values.numerators, row.values.numerators) for _, row in terms]
    denominator = 1 << (WEIGHT_BITS + max(lengths).bit_length())
    lower: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for (copies, row), length in zip(reported(report, "rows", terms), lengths):
        weight = copies * -(-denominator // length)
        entries = list(zip(row.columns, row.values.numerators))
        for place, (i, first) in enumerate(entries):
            sums, weighted = lower[i], weight * first
            for j, second in entries[: place + 1]:
                sums[j] += weighted * second
    return UnitGram(lower, denominator)
