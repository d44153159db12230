"""`exactbound feasible`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.commands.feasible import FeasibleResult
    from exactbound.exact.numbers import Vector
    from exactbound.feasibility.margin import Margin
    from exactbound.system import System

SHOWN_LINES = 40
SHOWN_WIDTH = 70


@click.command()
@click.argument("file")
@options.reading
@click.option("--start", metavar="X", help="The perceptron's first iterate; default 0.")
@click.option("--step-bound", metavar="U", help="The perceptron's step size; default 1.")
@options.certificate
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Find a solution of all rows, or a few rows that conflict.

    For separable data, also prove a margin and bound the perceptron's updates.
    """
    from exactbound.commands.feasible import feasible

    options.check_output(given["output"], file)
    system = options.read_system(file, given)
    result = feasible(system, **given)
    return console.finish(result, lambda: _lines(system, result, given["output"]), as_json, system)


def verdict_sentence(system: "System", feasible: bool | None) -> str:
    from exactbound.commands.feasible import conditions

    if feasible is None:
        return f"Not decided within the limits: whether some x has {conditions(system)}."
    return f"{'Feasible: some' if feasible else 'Infeasible: no'} x has {conditions(system)}."


def _lines(system: "System", result: "FeasibleResult", output: str | None) -> Iterator[str]:
    yield verdict_sentence(system, result.feasible)
    if result.feasible is None:
        yield "A longer --time-limit allows more work."
        return
    if result.margin:
        yield from _margin_lines(result.margin)
    yield ""
    if result.point:
        yield from _point_lines(system, result.point)
    if result.multipliers:
        yield from _conflict_lines(system, result.multipliers)
    if output:
        yield ""
        yield f"Wrote the certificate to {output}."


def _margin_lines(margin: "Margin") -> Iterator[str]:
    from exactbound.exact.rounding import decimal, root_decimal

    proved = (
        f"The data is separable with a margin of at least {root_decimal(margin.squared, 'down')}"
    )
    if margin.best_squared is None:
        yield f"{proved}; the search for the widest ran past the limits."
    else:
        yield f"{proved}, and none above {root_decimal(margin.best_squared, 'up')}."
    if margin.updates is not None:
        small = margin.updates < 10**15
        count = f"{decimal(margin.updates, 'up')} updates"
        count = console.counted(int(margin.updates), "update") if small else count
        yield f"The perceptron makes at most {count}, if {margin.hypotheses}."


def _point_lines(system: "System", point: "Vector") -> Iterator[str]:
    from exactbound.exact.rounding import shown

    yield "A solution, checked exactly:"
    named = zip(system.column_names[:SHOWN_LINES], point)
    yield from console.columns([(name, shown(entry)) for name, entry in named])
    yield from _remainder(len(point))


def _conflict_lines(system: "System", multipliers: "Vector") -> Iterator[str]:
    from exactbound.exact.linear import dot
    from exactbound.exact.rounding import shown

    used = [i for i, multiplier in enumerate(multipliers) if multiplier]
    total = dot(multipliers, system.b)
    absurdity = f"0 ≥ {shown(total)}" if total else "0 > 0"
    if len(used) == 1:
        yield "This row has no solution by itself:"
    else:
        yield f"These {len(used):,} rows conflict. With these multipliers they sum to {absurdity}:"
    yield from console.columns(
        [
            (system.row_names[i], f"{shown(multipliers[i])} ×", _row(system, i))
            for i in used[:SHOWN_LINES]
        ]
    )
    yield from _remainder(len(used))


def _row(system: "System", i: int) -> str:
    """The row in the user's own variables, cut to fit a line."""
    from gmpy2 import mpq

    from exactbound.exact.rounding import shown

    terms = ""
    for entry, name in zip(system.numerators[i], system.column_names):
        if entry and len(terms) > SHOWN_WIDTH:
            terms += " …"
            break
        if entry:
            size = mpq(abs(entry), system.denominators[i])
            terms += f" {'-' if entry < 0 else '+'} {'' if size == 1 else shown(size) + '·'}{name}"
    left = f"-{terms[3:]}" if terms.startswith(" -") else terms[3:] or "0"
    return f"({left} {system.relations[i].replace('>=', '≥')} {shown(system.b[i])})"


def _remainder(count: int) -> Iterator[str]:
    if count > SHOWN_LINES:
        yield f"  … and {count - SHOWN_LINES:,} more; --json gives them all."
