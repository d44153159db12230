"""`widths`: the registers that hold a run exactly, if every step has the full size U.

A register of n bits and unit u holds the whole multiples of u from −2ⁿ⁻¹·u to (2ⁿ⁻¹ − 1)·u.

Theorem. If x₀_j and every U·a_j are whole multiples of u_j, so is x_j throughout. If every a_j·u_j
is a whole multiple of the score's unit, so is each product a_j·x_j. Any sum of some of a row's
products is at most |a||x| in size, and at most Σ |a_j||x_j|. So the score's register holds each
product, each partial sum and the score a·x, with either sign.

The sizes come from earlier claims of the certificate, and these are checked too.
"""

from fractions import Fraction

from ..claim import Claim, Enclosure
from ..errors import require
from ..fields import Fields, Value
from ..instance import Row
from ..progress import Report, reported
from ..subsets import Search
from ..words import column_name, exactly, rounded_down

MAX_BITS = 10**7
NAMES_SHOWN = 12


class Widths(Claim):
    method = "widths"

    def read(self, fields: Fields) -> None:
        dimension = self.instance.dimension
        self.bounds = [self._earlier_bound(place) for place in fields["bounds"].items()]
        self.enclosures = [found for claim in self.bounds if (found := claim.enclosure())]
        self.bits = [_bits(entry) for entry in fields["bits"].items(dimension)]
        self.units = fields["units"].vector(dimension).entries()
        self.score_bits = _bits(fields["score_bits"])
        self.score_unit = fields["score_unit"].rational()

    def _earlier_bound(self, place: Value) -> Claim:
        earlier = self.earlier
        if place.count() >= len(earlier) or earlier[place.count()].enclosure() is None:
            raise place.malformed("the place of an earlier bound, from 0")
        return earlier[place.count()]

    def statement(self) -> str:
        registers = [
            f"{column_name(self.instance, j)} in {bits} (unit {exactly(unit)})"
            for j, (bits, unit) in enumerate(zip(self.bits[:NAMES_SHOWN], self.units))
        ]
        if rest := self.bits[NAMES_SHOWN:]:
            registers.append(f"each other weight in {max(rest)} or fewer")
        score = f"a·x and its partial sums in {self.score_bits} (unit {exactly(self.score_unit)})"
        limits = [each.updates for each in self.enclosures if each.updates is not None]
        within = f", for the first {rounded_down(min(limits))} steps" if limits else ""
        return f"with steps of size U, signed bits hold {', '.join(registers)}, and {score}{within}"

    def failure_probability(self) -> Fraction | None:
        chances = [chance for claim in self.bounds if (chance := claim.failure_probability())]
        return sum(chances, Fraction(0)) if chances else None

    def searches(self, report: Report) -> list[Search]:
        return [search for claim in self.bounds for search in claim.searches(report)]

    def check(self, report: Report) -> None:
        self.instance.require_step("bounded", "constant")
        require(len(self.bounds) > 0, "it rests on no bound")
        self._require_whole_multiples(report)
        for claim in self.bounds:
            require(claim.fault(report) is None, f"it rests on {claim.method}, which is rejected")
        for j, (bits, unit) in enumerate(zip(reported(report, "weights", self.bits), self.units)):
            # A whole multiple of the unit that lies strictly between these two fits.
            below, above = -(2 ** (bits - 1) + 1) * unit, 2 ** (bits - 1) * unit
            fits_below = any(_is_above(each, j, below) for each in self.enclosures)
            fits_above = any(_is_below(each, j, above) for each in self.enclosures)
            require(fits_below and fits_above, f"{column_name(self.instance, j)} may overflow")
        limit = 2 ** (self.score_bits - 1) * self.score_unit
        for row in reported(report, "scores", self.instance.rows):
            fits = any(_score_is_below(each, row, limit) for each in self.enclosures)
            require(fits, f"the score of row {row.index + 1} may overflow")

    def _require_whole_multiples(self, report: Report) -> None:
        require(min(self.units) > 0 and self.score_unit > 0, "a unit is not positive")
        for entry, unit in zip(self.instance.start.entries(), self.units):
            require(entry % unit == 0, "the start is not a whole multiple of its unit")
        step_ratios = [(self.instance.step_bound / unit).as_integer_ratio() for unit in self.units]
        score_ratios = [(unit / self.score_unit).as_integer_ratio() for unit in self.units]
        for row in reported(report, "rows", self.instance.rows):
            require(_is_whole(row, step_ratios), "a step is not a whole multiple of its unit")
            require(_is_whole(row, score_ratios), "a product is not a whole multiple of its unit")


def _bits(value: Value) -> int:
    if not 1 <= value.count() <= MAX_BITS:
        raise value.malformed(f"from 1 to {MAX_BITS}")
    return value.count()


def _is_whole(row: Row, ratios: list[tuple[int, int]]) -> bool:
    """Whether each entry a_j, times the ratio p/q of its column, is a whole number."""
    numerators, denominator = row.values
    return all(
        numerator * ratios[j][0] % (denominator * ratios[j][1]) == 0
        for j, numerator in zip(row.columns, numerators)
    )


def _is_above(enclosure: Enclosure, j: int, negative: Fraction) -> bool:
    if enclosure.ranges is not None and enclosure.ranges[j][0] > negative:
        return True
    return enclosure.norm_squared < negative**2


def _is_below(enclosure: Enclosure, j: int, positive: Fraction) -> bool:
    if enclosure.ranges is not None and enclosure.ranges[j][1] < positive:
        return True
    return enclosure.norm_squared < positive**2


def _score_is_below(enclosure: Enclosure, row: Row, limit: Fraction) -> bool:
    if enclosure.ranges is not None:
        sizes = [max(-enclosure.ranges[j][0], enclosure.ranges[j][1]) for j in row.columns]
        if sum(abs(entry) * size for entry, size in zip(row.values.entries(), sizes)) < limit:
            return True
    return row.norm_squared * enclosure.norm_squared < limit**2
