"""`exactbound lemmas`."""

from typing import Any

import click

from exactbound.cli import console, options


@click.command()
@click.argument("file")
@options.reading
@click.option("--radii", metavar="FILE", help="Radii of your own, as JSON.")
@click.option("--start", metavar="X", help="Where the checked run starts; default 0.")
@click.option("--step-bound", metavar="U", help="The size of its steps; default 1.")
@click.option("--steps", metavar="T", default="100", help="Its length; default 100.")
@click.option("--values", is_flag=True, help="Show each statement's exact numbers.")
@click.option("--multipliers", is_flag=True, help="List every inclusion with its evidence.")
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Decide each statement of the paper's proof on this system."""
    from exactbound.commands.lemmas import lemmas

    return console.report(lemmas(file, **given), as_json)
