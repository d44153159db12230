"""`exactbound verify`."""

from typing import Any

import click

from exactbound.cli import console, options


@click.command()
@click.argument("certificate", metavar="CERT")
@click.option("--against", metavar="FILE", help="Also check that the instance is this file's.")
@click.option("--method", metavar="NAME", help="Check only this method's claim.")
@options.reading
@options.stepping
@click.option(
    "--order",
    type=click.Choice(["any", "epochs", "most-violated", "random"], case_sensitive=False),
    help="The order of the rows that the certificate must state.",
)
@click.option("--horizon", metavar="T", help="The updates that the certificate must cover.")
@click.option("--failure-probability", metavar="DELTA", help="The δ of a random order.")
@options.time_limit
@options.as_json
def command(certificate: str, as_json: bool, **given: Any) -> int:
    """Restate the claims of a certificate in words, and check them.

    The options for reading, steps and order describe the file given with --against.
    """
    from exactbound.commands.verify import verify

    return console.report(verify(certificate, **given), as_json)
