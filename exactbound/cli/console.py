"""Printing. Users' text passes through here, and stays text."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import TYPE_CHECKING

import click

from exactbound.budget import Advance
from exactbound.errors import printable

if TYPE_CHECKING:
    from exactbound.commands.base import Result
    from exactbound.system import System

QUIET_SECONDS = 1.0


def say(line: str = "", *, err: bool = False) -> None:
    """Print one line, with anything that a terminal would obey or cannot show escaped."""
    encoding = (sys.stderr if err else sys.stdout).encoding or "utf-8"
    click.echo(printable(line).encode(encoding, "backslashreplace").decode(encoding), err=err)


def columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Indented lines with the cells aligned."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def finish(
    result: "Result",
    lines: Callable[[], Iterable[str]],
    as_json: bool,
    system: "System | None" = None,
) -> int:
    """Print the answer, then what was read; return the exit status.

    Under `--json` standard output is one object, so what was read goes to standard error.
    """
    if as_json:
        click.echo(json.dumps(result.to_json(), indent=1))
    else:
        for line in lines():
            say(line)
    if system is not None:
        size = f"Read {counted(len(system), 'row')} in dimension {system.dimension}"
        if not as_json:
            say()
        say("; ".join([size, *system.notes]) + ".", err=as_json)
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
