"""Finding a witness under any step model."""

from collections.abc import Iterator
from dataclasses import replace

from exactbound.budget import Budget, progress
from exactbound.steps import StepModel
from exactbound.system import System
from exactbound.witness import orbit
from exactbound.witness.climb import Climb
from exactbound.witness.run import Witness, farthest, replay
from exactbound.witness.scene import Meter, Scene
from exactbound.witness.seeds import seeds
from exactbound.witness.walk import walks

SEEDS = 16
PATIENCE = 8


def find_witness(
    system: System, model: StepModel, budget: Budget, horizon: int | None = None
) -> Witness:
    """The farthest legal run found in a third of the budget, of at most `horizon` steps."""
    best = replay(system, model, ())
    if not system.sides or horizon == 0 or (model.kind != "projection" and not model.step_bound):
        return best
    if model.kind == "constant":
        small = orbit.search(system, model, replace(budget, seconds=orbit.PLAIN_SECONDS), horizon)
        if small.complete:
            return small.farthest
        best = small.farthest
    scene = Scene(system, model, Meter(budget.share(1 / 3)))
    search = _climbs if model.kind == "bounded" else walks
    with progress("searching for a witness"):
        return farthest(best, *search(scene, horizon))


def _climbs(scene: Scene, horizon: int | None) -> Iterator[Witness]:
    """Climb from the best seeds, and keep halving the field."""
    found = seeds(scene, scene.meter.budget.seconds / 4)
    climbs = [Climb(scene, seed, horizon) for seed in found[:SEEDS]]
    while climbs and not scene.meter.exhausted():
        climbs.sort(key=lambda climb: -climb.best.norm_squared)
        yield climbs[0].best
        climbs = [
            climb for climb in climbs[: max(2, len(climbs) * 2 // 3)] if climb.idle < PATIENCE
        ]
        for climb in climbs:
            climb.advance()
    yield from (climb.best for climb in climbs)
