"""A run as a Python iterator."""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.numbers import Vector
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.orders import Order
from exactbound.runs.rule import Rule
from exactbound.steps import StepModel
from exactbound.system import System


class Step(NamedTuple):
    """The iterate `x` that a step of size `eta` on `system.sides[side]` reached."""

    side: int
    eta: mpq
    x: Vector


def iterates(
    system: System, model: StepModel | None = None, order: Order = "cyclic", seed: int | None = None
) -> Iterator[Step]:
    """The full-size steps of a run, which end only when no side is violated.

    >>> [(step.side, str(step.x[0])) for step in iterates(System([[2]], [3]))]
    [(0, '2')]
    """
    interpreter = Interpreter(
        Rule.of(system, model or StepModel.of(system), order=order, seed=seed)
    )
    state = interpreter.start
    while move := interpreter.move(state):
        side, eta, state = move
        yield Step(side, eta, state.x)
