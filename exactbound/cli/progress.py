"""Showing progress: as bars on a terminal, and else as one line a task."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

from exactbound.cli.console import say
from exactbound.support.budget import Advance

if TYPE_CHECKING:
    from rich.progress import Progress

QUIET_SECONDS = 1.0


class ProgressDisplay:
    """Shows the task in hand once a second has passed with nothing new shown.

    The second does not start anew with each task, or a chain of short ones would stay silent.
    """

    def __init__(self) -> None:
        self._quiet_since = monotonic()
        self._last_line = ""
        self._bars: Progress | None = None

    @contextmanager
    def task(self, name: str, total: float | None) -> Iterator[Advance]:
        done = 0.0
        show: Advance | None = None

        def advance(amount: float) -> None:
            nonlocal done, show
            done += amount
            if show is None and monotonic() - self._quiet_since > QUIET_SECONDS:
                opener = self._bar if sys.stderr.isatty() else self._line
                show = stack.enter_context(opener(name, total))
            if show is not None:
                show(done)

        with ExitStack() as stack:
            advance(0)
            yield advance

    @contextmanager
    def _line(self, name: str, _total: float | None) -> Iterator[Advance]:
        if name != self._last_line:
            say(f"{name}…", err=True)
            self._last_line, self._quiet_since = name, monotonic()
        yield lambda _done: None

    @contextmanager
    def _bar(self, name: str, total: float | None) -> Iterator[Advance]:
        """Tasks nest, and a terminal has room for one live display, so their bars share it."""
        from rich.console import Console
        from rich.markup import escape
        from rich.progress import Progress

        bars = self._bars = self._bars or Progress(console=Console(stderr=True), transient=True)
        handle = bars.add_task(escape(name), total=total)
        self._quiet_since = monotonic()
        try:
            bars.start()
            yield lambda done: bars.update(handle, completed=done)
        finally:
            if len(bars.tasks) > 1:
                bars.remove_task(handle)
            else:
                bars.stop()
                self._bars = None
