"""A long run in few words, and its exact replay.

A *move* adds t·a for one side. It stands for ⌈t/U⌉ steps, all of size U but the first. Since
a·x grows along them, they are all legal if the side is violated where the last one begins.

A *block* repeats its moves, so each repetition is the one before shifted by a fixed vector.
The points that violate a side form a convex set, so every repetition is legal if the first
and the last are.

A projection sets its own size. Its moves are single steps with no t, and are never repeated.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.exact.linear import moved, norm_squared
from exactbound.exact.numbers import Vector, rational, whole_number
from exactbound.exact.rounding import brief, to_integer
from exactbound.readers import Source, as_system
from exactbound.steps import StepModel
from exactbound.support.keywords import public
from exactbound.support.serialise import Json, plain
from exactbound.system import System


class Move(NamedTuple):
    """Add `size` times the row of a side, numbered from 0. A projection has no size."""

    side: int
    size: mpq | None


@dataclass(frozen=True)
class Block:
    """The `moves` in turn, `repeat` times over."""

    repeat: int
    moves: tuple[Move, ...]


Run = tuple[Block, ...]


@dataclass(frozen=True)
class Witness:
    """A legal run that is at `x` after `steps` steps. So the worst case is at least |x|."""

    norm_squared: mpq
    x: Vector
    steps: int
    run: Run = field(repr=False)

    def claim(self) -> dict[str, Json]:
        """The witness as a certificate holds it. Counts can pass 2⁶⁴, so they are text."""
        run: Json = [{**plain(block), "repeat": str(mpq(block.repeat))} for block in self.run]
        return {"method": "witness", **plain(self), "steps": str(mpq(self.steps)), "run": run}

    def single_steps(self, source: Source, model: StepModel) -> Iterator[tuple[int, mpq, Vector]]:
        """The side, the size and the new iterate of each step in turn."""
        system, x = as_system(source), model.start
        for block in self.run:
            for index, size in (move for _ in range(block.repeat) for move in block.moves):
                side = system.sides[index]
                count = _count(model, size)
                for place in range(count):
                    eta = model.full_size(side, x)
                    if size is not None and place == 0:
                        eta = size - (count - 1) * eta
                    x = model.step(side, x, eta)
                    yield index, eta, x


@public
def replay(
    source: Source, model: StepModel, run: Sequence[Block], after: Witness | None = None
) -> Witness:
    """Follow a run from the start, or from the end of `after`. An illegal step is refused.

    >>> system = System([[18, 1], [-18, 0]])
    >>> zigzag = Block(325, (Move(1, mpq(1)), Move(0, mpq(1))))
    >>> witness = replay(system, StepModel.of(system), [zigzag])
    >>> plain(witness)
    {'norm_squared': '105625', 'x': ['0', '325'], 'steps': 650}

    model: the steps that are allowed
    run: the blocks to follow
    after: a witness whose run this one carries on
    """
    system = as_system(source)
    x, steps, before = (after.x, after.steps, after.run) if after else (model.start, 0, ())
    for place, block in enumerate(run, 1):
        with at(f"block {place} of the witness"):
            x = _follow_block(system, model, block, x)
        steps += block.repeat * sum(_count(model, move.size) for move in block.moves)
    return Witness(norm_squared(x), x, steps, (*before, *run))


def farthest(*witnesses: Witness) -> Witness:
    return max(witnesses, key=lambda witness: witness.norm_squared)


def _count(model: StepModel, size: mpq | None) -> int:
    return 1 if size is None else to_integer(size / model.step_bound, "up")


def _follow_block(system: System, model: StepModel, block: Block, x: Vector) -> Vector:
    if block.repeat < 1 or (block.repeat > 1 and model.kind == "projection"):
        raise InputError(f"these moves cannot be made {brief(mpq(block.repeat))} times")
    end = _follow_moves(system, model, block.moves, x)
    if block.repeat == 1:
        return end
    last = moved(x, mpq(block.repeat - 1), moved(end, mpq(-1), x))
    with at("its last repetition"):
        return _follow_moves(system, model, block.moves, last)


def _follow_moves(system: System, model: StepModel, moves: Sequence[Move], x: Vector) -> Vector:
    for index, size in moves:
        if not 0 <= index < len(system.sides):
            raise InputError(f"the system has no side numbered {quoted(index)}")
        if not _fits(model, size):
            written = "no size" if size is None else f"size {brief(size)}"
            raise InputError(f"{model.kind} steps cannot make a move of {written}")
        side = system.sides[index]
        if size is not None and size > model.step_bound:
            x = moved(x, (size - model.step_bound) / side.denominator, side.numerators)
            size = model.step_bound
        x = model.step(side, x, size)
    return x


def _fits(model: StepModel, size: mpq | None) -> bool:
    if size is None or model.kind == "projection":
        return size is None and model.kind == "projection"
    if size <= 0 or not model.step_bound:
        return False
    return model.kind == "bounded" or (size / model.step_bound).denominator == 1


@public
def read_run(data: Json) -> Run:
    """The run that a certificate holds.

    data: the value of "run" in a witness's claim
    """
    try:
        return tuple(
            Block(whole_number(block["repeat"], "repeat", 1), tuple(map(_move, block["moves"])))
            for block in cast(Any, data)
        )
    except (TypeError, LookupError):
        raise InputError('a witness run is a list of {"repeat": …, "moves": […]}') from None


def _move(data: Json) -> Move:
    if not isinstance(data, list) or len(data) != 2:
        raise InputError(f"a move is [side, size], not {quoted(data)}")
    return Move(whole_number(data[0], "a side"), None if data[1] is None else rational(data[1]))
