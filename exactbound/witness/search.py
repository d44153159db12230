"""Finding a witness under any step model."""

from collections.abc import Iterator
from contextlib import suppress

from gmpy2 import mpq

from exactbound.errors import NotDecided
from exactbound.exact.numbers import Number, rational, whole_number
from exactbound.readers import Source, as_system
from exactbound.steps import StepModel
from exactbound.support.budget import SLICE_SECONDS, Budget, working
from exactbound.support.keywords import public
from exactbound.system import System
from exactbound.witness.run import Witness, farthest, replay

SEARCH_SHARE = 1 / 3
CLOSE_ENOUGH = mpq(999, 1000)
ENTRY_SECONDS = 2e-6  # the search begins by writing out every entry, zeros too


@public
def find_witness(
    source: Source,
    model: StepModel | None = None,
    budget: Budget | None = None,
    horizon: Number | None = None,
    ceiling: Number | None = None,
    *,
    time_limit: float | None = None,
) -> Witness:
    """The farthest legal run that a search finds.

    >>> print(find_witness([[2], [-3]], horizon=1).norm_squared)
    9

    model: the steps; by default, of any size up to the system's own bound, and from its own start
    budget: the work allowed, of which the search takes a third; by default that of `time_limit`
    horizon: the most steps that the run may have
    ceiling: a known bound on |x|²; the search stops within a thousandth of it
    """
    system = as_system(source)
    model = model or StepModel.of(system)
    budget = budget or Budget.of(time_limit)
    most_steps = None if horizon is None else whole_number(horizon, "the horizon")
    target = None if ceiling is None else rational(ceiling) * CLOSE_ENOUGH
    best = replay(system, model, ())
    with suppress(NotDecided):  # the best run so far is still a witness
        for found in _runs(system, model, budget, most_steps, target):
            best = farthest(best, found)
    return best


def _runs(
    system: System, model: StepModel, budget: Budget, horizon: int | None, target: mpq | None
) -> Iterator[Witness]:
    # Replaying a witness should not have to load NumPy and HiGHS.
    from exactbound.witness import bounded, orbit, space, walk

    budget.check()
    preparation = len(system) * system.dimension * ENTRY_SECONDS
    if preparation > max(budget.seconds * SEARCH_SHARE, SLICE_SECONDS):
        return
    still = horizon == 0 or (model.kind != "projection" and not model.step_bound)
    if still or not any(side.violated(model.start) for side in system.sides):
        return
    if model.kind == "constant":
        brief = Budget(orbit.PLAIN_SECONDS, budget.deadline)
        small = orbit.search(system, model, brief, horizon)
        yield small.farthest
        if small.complete:
            return
    search = bounded.climbs if model.kind == "bounded" else walk.walks
    with working("searching for a witness", budget.share(SEARCH_SHARE)) as work:
        yield from search(space.SearchSpace(system, model, horizon, work, target))
