"""The `exactbound` program, and the exit status of each way that it can end."""

import gc
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from exactbound import COMMANDS
from exactbound.cli.console import progress_bar, say
from exactbound.errors import InputError, NotDecided
from exactbound.support.budget import listening

INTERRUPTED = 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"exactbound.cli.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="exactbound")
def program() -> None:
    """Proved bounds on the perceptron and other relaxation methods, in exact arithmetic.

    Exit status: 0 answered, or the claim holds; 1 the claim fails; 2 bad input or usage;
    3 not decided within the limits; 70 a fault in exactbound.
    """


def execute(arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        with (
            listening(progress_bar),
            program.make_context("exactbound", list(arguments)) as context,
        ):
            return int(program.invoke(context))
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except InputError as error:
        say(f"error: {error}", err=True)
        return 2
    except NotDecided as error:
        say(f"not decided: {error}", err=True)
        return 3
    except KeyboardInterrupt:
        say("interrupted", err=True)
        return INTERRUPTED
    except BrokenPipeError:
        return 141
    except Exception:
        # Python's own status, 1, would read as "the claim fails".
        traceback.print_exc()
        return 70


def main() -> NoReturn:
    # Imports and exact matrices make millions of objects and few cycles. Left alone, the
    # collector would spend a fifth of a short command looking at them, much of it on the way out.
    gc.set_threshold(200_000)
    status = execute(sys.argv[1:])
    gc.freeze()
    if status == INTERRUPTED:
        os._exit(status)  # everything is saved; do not wait for a thread that is compiling
    sys.exit(status)
