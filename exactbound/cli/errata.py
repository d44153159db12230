"""`exactbound errata`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.commands.errata import ErrataResult


@click.command()
@options.as_json
def command(as_json: bool) -> int:
    """Run a counterexample to each false statement of the paper."""
    from exactbound.commands.errata import errata

    result = errata()
    return console.finish(result, lambda: _lines(result), as_json)


def _lines(result: "ErrataResult") -> Iterator[str]:
    refuted = sum(erratum.refuted for erratum in result.errata)
    yield (
        f"Amaldi and Hauser's text has {len(result.errata)} errata, "
        f"and exact counterexamples confirm {refuted} of them here and now."
    )
    for erratum in result.errata:
        yield ""
        yield erratum.name
        yield from console.columns(
            [
                ("printed", erratum.printed),
                ("instance", erratum.describe_instance()),
                ("refuted" if erratum.refuted else "NOT refuted", erratum.counterexample),
                ("corrected", erratum.corrected),
            ]
        )
