"""Loading compiled loops while the time limit and Ctrl-C are still heard."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache

from exactbound.errors import NotDecided
from exactbound.support.budget import Budget, required

POLL_SECONDS = 0.05


def load_aside(rehearsal: Callable[[], object], budget: Budget | None = None) -> None:
    """Wait while another thread makes a tiny run, which loads or compiles all that it calls."""
    future = _started(rehearsal)
    with required("compiling for this processor, which happens once") as advance:
        while wait([future], POLL_SECONDS).not_done:
            advance(0)
            if budget and budget.expired():
                raise NotDecided("its share of the time limit ran out while compiling")
    future.result()


@cache
def _started(rehearsal: Callable[[], object]) -> Future[object]:
    pool = ThreadPoolExecutor(1)
    future = pool.submit(rehearsal)
    pool.shutdown(wait=False)
    return future
