"""One exact step at a time, under any rule, in integers of any size."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, compress
from operator import lt, mul
from typing import Any

from flint import fmpz_mat
from gmpy2 import gcd, mpq, mpz

from exactbound.errors import InputError, at
from exactbound.exact.numbers import scaled, whole_number
from exactbound.runs.orders import draw, shuffled
from exactbound.runs.rule import Oracle, Rule, checked_size
from exactbound.runs.state import Point, State, lowest_terms
from exactbound.system import Side


class Interpreter:
    """Takes steps under a rule. Each side is held as the integers (a, −b), scaled up."""

    def __init__(self, rule: Rule) -> None:
        self.rule, self.sides = rule, rule.system.sides
        self.rows = [_integer_row(side) for side in self.sides]
        # An integer slack is at most 0 exactly when it is below 1.
        self.limits = [int(side.strict) for side in self.sides]
        self.owners = [side.row for side in self.sides]
        numerators, denominator = scaled(rule.model.start)
        self.start = State(0, lowest_terms((*numerators, denominator)))
        self._known: tuple[Point, list[Any]] = ((), [])
        self._shuffle: tuple[int, list[int]] = (-1, [])

    @cached_property
    def _matrix(self) -> fmpz_mat:
        width = self.rule.system.dimension + 1
        return fmpz_mat(len(self.rows), width, list(chain.from_iterable(self.rows)))

    @cached_property
    def squares(self) -> list[int]:
        """|a|² of each side, on the scale of `rows`."""
        return [sum(map(mul, row, row)) - row[-1] ** 2 for row in self.rows]

    def _slacks(self, point: Point) -> list[Any]:
        if self._known[0] is not point:
            column = fmpz_mat(len(point), 1, list(map(int, point)))
            self._known = point, (self._matrix * column).entries()
        return self._known[1]

    def _slack(self, side: int, point: Point) -> Any:
        if self._known[0] is point:
            return self._known[1][side]
        return sum(map(mul, self.rows[side], point))

    def _violates(self, side: int, point: Point) -> bool:
        return bool(self._slack(side, point) < self.limits[side])

    def violated(self, point: Point) -> list[int]:
        return list(compress(range(len(self.rows)), map(lt, self._slacks(point), self.limits)))

    def sides_between(self, first_row: int, end_row: int) -> range:
        return range(bisect_left(self.owners, first_row), bisect_left(self.owners, end_row))

    def move(self, state: State) -> tuple[int, mpq, State] | None:
        """The side picked, its η and the next state; None if the run ends here."""
        rule, point = self.rule, state.point
        side, size, place = self._ask(rule.oracle, state) if rule.oracle else self._pick(state)
        if side is None:
            return None
        if size is None and rule.schedule:
            if (scheduled := rule.schedule.size(state.time + 1)) is None:
                return None
            with at(f"step {state.time + 1} of the schedule"):
                size = checked_size(scheduled, rule.model.step_bound)
        rows, place = self._batch(side, place)
        batch = (j for row in rows for j in self.sides_between(row, row + 1))
        members = [side] if rule.batch == 1 else [j for j in batch if self._violates(j, point)]
        etas = {j: self._full_size(j, point) if size is None else size for j in members}
        for j in members:
            point = _moved(point, etas[j] / len(rows), self.sides[j])
        return side, etas[side], State(state.time + 1, lowest_terms(point), place)

    def _batch(self, side: int, place: int) -> tuple[Sequence[int], int]:
        """The rows of the batch that holds the side picked, and the place after them."""
        rule, count = self.rule, len(self.rule.system)
        rows: Sequence[int] = range(count)
        index = self.owners[side]
        if rule.visits is not None:
            rows, index = rule.visits, place
        elif rule.order == "shuffled":
            rows, index = self._pass(place // count), place % count
        first = index - index % rule.batch
        batch = rows[first : first + rule.batch]
        if rule.order in ("listed", "shuffled"):
            place += first + len(batch) - index
        elif rule.order == "cyclic":
            place = bisect_left(self.owners, first + len(batch)) % len(self.rows)
        return batch, place

    def _pass(self, number: int) -> list[int]:
        if self._shuffle[0] != number:
            self._shuffle = number, shuffled(self.rule.seed, number, len(self.rule.system))
        return self._shuffle[1]

    def _next_visit(self, point: Point, place: int) -> tuple[int | None, None, int]:
        visits, count = self.rule.visits, len(self.rule.system)
        for visit in range(place, place + 2 * count if visits is None else len(visits)):
            row = self._pass(visit // count)[visit % count] if visits is None else visits[visit]
            for side in self.sides_between(row, row + 1):
                if self._violates(side, point):
                    return side, None, visit
        return None, None, place

    def _full_size(self, side: int, point: Point) -> mpq:
        model = self.rule.model
        if model.kind != "projection":
            return model.step_bound
        scale = self.sides[side].denominator * self.sides[side].b.denominator
        slack = mpz(int(self._slack(side, point)))
        return model.relaxation * mpq(-slack * scale, self.squares[side] * point[-1])

    def _pick(self, state: State) -> tuple[int | None, None, int]:
        order, count, (_, point, place) = self.rule.order, len(self.rows), state
        if order in ("listed", "shuffled"):
            return self._next_visit(point, place)
        if order == "most-violated":
            return self._farthest(point), None, 0
        scan = chain(range(place, count), range(place)) if order == "cyclic" else range(count)
        side = next((j for j in scan if self._violates(j, point)), None)
        while side is not None and order == "random":
            side, place = draw(self.rule.seed, place, count), place + 1
            if self._violates(side, point):
                break
        return side, None, place

    def _farthest(self, point: Point) -> int | None:
        slacks, squares = self._slacks(point), self.squares
        farthest, top, bottom = None, -1, 1
        for j in self.violated(point):
            if (square := slacks[j] ** 2) * bottom > top * squares[j]:
                farthest, top, bottom = j, square, squares[j]
        return farthest

    def _ask(self, oracle: Oracle, state: State) -> tuple[int | None, mpq | None, int]:
        if self._pick(state)[0] is None or (answer := oracle(state.x)) is None:
            return None, None, 0
        pair = isinstance(answer, tuple | list) and len(answer) == 2
        with at(f"the oracle, at step {state.time + 1}"):
            row = whole_number(answer[0] if pair else answer, "a row's index")
            sides = self.sides_between(row, row + 1)
            side = next((j for j in sides if self._violates(j, state.point)), None)
            if side is None:
                raise InputError(f"there is no violated, nonzero row at index {mpz(row)}")
            return side, self._allowed(answer[1], side, state) if pair else None, 0

    def _allowed(self, value: Any, side: int, state: State) -> mpq:
        full = self._full_size(side, state.point)
        size = checked_size(value, full)
        if size != full and self.rule.model.kind != "bounded":
            raise InputError(f"a {self.rule.model.kind} step must have its full size")
        return size


def _integer_row(side: Side) -> tuple[int, ...]:
    top, bottom = int(side.b.numerator), int(side.b.denominator)
    row = side.numerators if bottom == 1 else tuple(entry * bottom for entry in side.numerators)
    return (*row, -top * side.denominator)


def _moved(point: Point, eta: mpq, side: Side) -> Point:
    """x + ηa, not yet in lowest terms."""
    factor = eta / side.denominator
    common = gcd(point[-1], factor.denominator)
    old, new = factor.denominator // common, factor.numerator * (point[-1] // common)
    return tuple([old * entry + new * slope for entry, slope in zip(point, (*side.numerators, 0))])
