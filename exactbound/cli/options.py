"""The options that commands share. Each arrives under its keyword in the Python interface."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from exactbound.cli.reading import READING_OPTIONS

F = TypeVar("F", bound=Callable[..., Any])


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


reading = together(*READING_OPTIONS)

stepping = together(
    click.option("--start", metavar="X", help="The first iterate, such as 1,-2/3; default 0."),
    click.option("--step-bound", metavar="U", help="The largest step size; default 1."),
    click.option(
        "--step",
        type=click.Choice(["bounded", "constant", "projection"], case_sensitive=False),
        help="Any size up to U (the default), exactly U, or onto the row's hyperplane.",
    ),
    click.option("--relaxation", metavar="LAMBDA", help="Scales a projection; default 1."),
)

cluster = together(
    click.option("--scheduler", metavar="ADDRESS", help="Search on this Dask cluster."),
    click.option("--checkpoint", metavar="FILE", help="Save the search here, and resume from it."),
)

certificate = click.option("-o", "--output", metavar="CERT", help="Write a certificate here.")
time_limit = click.option("--time-limit", type=float, metavar="S", help="Seconds to spend at most.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
