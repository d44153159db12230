"""Printing. Users' text passes through here, and stays text."""

import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

import click

from exactbound.commands.accounts.reading import what_was_read
from exactbound.errors import printable
from exactbound.support.budget import Advance

if TYPE_CHECKING:
    from exactbound.commands.base import Result

QUIET_SECONDS = 1.0


def say(line: str = "", *, err: bool = False) -> None:
    """Print one line, with anything that a terminal would obey or cannot show escaped."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding), err=err)


def report(result: "Result", as_json: bool) -> int:
    """Print the result's account, or its JSON, and return the exit status.

    Under `--json` standard output is one object, so what was read goes to standard error.
    """
    if as_json:
        click.echo(json.dumps(result.to_json(), indent=1))
        if result.system is not None:
            say(what_was_read(result.system), err=True)
    else:
        for line in result.lines():
            say(line)
    return result.status


@contextmanager
def progress_bar(task: str, total: float | None) -> Iterator[Advance]:
    """Show work that outlasts a second: as a bar on a terminal, else as one line."""
    begun, done = monotonic(), 0.0
    show: Advance | None = None

    def advance(amount: float) -> None:
        nonlocal done, show
        done += amount
        if show is None and monotonic() - begun > QUIET_SECONDS:
            show = _open_bar(task, total, stack)
        if show is not None:
            show(done)

    with ExitStack() as stack:
        yield advance


def _open_bar(task: str, total: float | None, stack: ExitStack) -> Advance:
    if not sys.stderr.isatty():
        say(f"{task}…", err=True)
        return lambda _done: None
    from rich.console import Console
    from rich.progress import Progress

    bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True))
    handle = bar.add_task(task, total=total)
    return lambda done: bar.update(handle, completed=done)
