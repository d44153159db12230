"""One exact step at a time, under any rule, in integers of any size."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import chain, compress, count
from operator import mul
from typing import Any, NamedTuple

from gmpy2 import gcd, mpq, mpz

from exactbound.errors import InputError, at
from exactbound.exact.numbers import scaled, whole_number
from exactbound.runs.orders import draw, shuffled
from exactbound.runs.rule import Oracle, Rule, checked_size
from exactbound.runs.state import ScaledPoint, State, lowest_terms
from exactbound.support.budget import watched
from exactbound.system import is_violated

# After testing this fraction of the sides singly, it is quicker to multiply by the whole matrix.
SINGLE_TESTS = 1 / 32
LARGE_BATCH = 500


class Transition(NamedTuple):
    """The side picked, its step size, and the state reached."""

    side: int
    eta: mpq
    state: State


class Pick(NamedTuple):
    """A violated side, the place in the order where it was found, and an oracle's step size."""

    side: int
    place: int = 0
    size: mpq | None = None


class Interpreter:
    """Takes steps under a rule. Slacks are integers, each a positive multiple of a·x − b."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.sides = rule, rule.system.sides
        self.owners = [side.row for side in self.sides]
        numerators, denominator = scaled(rule.model.start)
        self.start = State(0, lowest_terms((*numerators, denominator)))
        self._matrix, self._denominators = rule.system.augmented
        self._signs = [side.sign for side in self.sides]
        self._strict = [side.strict for side in self.sides]
        self._point: ScaledPoint = ()  # the point that the next two are about
        self._slacks: list[int] | None = None
        self._tests = 0
        self._shuffle: tuple[int, list[int]] = (-1, [])

    def violated(self, point: ScaledPoint) -> list[int]:
        failures = map(is_violated, self._all_slacks(point), self._strict)
        return list(compress(range(len(self.sides)), failures))

    def move(self, state: State) -> Transition | None:
        """None if the run ends here."""
        rule, point = self.rule, state.point
        pick = self._ask(rule.oracle, state) if rule.oracle else self._pick(state)
        if pick is None:
            return None
        side, place, size = pick
        if size is None and rule.schedule:
            if (scheduled := rule.schedule.size(state.time + 1)) is None:
                return None
            with at(f"step {state.time + 1} of the schedule"):
                size = checked_size(scheduled, rule.model.step_bound)
        batch, place = self._batch(side, place)
        members = [side]
        if rule.batch > 1:
            visited = (self._visit(unit, point) for unit in _watched(batch))
            members = [j for j in visited if j is not None]
        etas = {j: self._full_size(j, point) if size is None else size for j in _watched(members)}
        for j in _watched(members):
            point = self._moved(point, etas[j] / len(batch), j)
        return Transition(side, etas[side], State(state.time + 1, lowest_terms(point), place))

    def _consider(self, point: ScaledPoint) -> None:
        if point is not self._point:
            self._point, self._slacks, self._tests = point, None, 0

    def _all_slacks(self, point: ScaledPoint) -> list[int]:
        self._consider(point)
        if self._slacks is None:
            products = self._matrix.times(list(map(int, point)))
            self._slacks = list(map(mul, map(products.__getitem__, self.owners), self._signs))
        return self._slacks

    def _slack(self, side: int, point: ScaledPoint) -> int:
        self._consider(point)
        self._tests += 1
        if self._slacks is not None or self._tests > 16 + SINGLE_TESTS * len(self.sides):
            return self._all_slacks(point)[side]
        row, x = self.owners[side], point
        if self._matrix.is_sparse:
            columns, entries = self._matrix.sparse(row)
            x = tuple(map(point.__getitem__, columns))
        else:
            entries = self._matrix[row]
        return self._signs[side] * int(sum(map(mul, entries, x)))

    def _violates(self, side: int, point: ScaledPoint) -> bool:
        return is_violated(self._slack(side, point), self._strict[side])

    def _square(self, side: int) -> int:
        """|a|², on the scale of the slacks."""
        row, system = self.owners[side], self.rule.system
        factor = self._denominators[row] // system.denominators[row]
        return system.matrix.norms_squared[row] * factor**2

    def _full_size(self, side: int, point: ScaledPoint) -> mpq:
        model = self.rule.model
        if model.kind != "projection":
            return model.step_bound
        shortfall = -self._slack(side, point) * self._denominators[self.owners[side]]
        return model.relaxation * mpq(shortfall, self._square(side) * point[-1])

    def _moved(self, point: ScaledPoint, eta: mpq, side: int) -> ScaledPoint:
        """x + ηa, not yet in lowest terms."""
        factor = self._signs[side] * eta / self.sides[side].denominator
        common = gcd(point[-1], factor.denominator)
        old, new = factor.denominator // common, factor.numerator * (point[-1] // common)
        moved = list(point) if old == 1 else [old * entry for entry in point]
        for column, entry in zip(*self.rule.system.matrix.sparse(self.owners[side])):
            moved[column] += new * entry
        return tuple(moved)

    def _sides_of(self, unit: int) -> range:
        first, end = unit * self.rule.unit_rows, (unit + 1) * self.rule.unit_rows
        return range(bisect_left(self.owners, first), bisect_left(self.owners, end))

    def _unit_of(self, side: int) -> int:
        return self.owners[side] // self.rule.unit_rows

    def _visit(self, unit: int, point: ScaledPoint) -> int | None:
        """The side that a visit steps on. Of a point's rivals, the farthest has the top score."""
        violated = [j for j in self._sides_of(unit) if self._violates(j, point)]
        return violated[0] if len(violated) == 1 else self._farthest(violated, point)

    def _farthest(self, violated: Iterable[int], point: ScaledPoint) -> int | None:
        farthest, top, bottom = None, -1, 1
        for j in violated:
            slack, square = self._slack(j, point), self._square(j)
            if slack**2 * bottom > top * square:
                farthest, top, bottom = j, slack**2, square
        return farthest

    def _pick(self, state: State) -> Pick | None:
        order, (_, point, place) = self.rule.order, state
        if order in ("listed", "shuffled"):
            return self._next_visit(point, place)
        if order == "most-violated":
            side = self._farthest(self.violated(point), point)
            return None if side is None else Pick(side)
        first = place if order == "cyclic" else 0
        scan = chain(range(first, len(self.sides)), range(first))
        side = next((j for j in scan if self._violates(j, point)), None)
        if side is None:
            return None
        if order == "random":
            return self._next_draw(point, place)
        side = self._visit(self._unit_of(side), point)
        assert side is not None
        return Pick(side)

    def _next_draw(self, point: ScaledPoint, place: int) -> Pick:
        while True:
            side, place = draw(self.rule.seed, place, len(self.sides)), place + 1
            if self.rule.unit_rows == 1:
                if self._violates(side, point):
                    return Pick(side, place)
            elif (rival := self._visit(self._unit_of(side), point)) is not None:
                return Pick(rival, place)

    def _next_visit(self, point: ScaledPoint, place: int) -> Pick | None:
        visits, units = self.rule.visits, self.rule.units
        for visit in count(place) if visits is None else range(place, len(visits)):
            if visit == place + units and not self.violated(point):
                break
            unit = self._pass(visit // units)[visit % units] if visits is None else visits[visit]
            if (side := self._visit(unit, point)) is not None:
                return Pick(side, visit)
        return None

    def _pass(self, number: int) -> list[int]:
        if self._shuffle[0] != number:
            self._shuffle = number, shuffled(self.rule.seed, number, self.rule.units)
        return self._shuffle[1]

    def _batch(self, side: int, place: int) -> tuple[Sequence[int], int]:
        """The batch that holds the side picked, and the place after it."""
        rule = self.rule
        units: Sequence[int] = range(rule.units)
        index = self._unit_of(side)
        if rule.visits is not None:
            units, index = rule.visits, place
        elif rule.order == "shuffled":
            units, index = self._pass(place // rule.units), place % rule.units
        first = index - index % rule.batch
        batch = units[first : first + rule.batch]
        if rule.order in ("listed", "shuffled"):
            place += first + len(batch) - index
        elif rule.order == "cyclic":
            place = self._sides_of(batch[-1]).stop % len(self.sides)
        return batch, place

    def _ask(self, oracle: Oracle, state: State) -> Pick | None:
        if self._pick(state) is None or (answer := oracle(state.x)) is None:
            return None
        row, size = (
            answer if isinstance(answer, tuple | list) and len(answer) == 2 else (answer, None)
        )
        with at(f"the oracle, at step {state.time + 1}"):
            index = whole_number(row, "a row's index")
            if (side := self._visit(index, state.point)) is None:
                raise InputError(f"there is no violated, nonzero row at index {mpz(index)}")
            return Pick(side, 0, None if size is None else self._allowed(size, side, state))

    def _allowed(self, value: Any, side: int, state: State) -> mpq:
        full = self._full_size(side, state.point)
        size = checked_size(value, full)
        if size != full and self.rule.model.kind != "bounded":
            raise InputError(f"a {self.rule.model.kind} step must have its full size")
        return size


def _watched(items: Sequence[int]) -> Iterable[int]:
    """One update of a large batch can outlast the time limit."""
    return watched(items, "averaging a batch") if len(items) > LARGE_BATCH else items
