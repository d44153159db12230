"""The signed registers that hold a run exactly, if every step has the full size U.

Weight j stays a whole multiple of a unit u_j, and each product a_j·x_j one of the score's unit. Any
sum of some of a row's products is at most |a||x| in size, and at most Σ |a_j||x_j|.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from gmpy2 import gcd, isqrt, lcm, mpq

from exactbound.bounds.base import Bound, Problem
from exactbound.bounds.gains import longest_squared
from exactbound.bounds.horizon import largest_gain
from exactbound.bounds.ranges import Ranges
from exactbound.exact.linear import dot, norm_squared
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import to_integer
from exactbound.system import System

MAX_HORIZON = 10**18

# For how many updates: as long as the bound holds, so many in any order, or not even the start.
Lifetime = Literal["always"] | int | None


@dataclass(frozen=True)
class Widths:
    """The signed bits of each weight and of the score a·x, and the value of each one's last bit."""

    bits: tuple[int, ...]
    units: Vector
    score_bits: int
    score_unit: mpq


@dataclass(frozen=True)
class SafeUpdates:
    """For how many updates registers of `bits` bits hold the `weights`, and the `scores` as well.

    A number holds in any order. "always" holds under the hypotheses of the best bound. None says
    that not even the start is proved to fit.
    """

    bits: int
    weights: Lifetime
    scores: Lifetime


class Registers:
    """The units, which are the largest fractions 1/q that serve, and the bits that bounds need."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        system, model = problem.system, problem.model
        contents = _column_contents(system, model.step_bound)
        self.scales = [int(entry.denominator) for entry in model.start]  # 1 over each unit
        for j, content in contents.items():
            self.scales[j] = int(lcm(self.scales[j], (model.step_bound * content).denominator))
        units = {scale: mpq(1, scale) for scale in set(self.scales)}
        self.units = tuple(map(units.__getitem__, self.scales))
        finest = {content.denominator * self.scales[j] for j, content in contents.items()}
        self.score_unit = mpq(1, lcm(1, *finest))
        self.longest_squared = longest_squared(system)

    @classmethod
    def of(cls, problem: Problem) -> "Registers | None":
        """None for projections, whose iterates lie on no grid."""
        return None if problem.model.kind == "projection" else problem.shared(cls)

    def widths(self, bounds: Iterable[Bound]) -> Widths | None:
        """What the bounds prove together, if one of them is written out."""
        written = [bound for bound in bounds if bound.norm_squared is not None]
        if not written:
            return None
        square = min(bound.norm_squared or mpq(0) for bound in written)
        boxes = [bound.ranges for bound in written if bound.ranges]
        most = {scale: _whole_root(square * scale**2) for scale in set(self.scales)}
        in_ball = {scale: signed_bits(-size, size) for scale, size in most.items()}
        bits = list(map(in_ball.__getitem__, self.scales))
        for j, scale in enumerate(self.scales if boxes else ()):
            low = max(-most[scale], *(to_integer(box[j][0] * scale, "up") for box in boxes))
            high = min(most[scale], *(to_integer(box[j][1] * scale, "down") for box in boxes))
            bits[j] = signed_bits(low, high)
        scores = [_whole_root(square * self.longest_squared / self.score_unit**2)]
        scores += [to_integer(self._largest_sum(box) / self.score_unit, "down") for box in boxes]
        return Widths(tuple(bits), self.units, signed_bits(0, min(scores)), self.score_unit)

    def _largest_sum(self, box: Ranges) -> mpq:
        sizes = [max(-low, high) for low, high in box]
        return max(dot(map(abs, row), sizes) for row in self.problem.system.A)

    def needed(self, reached: Ranges) -> tuple[int, ...]:
        """The bits of each weight, if runs reach both ends of these ranges."""
        return tuple(
            signed_bits(to_integer(low / unit, "up"), to_integer(high / unit, "down"))
            for (low, high), unit in zip(reached, self.units)
        )

    def safe_updates(self, bits: int, widths: Widths | None) -> SafeUpdates:
        """`widths` are those of the best bound."""
        largest = 2 ** (bits - 1) - 1
        for_weights = (largest * min(self.units)) ** 2
        for_scores = for_weights
        if self.longest_squared:
            for_scores = min(for_weights, (largest * self.score_unit) ** 2 / self.longest_squared)
        weights_fit = widths is not None and max(widths.bits) <= bits
        scores_fit = weights_fit and widths is not None and widths.score_bits <= bits
        return SafeUpdates(
            bits,
            "always" if weights_fit else self._updates_within(for_weights),
            "always" if scores_fit else self._updates_within(for_scores),
        )

    def _updates_within(self, square: mpq) -> int | None:
        """The horizon whose bound on |x|² is at most this."""
        room = square - norm_squared(self.problem.model.start)
        gain = self.problem.shared(largest_gain)
        if room < 0:
            return None
        return MAX_HORIZON if room >= gain * MAX_HORIZON else to_integer(room / gain, "down")


def signed_bits(low: int, high: int) -> int:
    """The bits that hold every whole number from `low` to `high`, in two's complement.

    >>> signed_bits(-8, 7), signed_bits(0, 8), signed_bits(-9, 0)
    (4, 5, 5)
    """
    return 1 + max(high, ~low, 0).bit_length()


def _whole_root(square: mpq) -> int:
    return int(isqrt(to_integer(square, "down")))


def _column_contents(system: System, step_bound: mpq) -> dict[int, mpq]:
    """For each column in use, the gcd of its entries; or 1, where every unit is sure to be 1."""
    if step_bound.denominator == 1 and max(system.denominators) == 1:
        return dict.fromkeys(system.matrix.used_columns, mpq(1))
    groups = defaultdict(list)
    for row, denominator in enumerate(system.denominators):
        groups[denominator].append(row)
    contents: dict[int, mpq] = {}
    for denominator, rows in groups.items():
        for j, content in _whole_contents(system, rows):
            new, old = mpq(content, denominator), contents.get(j, mpq(0))
            common = lcm(new.denominator, old.denominator)
            contents[j] = mpq(gcd(new.numerator, old.numerator), common)
    return contents


def _whole_contents(system: System, rows: Sequence[int]) -> Iterable[tuple[int, int]]:
    """Pairs (column, number), whose numbers have the gcd of that column in these rows."""
    matrix = system.matrix.take(rows)
    if matrix.is_sparse:
        return (pair for row in matrix.sparse_rows for pair in zip(*row))
    columns = matrix.used_columns
    return zip(columns, matrix.take_columns(columns).transposed().contents) if columns else ()
