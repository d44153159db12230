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

    options.check_search_outputs(file, given)
    system = options.read_system(file, given)
    return console.report(kappa(system, **given), as_json)
