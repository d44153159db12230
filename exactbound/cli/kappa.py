"""`exactbound kappa`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from gmpy2 import mpq

    from exactbound.commands.kappa import KappaResult
    from exactbound.system import System

SHOWN_ROWS = 12
SHOWN_DIGITS = 200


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
    result = kappa(system, **given)
    return console.finish(result, lambda: _lines(system, result, given["output"]), as_json, system)


def _lines(system: "System", result: "KappaResult", output: str | None) -> Iterator[str]:
    if not result.rank:
        yield "No row is nonzero, so there is no volume to minimise, and κ is taken as 1."
    elif result.lower and result.upper:
        yield f"Not decided exactly: {result.shortfall}. These enclosures are proved."
    else:
        yield "Exact, for the rows as given (A) and scaled to length 1 (Â):"
    for name, key, rows in (
        ("κ(A)", "squared", result.subset),
        ("κ(Â)", "normalised_squared", result.normalised_subset),
    ):
        if rows:
            lower, upper = (
                getattr(result.lower or result, key),
                getattr(result.upper or result, key),
            )
            yield ""
            yield from _value_lines(name, lower, upper)
            names = ", ".join(system.row_names[row] for row in rows[:SHOWN_ROWS])
            more = f" and {len(rows) - SHOWN_ROWS} more" if len(rows) > SHOWN_ROWS else ""
            verb = "attained" if lower == upper else "the lower end is attained"
            yield f"  {verb} by {names}{more}"
    yield ""
    bits = result.bit_length
    yield f"Rank {result.rank} and bit length {bits}, so κ(A) ≤ 2^{bits} by Lemma 3.1(iv)."
    if output:
        yield f"Wrote the certificate to {output}." if result.exact else "Wrote no certificate."


def _value_lines(name: str, lower: "mpq", upper: "mpq") -> Iterator[str]:
    from exactbound.exact.rounding import brief, root_decimal

    below, above = root_decimal(lower, "down", 6), root_decimal(upper, "up", 6)
    if lower == upper:
        value = brief(lower, SHOWN_DIGITS)
        yield f"  {name}² {'∈' if value.startswith('[') else '='} {value}"
    yield f"  {name} = {below}" if below == above else f"  {below} ≤ {name} ≤ {above}"
