"""`exactbound run`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options

if TYPE_CHECKING:
    from exactbound.bounds.base import Bound
    from exactbound.commands.run import RunResult
    from exactbound.exact.numbers import Vector
    from exactbound.system import System

SHOWN_ENTRIES = 12
ORDERS = {
    "cyclic": "the next violated row in cyclic order",
    "first": "the first violated row",
    "most-violated": "the violated row that is farthest away",
    "random": "a violated row at random",
    "shuffled": "the next violated row, in an order that is shuffled for each pass",
}
TIES = {
    ">": "a row a·x > b is violated when a·x = b",
    ">=": "a row a·x ≥ b holds when a·x = b",
    "=": "an equality holds only exactly",
}


@click.command()
@click.argument("file")
@click.option("--steps", metavar="T", help="The most updates to make, such as 1000 or 1e9.")
@click.option(
    "--order",
    type=click.Choice(list(ORDERS), case_sensitive=False),
    help="Which violated row to step on; default cyclic.",
)
@click.option("--visits", metavar="FILE", help="Visit these rows, numbered from 1, in turn.")
@click.option("--seed", metavar="N", help="Seeds the random or shuffled order; default 0.")
@click.option("--batch", metavar="N|all", help="Average the steps of N rows; all is Cimmino's.")
@click.option("--schedule", metavar="SIZES", help="harmonic, halving, or sizes such as 1,1/2,0.")
@options.stepping
@click.option("--trace", metavar="OUT.csv", help="Write every iterate here.")
@click.option("--plot", metavar="OUT.png", help="Draw the run, as PNG or SVG.")
@click.option("--witness", metavar="CERT", help="Replay the witness of certify --tight.")
@click.option(
    "--best/--no-best",
    default=None,
    help="Find the iterate that satisfies most rows; by default, unless that is slow.",
)
@click.option("--max-digits", metavar="D", help="Stop at denominators this long; default 10000.")
@options.reading
@options.time_limit
@options.as_json
def command(file: str, as_json: bool, **given: Any) -> int:
    """Follow one run exactly, and find its cycle if it has one."""
    from pathlib import Path

    from exactbound.commands.run import run

    if all(given[name] is None for name in ("steps", "witness", "visits")):
        raise click.UsageError("Missing option '--steps'.")
    outputs = [name for name in (given["trace"], given["plot"]) if name is not None]
    if len({Path(name).resolve() for name in outputs}) < len(outputs):
        raise click.UsageError("--trace and --plot name the same file.")
    for output in outputs:
        options.check_output(output, file, *filter(None, [given["witness"], given["visits"]]))
    system = options.read_system(file, given)
    result = run(system, **given)
    return console.finish(result, lambda: _lines(system, result, given), as_json, system)


def vector_text(x: "Vector") -> str:
    from exactbound.exact.rounding import brief

    return f"({', '.join(map(brief, x[:SHOWN_ENTRIES]))}{', …' * (len(x) > SHOWN_ENTRIES)})"


def bound_text(bound: "Bound | None") -> str:
    from exactbound.exact.rounding import root_decimal

    if bound is None:
        return "none found for these steps"
    if bound.norm_squared is None:
        return f"2^{bound.log2_norm} ({bound.method})"
    return f"{root_decimal(bound.norm_squared, 'up')} ({bound.method})"


def _lines(system: "System", result: "RunResult", given: dict[str, Any]) -> Iterator[str]:
    yield from _answer(system, result, given)
    if result.stuck_rows:
        names = ", ".join(system.row_names[i] for i in result.stuck_rows[:SHOWN_ENTRIES])
        more = ", …" * (len(result.stuck_rows) > SHOWN_ENTRIES)
        yield f"A zero row moves nothing and is never stepped on. Still violated: {names}{more}."
    yield ""
    yield from console.columns(list(_facts(system, result)))
    yield ""
    yield _method(result, given)
    yield f"Ties: {'; '.join(text for kind, text in TIES.items() if kind in system.relations)}."
    for name in ("trace", "plot"):
        if given[name]:
            yield f"Wrote the {name} to {given[name]}."


def _answer(system: "System", result: "RunResult", given: dict[str, Any]) -> Iterator[str]:
    updates = console.counted(result.steps, "update")
    if result.cycle:
        yield (
            f"The run never stops: from update {result.cycle.start:,} it repeats itself "
            f"with period {result.cycle.period:,}."
        )
    elif result.stopped == "satisfied":
        rows = "nonzero row" if result.stuck_rows else "row"
        yield f"The run stops after {updates}, with every {rows} satisfied."
    elif result.stopped == "digits":
        from exactbound.runs.tracking import MAX_DIGITS

        digits = given["max_digits"] or f"{MAX_DIGITS:,}"
        yield f"Stopped after {updates}: the next iterate's denominator passes {digits} digits."
        yield "Each step divides by a new factor, so denominators can grow without end."
        yield "--max-digits sets the limit."
    elif result.stopped == "time":
        yield f"Stopped after {updates}: the time limit ran out."
    elif given["witness"]:
        yield f"Replayed {updates} of the witness, all legal."
    else:
        yield f"After {updates} the run goes on, with {_satisfied(system, result.satisfied)}."


def _satisfied(system: "System", count: int) -> str:
    return f"{count:,} of {console.counted(len(system), 'row')} satisfied"


def _facts(system: "System", result: "RunResult") -> Iterator[tuple[str, str]]:
    from exactbound.exact.rounding import brief, root_decimal

    yield f"x after {console.counted(result.steps, 'update')}", vector_text(result.x)
    lower, upper = (root_decimal(result.max_norm_squared, way) for way in ("down", "up"))
    where = f"at update {result.max_norm_step:,}, where |x|² = {brief(result.max_norm_squared)}"
    yield "largest norm", f"{'under ' * (lower != upper)}{upper} {where}"
    yield "certified bound", bound_text(result.bound)
    if best := result.best:
        where = "" if best.x == result.x else f": {vector_text(best.x)}"
        yield "best iterate", f"{_satisfied(system, best.satisfied)} at update {best.step:,}{where}"
    else:
        yield "best iterate", "not looked for; --best finds it"


def _method(result: "RunResult", given: dict[str, Any]) -> str:
    from exactbound.exact.rounding import brief

    model = result.model
    if given["witness"]:
        return f"The witness is a run that {model.describe()}."
    size = f"has size {brief(model.step_bound)}"
    if model.kind == "projection":
        size = f"is a projection with relaxation {brief(model.relaxation)}"
    elif given["schedule"]:
        size = f"follows the schedule {given['schedule']}"
    row = (
        "the next violated row of the visits"
        if given["visits"]
        else ORDERS[given["order"] or "cyclic"]
    )
    if given["batch"]:
        return f"Each update averages the batch that holds {row}; each step in it {size}."
    return f"Each step takes {row} and {size}."
