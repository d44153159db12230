"""The system in floating point, as the search sees it. Nothing here is trusted.

Rows become unit vectors, and lengths are measured in a `unit` about as long as the longest
first step, so that one set of tolerances suits every instance.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq
from numpy.typing import NDArray

from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import sqrt
from exactbound.feasibility.highs import LinearProgram
from exactbound.matrix.doubles import Doubles
from exactbound.steps import StepModel
from exactbound.support.budget import Work, watched
from exactbound.system import System
from exactbound.witness.run import Run, Witness, replay

Word = tuple[int, ...]

HUGE = 10**60
PREPARING = "preparing the search for a witness"


def doubles(values: Iterable[mpq]) -> Doubles:
    return np.array([float(max(mpq(-HUGE), min(mpq(HUGE), value))) for value in values])


class View(NamedTuple):
    """Some sides, seen from the point `x`. `slack` is exact but for its last rounding."""

    sides: Word
    x: Doubles
    normals: Doubles
    slack: Doubles
    full: Doubles
    strict: NDArray[np.bool_]


class SearchSpace:
    """Side s is violated when normals[s]·x ≤ offsets[s]; a step of size U has length full[s].

    Under a horizon every step counts, so no move is longer than one step. The search is
    over once a run has a squared norm of `target`.
    """

    def __init__(
        self,
        system: System,
        model: StepModel,
        horizon: int | None,
        work: Work,
        target: mpq | None = None,
    ) -> None:
        self.system, self.model, self.work = system, model, work
        self.target, self.reached = target, mpq(0)
        self.horizon = HUGE if horizon is None else horizon
        self.single_steps = horizon is not None
        self.program = LinearProgram()
        self.random = np.random.default_rng(0)
        sides, matrix = system.sides, system.matrix
        matrix.require_dense_size()
        bound = 0 if model.kind == "projection" else model.step_bound
        self.norms = [sqrt(side.norm_squared, "down", 60) for side in watched(sides, PREPARING)]
        measured = list(zip(sides, self.norms))
        depths = [-side.slack(model.start) / norm for side, norm in watched(measured, PREPARING)]
        self.unit = max(bound * max(self.norms), *depths) or mpq(1)
        rows = matrix.doubles([size or 1 for size in matrix.sizes])[[side.row for side in sides]]
        rows *= [[side.sign] for side in sides]
        self.normals: Doubles = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        self.offsets = doubles(
            side.b / norm / self.unit for side, norm in watched(measured, PREPARING)
        )
        self.full = doubles(bound * norm / self.unit for norm in watched(self.norms, PREPARING))
        self.strict = np.array([side.strict for side in sides])

    def finished(self) -> bool:
        return self.work.exhausted() or (self.target is not None and self.reached >= self.target)

    def in_units(self, x: Vector) -> Doubles:
        return doubles(entry / self.unit for entry in x)

    def nearest(self, x: Vector, count: int, wanted: Sequence[int] = ()) -> Word:
        """The wanted sides, and the `count` others that are nearest to a step that gains norm."""
        slack = self.normals @ self.in_units(x) - self.offsets
        distance = np.maximum(slack, -slack - 2 * self.offsets) - self.full
        order = np.argsort(distance, kind="stable")[: count + len(wanted)]
        others = [side for side in order.tolist() if side not in wanted]
        self.work.charge(1e-7 * len(slack) + 1e-9 * self.normals.size)
        return (*wanted, *others[:count])

    def view(self, x: Vector, sides: Word) -> View:
        exact = (self.system.sides[s].slack(x) / self.norms[s] / self.unit for s in sides)
        chosen = list(sides)
        self.work.charge(1e-4 + 2e-6 * len(sides) * len(x))
        return View(
            sides,
            self.in_units(x),
            self.normals[chosen],
            doubles(exact),
            self.full[chosen],
            self.strict[chosen],
        )

    def replay(self, run: Run, after: Witness | None = None) -> Witness:
        witness = replay(self.system, self.model, run, after)
        moves = sum(len(block.moves) for block in run)
        bits = max(entry.denominator.bit_length() for entry in witness.x)
        self.work.charge(moves * (3e-5 + 4e-6 * len(witness.x) * (1 + bits / 1000) ** 1.5))
        if witness.steps <= self.horizon:
            self.reached = max(self.reached, witness.norm_squared)
        return witness
