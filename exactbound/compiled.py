"""The one way in which Numba compiles code here."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from exactbound.budget import progress

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use and cache. No `fastmath`: the error bounds need IEEE arithmetic."""
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def bare_kernel(function: F) -> F:
    """A kernel that allocates nothing, and so can pass arrays about without counting references."""
    options: dict[str, Any] = {"_nrt": False, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


class _Announcer(event.Listener):
    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.context = copy_context()  # compilation may happen on a worker thread
        self.advance: Callable[[float], None] | None = None

    def on_start(self, event: event.Event) -> None:
        task = "compiling for this processor, which happens once"
        self.advance = self.advance or self.stack.enter_context(self.context.run(progress, task))
        self.advance(0)

    on_end = on_start


@contextmanager
def announcing() -> Iterator[None]:
    """Tell the user of any compilation that happens inside."""
    with ExitStack() as stack, event.install_listener("numba:run_pass", _Announcer(stack)):
        yield
