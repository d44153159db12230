"""`exactbound explain`."""

from typing import Any

import click

from exactbound.cli import console, options


@click.command()
@click.argument("file")
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    required=True,
    help="A page (.html), a handout (.tex) or a figure (.svg, .png).",
)
@click.option(
    "--figure", metavar="NAME", help="Which figure: body, orders, run, bounds or erratum-N."
)
@options.stepping
@options.reading
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Teach the proof on this system, as a page or a handout."""
    from exactbound.commands.explain import explain

    return console.report(explain(file, **given), as_json)
