"""A run as a Python iterator."""

from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.exact.numbers import Vector
from exactbound.readers import Source, as_system
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.orders import Order
from exactbound.runs.rule import Rule
from exactbound.steps import StepModel
from exactbound.support.keywords import public


class Step(NamedTuple):
    """The iterate `x` that a step of size `eta` on `system.sides[side]` reached."""

    side: int
    eta: mpq
    x: Vector


@public
def iterates(
    source: Source, model: StepModel | None = None, order: Order = "cyclic", seed: int | None = None
) -> Iterator[Step]:
    """The full-size steps of a run, which end only when no side is violated.

    >>> [(step.side, str(step.x[0])) for step in iterates([[2]])]
    [(0, '2')]

    model: the steps; by default, of the system's own size and from its own start
    order: which violated row to step on
    seed: fixes the "random" or "shuffled" order
    """
    system = as_system(source)
    interpreter = Interpreter(
        Rule.of(system, model or StepModel.of(system), order=order, seed=seed)
    )
    state = interpreter.start
    while move := interpreter.move(state):
        side, eta, state = move
        yield Step(side, eta, state.x)
