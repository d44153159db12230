"""Finding a witness under any step model."""

from dataclasses import replace

from gmpy2 import mpq

from exactbound.steps import StepModel
from exactbound.support.budget import SLICE_SECONDS, Budget, working
from exactbound.system import System
from exactbound.witness.run import Witness, farthest, replay

ENTRY_SECONDS = 2e-6  # the search begins by writing out every entry, zeros too


def find_witness(
    system: System,
    model: StepModel,
    budget: Budget,
    horizon: int | None = None,
    ceiling: mpq | None = None,
) -> Witness:
    """The farthest legal run found in a third of the budget, of at most `horizon` steps.

    `ceiling` is a known bound on |x|². The search stops within a thousandth of it.
    """
    # Replaying a witness should not have to load NumPy and HiGHS.
    from exactbound.witness import bounded, orbit, scene, walk

    best = replay(system, model, ())
    if len(system) * system.dimension * ENTRY_SECONDS > max(budget.seconds / 3, SLICE_SECONDS):
        return best
    still = horizon == 0 or (model.kind != "projection" and not model.step_bound)
    if still or not any(side.violated(model.start) for side in system.sides):
        return best
    if model.kind == "constant":
        small = orbit.search(system, model, replace(budget, seconds=orbit.PLAIN_SECONDS), horizon)
        if small.complete:
            return small.farthest
        best = small.farthest
    search = bounded.climbs if model.kind == "bounded" else walk.walks
    enough = None if ceiling is None else ceiling * 999 / 1000
    with working("searching for a witness", budget.share(1 / 3)) as work:
        for found in search(scene.Scene(system, model, horizon, work, enough)):
            best = farthest(best, found)
    return best
