"""`exactbound lemmas`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.commands.lemmas import LemmasResult
    from exactbound.gauge.statements import Statement


@click.command()
@click.argument("file")
@options.reading
@click.option("--radii", metavar="FILE", help="Radii of your own, as JSON.")
@click.option("--start", metavar="X", help="Where the checked run starts; default 0.")
@click.option("--step-bound", metavar="U", help="The size of its steps; default 1.")
@click.option("--steps", metavar="T", default="100", help="Its length; default 100.")
@click.option("--values", is_flag=True, help="Show each statement's exact numbers.")
@click.option("--multipliers", is_flag=True, help="List every inclusion with its evidence.")
@options.time_limit
@options.as_json
def command(file: str, values: bool, as_json: bool, **given: Any) -> int:
    """Decide each statement of the paper's proof on this system."""
    from exactbound.commands.lemmas import lemmas

    system = options.read_system(file, given)
    result = lemmas(system, **given)
    return console.finish(result, lambda: _lines(result, values), as_json, system)


def _lines(result: "LemmasResult", values: bool) -> Iterator[str]:
    yield _answer(result)
    if not result.statements:
        return
    yield from result.notes
    yield ""
    table = [(each.name, each.status, each.claim) for each in result.statements]
    for line, statement in zip(console.columns(table), result.statements):
        yield line
        for detail in (*(_values(statement) if values else ()), *_remarks(statement)):
            yield f"      {detail}"
    for name, listed in (result.inclusions or {}).items():
        yield ""
        yield f"{name}, with each set's r²:"
        for case in listed:
            found = f"μ = {_vector(case.multipliers)}" if case.multipliers else "not decided"
            found = f"false at {_vector(case.point)}" if case.point else found
            yield f"  {case.inclusion}  r² = {_vector(case.radii_squared)}  {found}"


def _answer(result: "LemmasResult") -> str:
    if result.reason:
        return f"Not decided: {result.reason}."
    if result.holds:
        return f"All {len(result.statements)} statements hold, over {result.flats:,} flats."
    names = ", ".join(each.name for each in result.statements if each.holds is result.holds)
    return f"{'Not decided' if result.holds is None else 'False'}: {names}."


def _values(statement: "Statement") -> Iterator[str]:
    from exactbound.exact.rounding import brief, decimal

    yield console.counted(statement.cases, "case")
    for label, value in statement.values.items():
        _, rounded, direction = label.partition(", rounded ")
        shown = (
            decimal(value, "up" if direction == "up" else "down", 6) if rounded else brief(value)
        )
        yield f"{label} = {shown}"


def _remarks(statement: "Statement") -> Iterator[str]:
    if statement.note:
        yield statement.note
    if found := statement.counterexample:
        size = "" if found.eta is None else f", η = {found.eta}"
        yield f"{found.where} fails at x = {_vector(found.point)}{size}"


def _vector(entries: tuple[object, ...]) -> str:
    return f"({', '.join(map(str, entries))})"
