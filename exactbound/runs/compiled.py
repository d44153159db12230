"""Many constant steps at once: sets up each call of the compiled loop, and reads its result.

The filter's error. Let u = 2⁻⁵³, let L be the longest move, and let k be 40 more than the most
entries of any move. A call makes at most T steps, where T²k ≤ 2⁴³. It begins with a radius ρ of
at least 4(|x| + L) and at least every offset. A side with an offset below −2ρ is satisfied while
|x| ≤ ρ, so that offset is raised to −2ρ. Every distance is then at most 3ρ.

- A distance that is found from doubles near x errs by at most 4kuρ, in any order of summation.
- An entry of the Gram matrix errs by at most 2kuL, and adding it rounds by 3uρ. Adding a move to
  the shadow of x errs by less. So no distance is off by over u(4kρ + T(2kL + 3ρ)), to first
  order, and `error` is over twice that.
- A step adds |m|(2(distance + offset) + |m|) to |x|². That errs by at most 2L·error + 8kuLρ, which
  is below 3L·error, and rounds by 2uρ² more. `square_error` is above T + 1 times the sum, and by
  the choice of T it is below ρ²/4.
- The loop returns once its |x|² passes ρ²/4. Until then |x| ≤ 0.71ρ, so after any step |x| ≤ ρ.
"""

from collections.abc import Iterator
from math import isqrt
from operator import mul
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.exact.numbers import Vector
from exactbound.matrix.dense import multiple
from exactbound.matrix.doubles import Doubles
from exactbound.runs import digits, kernel
from exactbound.runs.digits import Int64s
from exactbound.runs.rule import Rule
from exactbound.runs.sequences import shuffled_passes
from exactbound.runs.state import Records, State, lowest_terms
from exactbound.runs.tables import ScaledRun, joined, split
from exactbound.steps import StepModel
from exactbound.system import System

GRAM_BYTES = 2**27
MAX_STEPS = 2**16  # in one call
VISITS_AHEAD = 2**18
WATCHED_CELLS = 2**12
FEW_SIDES = 2048  # up to here, tracking every distance is quicker than finding some
PADDING = 8  # doubles in a cache line
ROUNDING = 2.0**-49  # 16u

_ORDERS = {
    "cyclic": kernel.CYCLIC,
    "first": kernel.FIRST,
    "most-violated": kernel.FARTHEST,
    "random": kernel.RANDOM,
    "shuffled": kernel.LISTED,
    "listed": kernel.LISTED,
}


class Segment(NamedTuple):
    """The state that one call reached, and every iterate on the way."""

    last: State
    iterates: Iterator[Vector]


class CompiledLoop:
    """Any method raises `TooLarge` once the numbers are past the loop's reach."""

    def __init__(self, rule: Rule, start: State, counting: bool) -> None:
        self.rule, self.counting = rule, counting
        self.scaled = ScaledRun(rule, int(start.point[-1]))
        sides = len(rule.system.sides)
        tracking = counting or rule.order == "most-violated" or sides <= FEW_SIDES
        self.settings = kernel.Settings(
            _ORDERS[rule.order], rule.seed, tracking, rule.unit_rows > 1
        )
        self.watched = np.full(WATCHED_CELLS, -1, np.int64)
        self.keys: dict[int, int] = {}  # in `watched`, by the time of their states
        self.visits, self.first_visit = np.array(rule.visits or (), np.int64), 0
        self.digits = self.bits = 0
        self._make_room(16 * self.scaled.size * (isqrt(rule.system.dimension) + 1))

    def watch(self, states: list[State], afresh: bool) -> None:
        """Make every later call stop on reaching these states."""
        known = self.keys
        if afresh:
            self.watched.fill(-1)
            self.keys = {}
        for state in states if self.rule.phases else ():
            key = known.get(state.time)
            if key is None:
                key = self._fingerprint(self._integers(state)) + state.place * kernel.PLACE_WEIGHT
            self.keys[state.time] = key
            cell = key % WATCHED_CELLS
            while self.watched[cell] >= 0:
                cell = (cell + 1) % WATCHED_CELLS
            self.watched[cell] = key

    def advance(self, state: State, steps: int, records: Records | None) -> Segment:
        """Take up to `steps` steps, and perhaps none, and note any records that they set."""
        x = self._integers(state)
        square = float(min(sum(map(mul, x, x)), 2**1000))
        radius = max(4 * (square**0.5 + self.longest), self.farthest) * (1 + 2.0**-20)
        self._make_room(int(radius))
        steps = min(steps, self.most_steps)
        error = ROUNDING * (self.terms * (radius + steps * self.longest) + steps * radius)
        square_error = (steps + 1) * (3 * self.longest * error + ROUNDING * radius**2)
        fewest = records.fewest if records and self.counting else 0
        limits = kernel.Limits(error, ROUNDING * self.terms, radius**2 / 4, fewest)

        space, integers = self.space, np.array(x, object)
        start = split(integers, self.digits, self.bits)
        space.x[:], space.shadow[:] = start, integers
        np.maximum(self.offsets, -2 * radius, out=space.offsets)
        self._list_visits(state.place)
        position = state.place - self.first_visit, self._fingerprint(x), square
        made, place, best, fewest = kernel.advance(
            self.tables, space, self.settings, limits, position, self.visits, self.watched, steps
        )
        if records and made:
            if peak := self._peak(start, made, records.norm_squared, square_error):
                records.note_norm(self._state(state.time + peak, self._after(start, peak)))
            if best:
                records.note_violated(
                    self._state(state.time + best, self._after(start, best)), fewest
                )
        last = self._state(state.time + made, space.x, place + self.first_visit)
        return Segment(last, self._iterates(x, space.chosen[:made]))

    def _peak(self, start: Int64s, made: int, record: mpq, error: float) -> int:
        """The first step of largest norm, or 0 if that is surely below the record."""
        space, squares = self.space, self.space.squares[:made]
        to_beat = float(min(record * self.scaled.scale**2, mpq(2) ** 1000))
        if (largest := squares.max()) < to_beat - 2 * error:
            return 0
        times = 1 + np.flatnonzero(squares >= largest - 2 * error)
        return digits.first_longest(self.tables.moves, start, space.chosen, times)

    def _after(self, start: Int64s, steps: int) -> Int64s:
        x = start.copy()
        digits.add_moves(self.tables.moves, x, self.space.chosen[:steps], self.space.tally)
        return x

    def _state(self, time: int, x: Int64s, place: int = 0) -> State:
        return State(time, lowest_terms((*joined(x, self.bits), self.scaled.scale)), place)

    def _iterates(self, x: list[int], sides: Int64s) -> Iterator[Vector]:
        scaled = self.scaled
        for side in sides.tolist():
            for column, entry in zip(*scaled.matrix.sparse(scaled.rows[side])):
                x[column] += scaled.factors[side] * entry
            yield tuple([mpq(entry, scaled.scale) for entry in x])

    def _integers(self, state: State) -> list[int]:
        factor = self.scaled.scale // int(state.point[-1])
        return list(multiple(tuple(map(int, state.point[:-1])), factor))

    def _fingerprint(self, x: list[int]) -> int:
        total: int = sum(map(mul, x, self.scaled.weights))
        return total % kernel.PRIME

    def _list_visits(self, place: int) -> None:
        """Have at least two passes' worth of the shuffled order ahead of the place."""
        units = self.rule.units
        ahead = self.first_visit + len(self.visits) - place
        if self.rule.order == "shuffled" and (place < self.first_visit or ahead < 2 * units):
            first = place // units
            self.visits = shuffled_passes(self.rule.seed, first, 4 + VISITS_AHEAD // units, units)
            self.first_visit = first * units

    def _make_room(self, size: int) -> None:
        """Widen the tables until their digits hold integers of that size."""
        if size.bit_length() <= self.digits * self.bits:
            return
        self.digits, self.bits = self.scaled.digits_for(size)
        self.tables = tables = self.scaled.tables(self.digits, self.bits)
        self.offsets = self.scaled.boundaries / tables.lengths
        self.longest, self.farthest = float(tables.lengths.max()), float(self.offsets.max())
        self.terms = 40 + int(np.diff(tables.moves.starts).max())
        self.most_steps = min(MAX_STEPS, isqrt(2**43 // self.terms))
        self.space = self._workspace()

    def _workspace(self) -> kernel.Workspace:
        sides, dimension = len(self.offsets), self.rule.system.dimension
        padded = -(-sides // PADDING) * PADDING
        capacity = min(sides, GRAM_BYTES // (8 * padded)) if self.settings.tracking else 0
        distances = _aligned(padded)
        distances.fill(np.inf)
        return kernel.Workspace(
            x=np.empty((dimension, self.digits), np.int64),
            shadow=np.empty(dimension),
            offsets=np.empty(sides),
            distances=distances,
            gram=_aligned((capacity + 1) * padded).reshape(-1, padded),
            slots=np.full(sides, -1, np.int64),
            chosen=np.empty(self.most_steps, np.int64),
            squares=np.empty(self.most_steps),
            tally=np.zeros(sides, np.int64),
            slacks=np.empty((2, 2 * self.digits - 1), np.int64),
            counts=np.zeros(4, np.int64),
        )


def rehearse() -> None:
    """One step that calls every compiled function."""
    system, start = System([[1]]), State(0, lowest_terms((0, 1)))
    loop = CompiledLoop(Rule(system, StepModel.of(system), "shuffled"), start, counting=True)
    loop.advance(start, 1, Records(start, start, 1))


def _aligned(count: int) -> Doubles:
    """Zeros that begin on a cache line, so that no vector load straddles two."""
    block = np.zeros(count + 8)
    skip = -block.ctypes.data % 64 // 8
    return block[skip : skip + count]
