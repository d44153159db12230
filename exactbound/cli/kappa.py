"""`exactbound kappa`."""

from typing import Any

import click

from exactbound.cli import console, options


@click.command()
@click.argument("file")
@options.reading
@options.certificate
@options.time_limit
@options.cluster
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Find kappa, the reciprocal of the least nonzero volume of rows."""
    from exactbound.commands.kappa import kappa

    return console.report(kappa(file, **given), as_json)
