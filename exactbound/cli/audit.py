"""`exactbound audit`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from exactbound.cli import console, options
from exactbound.commands.accounts.run import bound_text

if TYPE_CHECKING:
    from exactbound.auditing.auditing import Event
    from exactbound.commands.audit import AuditResult
    from exactbound.system import System


@click.command()
@click.argument("file")
@click.argument("trace")
@click.option(
    "--precision",
    type=click.Choice(["float64", "float32", "exact"], case_sensitive=False),
    help="The arithmetic that made the trace; default float64 for decimals, else exact.",
)
@click.option(
    "--printed", metavar="FORMAT", help="Such as %.3f, %g or repr; by default the digits tell."
)
@options.stepping
@options.reading
@options.time_limit
@options.as_json
def command(file: str, trace: str, as_json: bool, **given: Any) -> int:
    """Find the first illegal step in a trace of iterates."""
    from exactbound.commands.audit import audit

    system = options.read_system(file, given)
    result = audit(system, trace, **given)
    return console.finish(result, lambda: _lines(system, result), as_json, system)


def _lines(system: "System", result: "AuditResult") -> Iterator[str]:
    from exactbound.exact.rounding import shown

    yield from _answer(system, result)
    if event := result.first_rounding_decision:
        yield (
            f"Only rounding explains {console.counted(result.rounding_decisions, 'decision')}. "
            f"The first is {_step(result, event.step)}, on {system.row_names[event.row or 0]}, "
            f"where the trace has a·x − b = {shown(event.slack)}."
        )
    yield ""
    yield from console.columns(list(_facts(result)))
    yield ""
    yield f"A legal run {result.model.describe()}."


def _answer(system: "System", result: "AuditResult") -> Iterator[str]:
    updates, event = console.counted(result.updates, "update"), result.illegal
    if result.holds:
        yield f"The run is legal: {updates} checked."
    elif event and result.holds is False:
        yield f"The run is illegal at {_step(result, event.step)}: {_fault(system, result, event)}."
        if result.doubtful:
            yield f"The steps before it are legal only with {_options(result)}."
    elif event:
        yield f"Not decided: the run is legal if it was made as {_options(result)} says."
        fault = _fault(system, result, event)
        yield f"As written, it is illegal at {_step(result, event.step)}: {fault}."
        yield "State --precision and --printed to settle it."
    else:
        yield f"Not decided: the time limit ran out after {updates}."


def _options(result: "AuditResult") -> str:
    return f"--precision {result.precision} --printed {result.printed or 'repr'}"


def _step(result: "AuditResult", step: int) -> str:
    lines = result.trace.lines
    return f"step {step:,}" + (f" (line {lines[step]})" if lines else "")


def _fault(system: "System", result: "AuditResult", event: "Event") -> str:
    from exactbound.exact.rounding import shown

    if event.finding == "wrong start":
        return "the trace does not begin at the stated start"
    if event.row is None:
        return "no row fits the move"
    along = f"the move is along {system.row_names[event.row]}"
    if event.finding == "not violated":
        return f"{along}, which was not violated: a·x − b = {shown(event.slack)}"
    return f"{along}, but is {event.finding}: η = {shown(event.eta)}"


def _facts(result: "AuditResult") -> Iterator[tuple[str, str]]:
    from exactbound.exact.rounding import root_decimal

    printed = f", printed as {result.printed}" if result.printed else ""
    yield "arithmetic", result.precision + printed
    if result.repeats:
        yield "repeated iterates", f"{result.repeats:,}, taken as no update"
    drift = result.drift
    through = f" through step {drift.through:,}" * (drift.through < len(result.trace.rows) - 1)
    if drift.max_squared:
        most = root_decimal(drift.max_squared, "up")
        yield "drift", f"at most {most}{through}, largest at step {drift.max_step:,}"
    else:
        yield "drift", f"none{through}"
    yield "certified bound", bound_text(result.bound)
    if result.outside is not None:
        honest = result.illegal is None or result.outside < result.illegal.step
        yield "first outside it", _step(result, result.outside) + ", by rounding alone" * honest
