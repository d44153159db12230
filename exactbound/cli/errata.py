"""`exactbound errata`."""

import click

from exactbound.cli import console, options


@click.command()
@options.as_json
def command(as_json: bool) -> int:
    """Run a counterexample to each false statement of the paper."""
    from exactbound.commands.errata import errata

    return console.report(errata(), as_json)
