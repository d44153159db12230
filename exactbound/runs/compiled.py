"""Many constant steps at once: scales a run to integers and hands it to the compiled loop.

The loop only names the sides that it stepped on. Each state is rebuilt from those in Python.
"""

from collections.abc import Iterator
from math import lcm
from operator import add, mul
from random import Random
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.exact.numbers import Vector
from exactbound.runs import kernel
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.orders import ORDERS
from exactbound.runs.state import State, lowest_terms
from exactbound.support.compiled import announcing

MAX_DIGITS = 16  # keeps every slack within the range of a float
MAX_BITS = 28
GRAM_BYTES = 2**27
MAX_SLICE = 2**17  # so many digits of moves can be summed in an int64
WATCHED_CELLS = 2**12
FEW_SIDES = 2048  # up to here, keeping every slack is quicker than working some out


class Segment(NamedTuple):
    """The state reached, the states that may be records, and every iterate on the way."""

    last: State
    peak: State
    best: State
    fewest: int
    iterates: Iterator[Vector]


class CompiledLoop:
    """Holds every iterate as integers over the one denominator `scale`."""

    def __init__(self, interpreter: Interpreter, counting: bool, scale: int) -> None:
        rule = interpreter.rule
        self.interpreter, self.scale = interpreter, scale
        all_slacks = (
            counting or rule.order == "most-violated" or len(interpreter.sides) <= FEW_SIDES
        )
        self.rule = ORDERS.index(rule.order), rule.seed, all_slacks
        factors = [
            int(rule.model.step_bound * scale / side.denominator) for side in interpreter.sides
        ]
        self.moves = (
            _objects([side.numerators for side in interpreter.sides]) * _objects([factors]).T
        )
        rows = _objects(interpreter.rows)
        self.rows, self.offsets = rows[:, :-1].T, rows[:, -1] * scale - _objects(interpreter.limits)
        self.row_bits = _bit_length(self.rows)
        self.least_bits = max(
            self.row_bits, _bit_length(self.moves), (_bit_length(self.offsets) + 1) // 2
        )
        source = Random(0)
        self.weights = [source.randrange(kernel.PRIME) for _ in range(rule.system.dimension)]
        self.watched = np.full(WATCHED_CELLS, -1, np.int64)
        self.digits = self.bits = 0

    @classmethod
    def of(cls, interpreter: Interpreter, counting: bool) -> "CompiledLoop | None":
        """None if the common denominator alone is too long for the compiled loop."""
        scale, bound = int(interpreter.start.point[-1]), interpreter.rule.model.step_bound
        for denominator in {side.denominator for side in interpreter.sides}:
            scale = lcm(scale, int((bound / denominator).denominator))
            if scale.bit_length() > MAX_DIGITS * MAX_BITS:
                return None
        return cls(interpreter, counting, scale)

    def watch(self, states: list[State], afresh: bool) -> None:
        """Make every later segment stop on reaching these states."""
        if afresh:
            self.watched.fill(-1)
        for state in states:
            key = self._fingerprint(self._integers(state)) + state.place * kernel.PLACE_WEIGHT
            cell = key % WATCHED_CELLS
            while self.watched[cell] >= 0:
                cell = (cell + 1) % WATCHED_CELLS
            self.watched[cell] = key

    def advance(self, state: State, steps: int) -> Segment | None:
        """Take up to `steps` steps, and perhaps none. None if the numbers have grown too long."""
        x = self._integers(state)
        if not self._make_room(max(self.least_bits, (sum(map(mul, x, x)).bit_length() + 1) // 2)):
            return None
        position = _split(_objects(x), self.digits, self.bits), state.place, self._fingerprint(x)
        chosen = np.empty(min(steps, MAX_SLICE), np.int64)
        with announcing():
            made, place, peak, best, fewest = kernel.advance(
                self.tables, self.gram, self.rule, position, self.watched, chosen
            )

        def after(count: int, place: int = 0) -> State:
            integers = map(add, x, self._total_move(chosen[:count]))
            return State(state.time + count, lowest_terms((*integers, self.scale)), place)

        iterates = self._replay(x, chosen[:made])
        return Segment(after(made, place), after(peak), after(best), fewest, iterates)

    def _total_move(self, sides: NDArray[np.int64]) -> Any:
        tally = np.bincount(sides)
        used = tally.nonzero()[0]
        totals = np.einsum("s,sdc->dc", tally[used], self.tables.moves[used]).astype(object)
        return sum(total << digit * self.bits for digit, total in enumerate(totals))

    def _replay(self, x: list[int], sides: NDArray[np.int64]) -> Iterator[Vector]:
        for side in sides.tolist():
            x = list(map(add, x, self.moves[side].tolist()))
            yield tuple([mpq(entry, self.scale) for entry in x])

    def _integers(self, state: State) -> list[int]:
        factor = self.scale // state.point[-1]
        return [int(entry * factor) for entry in state.point[:-1]]

    def _fingerprint(self, x: Any) -> Any:
        return sum(map(mul, x, self.weights)) % kernel.PRIME

    def _make_room(self, needed: int) -> bool:
        """Widen the tables until their digits hold integers of `needed` bits."""
        if self.digits and needed <= self.digits * self.bits:
            return True
        for digits in range(self.digits + 1, MAX_DIGITS + 1):
            bits = min(MAX_BITS, (58 - (len(self.weights) * digits).bit_length()) // 2)
            if needed <= digits * bits:
                self.digits, self.bits = digits, bits
                self._build()
                return True
        return False

    def _build(self) -> None:
        interpreter, digits, bits = self.interpreter, self.digits, self.bits
        sides = len(interpreter.sides)
        kinds = {
            kind: index for index, kind in enumerate(zip(interpreter.squares, interpreter.limits))
        }
        moves = _split(self.moves, digits, bits).swapaxes(0, 1)
        self.tables = kernel.Tables(
            rows=_split(self.rows, -(-self.row_bits // bits), bits).astype(np.int32),
            offsets=_split(self.offsets, 2 * digits - 1, bits),
            moves=np.ascontiguousarray(moves, np.int32),
            resume=np.searchsorted(interpreter.owners, interpreter.owners, "right") % sides,
            prints=self._fingerprint(self.moves.T).astype(np.int64),
            limits=np.array(interpreter.limits, np.int64),
            weights=1 / np.sqrt(np.array(interpreter.squares, np.float64)),
            kinds=np.array(
                [kinds[kind] for kind in zip(interpreter.squares, interpreter.limits)], np.int64
            ),
            bits=bits,
        )
        capacity = min(sides, GRAM_BYTES // self.tables.offsets.nbytes)
        rows = np.empty((capacity + 1, *self.tables.offsets.shape), np.int64)
        self.gram = kernel.Gram(rows, np.array([-1] * sides + [0], np.int64))


def _objects(integers: Any) -> NDArray[Any]:
    """An array of Python integers, whose arithmetic cannot overflow."""
    return np.array(integers, dtype=object)


def _bit_length(integers: NDArray[Any]) -> int:
    return int(max(integers.max(), -integers.min())).bit_length()


def _split(integers: NDArray[Any], digits: int, bits: int) -> kernel.Digits:
    out = np.empty((digits, *integers.shape), np.int64)
    for digit in range(digits - 1):
        out[digit], integers = integers & ((1 << bits) - 1), integers >> bits
    out[-1] = integers
    return out
