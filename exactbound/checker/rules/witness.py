"""`witness`: some run ends at `x` after `steps` steps, with |x|² at least `norm_squared`.

The run is a list of blocks, each a list of moves to be repeated. Two facts spare most steps:

- A move of size t on one side is ⌈t/U⌉ steps, all of size U but the first. a·x grows during it,
  so all its steps are legal if the last one is.
- With such moves, one pass through a block adds a fixed vector. The points that violate a side
  form a convex set, so all the passes are legal if the first and the last are.

The run may take any violated side, so it shows nothing about a model that restricts the order.
"""

from collections.abc import Callable
from fractions import Fraction
from math import ceil
from typing import NamedTuple

from ..arithmetic import Vector
from ..claim import Claim
from ..errors import require
from ..fields import Fields, Value
from ..instance import Row
from ..progress import Report, counter
from ..words import rounded_down, rounded_up


class Move(NamedTuple):
    side: int
    size: Fraction | None  # None for a projection, which sets its own


class Block(NamedTuple):
    repeat: int
    moves: list[Move]


class Witness(Claim):
    method = "witness"

    def read(self, fields: Fields) -> None:
        self.norm_squared = fields["norm_squared"].rational()
        self.x = fields["x"].vector(self.instance.dimension)
        self.steps = fields["steps"].whole()
        self.run = [read_block(block) for block in fields["run"].items()]

    def statement(self) -> str:
        reached = rounded_down(self.norm_squared)
        steps = "1 step" if self.steps == 1 else f"{rounded_up(self.steps)} steps"
        return f"a run reaches |x|² ≥ {reached} within {steps}"

    def check(self, report: Report) -> None:
        self.instance.require_order("any")
        replayed = sum(len(block.moves) * min(block.repeat, 2) for block in self.run)
        tick = counter(report, "moves", replayed)
        require(all(block.repeat >= 1 for block in self.run), "a block is repeated less than once")
        x = self.instance.start
        steps = 0
        for repeat, moves in self.run:
            end, steps_a_pass = self._one_pass(x, moves, tick)
            if repeat > 1:
                self.instance.require_step("bounded", "constant")
                last_start = x.plus(repeat - 1, end.minus(x))
                end, _ = self._one_pass(last_start, moves, tick)
            x = end
            steps += repeat * steps_a_pass
        require(x == self.x, "the run ends elsewhere")
        require(steps == self.steps, "the run has another number of steps")
        require(x.norm_squared() >= self.norm_squared, "the run does not get so far")

    def _one_pass(
        self, x: Vector, moves: list[Move], tick: Callable[[], None]
    ) -> tuple[Vector, int]:
        """Where the moves end, and how many steps they are."""
        sides = self.instance.sides
        steps = 0
        for index, size in moves:
            tick()
            require(index < len(sides), "it names a side that is not there")
            if size is None:
                x = self._projection(x, sides[index])
                steps += 1
            else:
                x = self._move(x, sides[index], size)
                steps += ceil(size / self.instance.step_bound)
        return x, steps

    def _projection(self, x: Vector, side: Row) -> Vector:
        require(self.instance.step == "projection", "a move has no size")
        require(side.is_violated(x), "a step is taken on a row that holds")
        size = self.instance.relaxation * (side.b - side.dot(x)) / side.norm_squared
        return x.plus(size, side.a)

    def _move(self, x: Vector, side: Row, size: Fraction) -> Vector:
        U = self.instance.step_bound
        require(self.instance.step != "projection", "a projection is given a size")
        require(size > 0 and U > 0, "a move has a size that the model lacks")
        require(self.instance.step == "bounded" or size % U == 0, "a move is not whole steps")
        before_last_step = x.plus(max(size - U, Fraction(0)), side.a)
        require(side.is_violated(before_last_step), "a step is taken on a row that holds")
        return x.plus(size, side.a)


def read_block(block: Value) -> Block:
    with block.fields() as fields:
        repeat = fields["repeat"].whole()
        pairs = [move.items(2) for move in fields["moves"].items()]
    moves = [Move(side.count(), None if t.is_null() else t.rational()) for side, t in pairs]
    return Block(repeat, moves)
