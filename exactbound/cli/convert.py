"""`exactbound convert`."""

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

    result = convert(file, output=output, **given)
    if output is not None:
        return console.report(result, as_json)
    for text in result.text_lines():
        click.echo(text, nl=False)
    for line in result.lines():
        console.say(line, err=True)
    return result.status
