"""The options that commands share. Each arrives under its keyword in the Python interface."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from exactbound.cli.reading import READING_OPTIONS
from exactbound.errors import InputError

if TYPE_CHECKING:
    from exactbound.system import System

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


def read_system(file: str, options: dict[str, Any]) -> "System":
    """Read FILE, taking the reading options out of `options`."""
    from exactbound.readers import ReadOptions, load

    given = {name: options.pop(name, None) for name in ReadOptions.__annotations__}
    return load(file, **{name: value for name, value in given.items() if value is not None})


def check_search_outputs(file: str, options: dict[str, Any]) -> None:
    check_output(options["checkpoint"], file)
    check_output(options["output"], file, options["checkpoint"] or file)


def check_output(output: str | None, *inputs: str) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if output is None:
        return
    target = Path(output)
    if not target.resolve().parent.is_dir():
        raise InputError(f"cannot write {output}: its folder does not exist")
    if target.exists() and any(Path(name).exists() and target.samefile(name) for name in inputs):
        raise InputError(f"{output} is an input of this command; write to another file")
