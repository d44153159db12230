"""`exactbound convert`."""

import sys
from contextlib import redirect_stdout
from typing import Any

import click

from exactbound.cli import console, options


@click.command("convert")
@click.argument("file")
@click.option("-o", "--output", metavar="OUT.json", help="Write here, not to standard output.")
@options.reading
@options.as_json
def command(file: str, output: str | None, as_json: bool, **given: Any) -> int:
    """Write any input as a JSON instance."""
    from exactbound.commands.convert import convert

    options.check_output(output, file)
    system = options.read_system(file, given)
    result = convert(system, output=output)
    if output is not None:
        return console.finish(result, lambda: [f"Wrote the instance to {output}."], as_json, system)
    click.echo(result.text, nl=False)
    with redirect_stdout(sys.stderr):
        return console.finish(result, list, False, system)
