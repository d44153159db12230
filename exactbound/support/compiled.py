"""The one way in which Numba compiles code here."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import copy_context
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from exactbound.support.budget import progress
from exactbound.support.kernel_cache import KernelCache

F = TypeVar("F", bound=Callable[..., Any])

# IEEE arithmetic, on which the error bounds rest: no `fastmath`, and x/0 is infinite.
_ARITHMETIC: dict[str, Any] = {"error_model": "numpy"}


def kernel(function: F, **options: Any) -> F:
    """Compile on first use, and cache the result if there is anywhere to write it."""
    options |= {"nogil": True, "no_cfunc_wrapper": True, **_ARITHMETIC}
    dispatcher = numba.njit(**options)(function)
    with suppress(RuntimeError):
        dispatcher._cache = KernelCache(function, options, kernel)
    return cast(F, dispatcher)


def bare_kernel(function: F) -> F:
    """A kernel that allocates nothing, and so can pass arrays about without counting references."""
    return kernel(function, _nrt=False)


def part(function: F) -> F:
    """A function that is compiled into bare kernels, and is plain Python to other callers."""
    return register_jitable(_nrt=False, **_ARITHMETIC)(function)


def inlined(function: F) -> F:
    """A function that is pasted into its one caller. Numba optimises a `part` once for itself and
    again for each function above it, so this saves most of the time to compile.
    """
    return cast(F, numba.njit(inline="always", **_ARITHMETIC)(function))


def merged(function: F) -> F:
    """A small function that LLVM merges into each caller. A call passes each array as a dozen
    words, which can cost more than the function's own work.
    """
    return cast(F, numba.njit(forceinline=True, **_ARITHMETIC)(function))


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
def announcing() -> Iterator[Callable[[], bool]]:
    """Tell the user of any compilation that happens inside. Yields a test for whether any began."""
    with ExitStack() as stack:
        announcer = _Announcer(stack)
        with event.install_listener("numba:run_pass", announcer):
            yield lambda: announcer.advance is not None
