"""Printing. Users' text passes through here, and stays text."""

import json
import sys
from typing import TYPE_CHECKING

import click

from exactbound.commands.accounts.reading import what_was_read
from exactbound.errors import printable

if TYPE_CHECKING:
    from exactbound.commands.base import Result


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
