"""`exactbound certify`."""

from typing import Any, get_args

import click

from exactbound.cli import console, options
from exactbound.steps import OrderName
from exactbound.support.budget import Budget


@click.command()
@click.argument("file")
@click.option(
    "--order",
    metavar="|".join(get_args(OrderName)),
    type=str.lower,
    help="The runs to cover. epochs visits each row once a pass, in any order within it.",
)
@click.option("--horizon", metavar="T", help="Cover only the first T updates; 1e18 for random.")
@click.option(
    "--failure-probability", metavar="DELTA", help="Of the bound for random; default 1e-18."
)
@click.option("--bits", metavar="N", help="Say for how many updates N signed bits are safe.")
@click.option("--tight", is_flag=True, help="Bracket the true worst case; up to a minute more.")
@click.option("-v", "--verbose", is_flag=True, help="Compare the methods, and list each weight.")
@click.option(
    "--method", metavar="NAME", type=str.lower, help="Only this one of those that --verbose lists."
)
@options.certificate
@options.stepping
@options.reading
@options.time_limit
@options.cluster
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Prove a bound on every iterate, and size the registers that hold them."""
    from exactbound.commands.certify import certify
    from exactbound.commands.checking_time import slow_check_warning

    budget = Budget.of(given["time_limit"])
    result = certify(file, **given)
    status = console.report(result, as_json)
    if budget.expired():
        return status
    if result.output and result.bound and (warning := slow_check_warning(result.output)):
        console.say(warning, err=True)
    return status
