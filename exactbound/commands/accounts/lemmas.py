"""What `lemmas` found, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactbound.commands.accounts.reading import what_was_read
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import brief, decimal
from exactbound.gauge.statements import ALONG_RUNS, Statement
from exactbound.support.text import columns, counted

if TYPE_CHECKING:
    from exactbound.commands.lemmas import LemmasResult


def account(result: "LemmasResult") -> Iterator[str]:
    yield _headline(result)
    if result.statements:
        yield from result.notes
        yield ""
        yield from _table(result)
        yield from _inclusions(result)
    if result.system is not None:
        yield ""
        yield what_was_read(result.system)


def _headline(result: "LemmasResult") -> str:
    if result.holds:
        checked = sum(each.status == ALONG_RUNS for each in result.statements)
        proved = len(result.statements) - checked
        return (
            f"No statement fails on this system: {proved} are proved, over {result.flats:,} flats, "
            f"and {checked} were only checked along runs."
        )
    if result.holds is None and result.reason:
        return f"Not decided: {result.reason}."
    names = ", ".join(each.name for each in result.statements if each.holds is result.holds)
    return f"{'Not decided' if result.holds is None else 'False'}: {names}."


def _table(result: "LemmasResult") -> Iterator[str]:
    table = [(each.name, each.status, each.claim) for each in result.statements]
    for line, statement in zip(columns(table), result.statements):
        yield line
        values = _values(statement) if result.prints_values else ()
        for detail in (*values, *_remarks(statement)):
            yield f"      {detail}"


def _values(statement: Statement) -> Iterator[str]:
    yield counted(statement.cases, "case")
    for label, value in statement.values.items():
        if label.endswith("rounded up"):
            yield f"{label} = {decimal(value, 'up', 6)}"
        elif label.endswith("rounded down"):
            yield f"{label} = {decimal(value, 'down', 6)}"
        else:
            yield f"{label} = {brief(value)}"


def _remarks(statement: Statement) -> Iterator[str]:
    if statement.note:
        yield statement.note
    if found := statement.counterexample:
        size = "" if found.eta is None else f", η = {found.eta}"
        yield f"{found.where} fails at x = {_vector(found.point)}{size}"


def _inclusions(result: "LemmasResult") -> Iterator[str]:
    for name, listed in (result.inclusions or {}).items():
        yield ""
        yield f"{name}, with each set's r²:"
        for case in listed:
            found = f"μ = {_vector(case.multipliers)}" if case.multipliers else "not decided"
            found = f"false at {_vector(case.point)}" if case.point else found
            yield f"  {case.inclusion}  r² = {_vector(case.radii_squared)}  {found}"


def _vector(entries: Vector) -> str:
    return f"({', '.join(map(str, entries))})"
