"""`exactbound audit`."""

from typing import Any

import click

from exactbound.cli import console, options


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


@click.command()
@click.argument("file")
@click.argument("trace")
@click.option(
    "--order",
    type=_choice("cyclic", "first", "most-violated", "random", "shuffled"),
    help="The program's order, as for run; default any. It implies constant steps.",
)
@click.option("--visits", metavar="FILE", help="The rows that it looked at, numbered from 1.")
@click.option("--seed", metavar="N", help="The seed of run's own shuffled order.")
@click.option("--batch", metavar="N|all", help="Each update averages N rows; all is Cimmino's.")
@click.option(
    "--logged",
    type=_choice("update", "visit", "epoch"),
    help="What each line of the trace follows; default update.",
)
@options.stepping
@click.option(
    "--precision",
    type=_choice("float64", "float32", "float16", "mixed", "exact"),
    help="The program's arithmetic; default any that the digits allow.",
)
@click.option(
    "--printed",
    metavar="FORMAT",
    help="Such as %.3f, %g or repr; default any that the digits allow.",
)
@options.reading
@options.time_limit
@options.as_json
def command(file: str, trace: str, as_json: bool, **given: Any) -> int:
    """Decide whether a program's iterates are a legal run, and name the probable bug."""
    from exactbound.commands.audit import audit

    return console.report(audit(file, trace, **given), as_json)
