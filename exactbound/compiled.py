"""The one way in which Numba compiles code here."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from exactbound.budget import progress

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use and cache. No `fastmath`: the error bounds need IEEE arithmetic."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


class _Announcer(event.Listener):
    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.advance: Callable[[float], None] | None = None

    def on_start(self, event: event.Event) -> None:
        task = "compiling for this processor, which happens once"
        self.advance = self.advance or self.stack.enter_context(progress(task))
        self.advance(0)

    on_end = on_start


@contextmanager
def announcing() -> Iterator[None]:
    """Tell the user of any compilation that happens inside."""
    with ExitStack() as stack, event.install_listener("numba:run_pass", _Announcer(stack)):
        yield
