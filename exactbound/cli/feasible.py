"""`exactbound feasible`."""

from typing import Any

import click

from exactbound.cli import console, options


@click.command()
@click.argument("file")
@options.reading
@click.option("--start", metavar="X", help="The perceptron's first iterate; default 0.")
@click.option("--step-bound", metavar="U", help="The perceptron's step size; default 1.")
@options.certificate
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Find a solution of all rows, or a few rows that conflict.

    For separable data, also prove a margin and bound the perceptron's updates. With over two
    classes, try each against the rest.
    """
    from exactbound.commands.feasible import feasible

    chosen = {name: value for name, value in given.items() if value is not None}
    return console.report(feasible(file, **chosen), as_json)
