"""`exactbound explain`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.commands.explain import Explanation


@click.command()
@click.argument("file")
@click.option(
    "-o",
    "--output",
    metavar="OUT",
    required=True,
    help="A page (.html), a handout (.tex) or a figure (.svg, .png).",
)
@click.option("--figure", metavar="NAME", help="Which figure: body, run, bounds or erratum-N.")
@options.stepping
@options.reading
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Teach the proof on this system, as a page or a handout."""
    from exactbound.commands.explain import explain

    options.check_output(given["output"], file)
    system = options.read_system(file, given)
    result = explain(system, **given)
    return console.finish(result, lambda: _lines(result), as_json, system)


def _lines(result: "Explanation") -> Iterator[str]:
    from importlib.util import find_spec

    yield f"Wrote {result.output}."
    if result.summary:
        yield "It is a summary: listing the flats of this system would take too long."
    if result.holds is False:
        yield "A statement fails on this system: see `exactbound lemmas`."
    if not find_spec("matplotlib"):
        yield 'For charts, run pip install ".[plot]" in a clone of exactbound.'
