"""`exactbound run`."""

from typing import Any

import click

from exactbound.cli import console, options
from exactbound.runs.orders import ORDERS


@click.command()
@click.argument("file")
@click.option("--steps", metavar="T", help="The most updates to make, such as 1000 or 1e9.")
@click.option(
    "--order",
    type=click.Choice(ORDERS, case_sensitive=False),
    help="Which violated row to step on; default cyclic.",
)
@click.option("--visits", metavar="FILE", help="Visit these rows, numbered from 1, in turn.")
@click.option("--seed", metavar="N", help="Seeds the random or shuffled order; default 0.")
@click.option("--batch", metavar="N|all", help="Average the steps of N rows; all is Cimmino's.")
@click.option("--schedule", metavar="SIZES", help="harmonic, halving, or sizes such as 1,1/2,0.")
@options.stepping
@click.option("--trace", metavar="OUT.csv", help="Write every iterate here.")
@click.option("--plot", metavar="OUT.png", help="Draw the run, as PNG or SVG.")
@click.option("--witness", metavar="CERT", help="Replay the witness of certify --tight.")
@click.option(
    "--best/--no-best",
    default=None,
    help="Find the iterate that satisfies most rows; by default, unless that is slow.",
)
@click.option("--max-digits", metavar="D", help="Stop at denominators this long; default 10000.")
@click.option(
    "--enclose", is_flag=True, help="Round projections, with a proved error; T then counts visits."
)
@options.reading
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Follow one run exactly, and find its cycle if it has one."""
    from exactbound.commands.run import run

    if all(given[name] is None for name in ("steps", "witness", "visits")):
        raise click.UsageError("Missing option '--steps'.")
    return console.report(run(file, **given), as_json)
