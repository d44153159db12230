"""What `kappa` found, in words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.commands.accounts.reading import what_was_read
from exactbound.exact.rounding import brief, root_decimal
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.commands.kappa import KappaResult

SHOWN_ROWS = 12
SHOWN_DIGITS = 200


def account(result: "KappaResult", system: System) -> Iterator[str]:
    if not result.rank:
        yield "No row is nonzero, so there is no volume to minimise, and κ is taken as 1."
    elif result.exact:
        yield "Exact, for the rows as given (A) and scaled to length 1 (Â):"
    else:
        yield f"Not decided exactly: {result.shortfall}. These enclosures are proved."
    if result.rank:
        lower, upper = result.enclosure
        yield from _value("κ(A)", lower.squared, upper.squared, result.subset, system)
        squares = lower.normalised_squared, upper.normalised_squared
        yield from _value("κ(Â)", *squares, result.normalised_subset, system)
    yield ""
    bits = result.bit_length
    yield f"Rank {result.rank} and bit length {bits}, so κ(A) ≤ 2^{bits} by Lemma 3.1(iv)."
    if result.output is not None:
        written = f"Wrote the certificate to {result.output}."
        yield written if result.exact else "Wrote no certificate."
    yield ""
    yield what_was_read(system)


def _value(name: str, lower: mpq, upper: mpq, rows: Sequence[int], system: System) -> Iterator[str]:
    yield ""
    if lower == upper:
        value = brief(lower, SHOWN_DIGITS)
        yield f"  {name}² {'∈' if value.startswith('[') else '='} {value}"
    below, above = root_decimal(lower, "down", 6), root_decimal(upper, "up", 6)
    yield f"  {name} = {below}" if below == above else f"  {below} ≤ {name} ≤ {above}"
    names = ", ".join(system.row_names[row] for row in rows[:SHOWN_ROWS])
    more = f" and {len(rows) - SHOWN_ROWS} more" if len(rows) > SHOWN_ROWS else ""
    verb = "attained" if lower == upper else "the lower end is attained"
    yield f"  {verb} by {names}{more}"
