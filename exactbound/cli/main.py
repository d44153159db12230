"""The `exactbound` program, and the exit status of each way that it can end."""

import gc
import os
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from importlib import import_module
from typing import NoReturn, cast

import click

from exactbound import COMMANDS
from exactbound.cli.console import say
from exactbound.cli.interrupts import was_interrupted, watch_for_interrupts
from exactbound.cli.progress import ProgressDisplay
from exactbound.cli.streams import WriteFailed, install_checked_streams
from exactbound.errors import InputError, NotDecided
from exactbound.support.budget import listening

BAD_INPUT_OR_OUTPUT = 2
NOT_DECIDED = 3
FAULT = 70  # Python's own status, 1, would read as "the claim fails"
INTERRUPTED = 130
CLOSED_PIPE = 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return cast(click.Command, import_module(f"exactbound.cli.{cmd_name}").command)
        if nearest := get_close_matches(cmd_name, COMMANDS, n=1):
            ctx.fail(f"No such command {cmd_name!r}. Did you mean {nearest[0]!r}?")
        return None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactbound")
def program() -> None:
    """Proved bounds on the perceptron and other relaxation methods, in exact arithmetic.

    Exit status: 0 answered, or the claim holds; 1 the claim fails; 2 bad input or usage, or a
    failed write; 3 not decided within the limits; 70 a fault in exactbound; 130 interrupted;
    141 a closed pipe.
    """


def execute(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        return _run(arguments)
    except WriteFailed as failure:
        if failure.closed_pipe:
            return CLOSED_PIPE
        with suppress(WriteFailed):
            say(f"error: {failure}", err=True)
        return BAD_INPUT_OR_OUTPUT
    except (KeyboardInterrupt, Exception) as error:
        interrupted = isinstance(error, KeyboardInterrupt) or was_interrupted()
        with suppress(WriteFailed):
            if interrupted:
                say("interrupted", err=True)
            else:
                traceback.print_exc()
        return INTERRUPTED if interrupted else FAULT


def _run(arguments: Sequence[str]) -> int:
    try:
        with (
            listening(ProgressDisplay().task),
            program.make_context("exactbound", list(arguments)) as context,
        ):
            return int(program.invoke(context))
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return BAD_INPUT_OR_OUTPUT
    except InputError as error:
        if was_interrupted():  # an optional library seems to be missing if its import is cut short
            raise
        say(f"error: {error}", err=True)
        return BAD_INPUT_OR_OUTPUT
    except NotDecided as error:
        say(f"not decided: {error}", err=True)
        return NOT_DECIDED


def main() -> NoReturn:
    # Imports and exact matrices make millions of objects and few cycles. Left alone, the
    # collector would spend a fifth of a short command looking at them, much of it on the way out.
    gc.set_threshold(200_000)
    install_checked_streams()
    watch_for_interrupts()
    status = execute(sys.argv[1:])
    gc.freeze()
    timed = any(argument.startswith("--time-limit") for argument in sys.argv)
    if status == INTERRUPTED or (timed and threading.active_count() > 1):
        os._exit(status)  # everything is written; do not wait for a thread that is compiling
    sys.exit(status)
