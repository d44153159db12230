"""An audit in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.commands.accounts.reading import what_was_read
from exactbound.commands.accounts.run import bound_text
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import decimal, root_decimal, shown, to_digits
from exactbound.support.text import columns, counted

if TYPE_CHECKING:
    from exactbound.auditing.faults import Event
    from exactbound.commands.audit import AuditResult

SHOWN_ENTRIES = 12
SHOWN_DIGITS = 8
ORDERS = {
    "any": "in any order",
    "cyclic": "in cyclic order",
    "first": "the first of them each time",
    "most-violated": "the farthest each time",
    "shuffled": "in the shuffled order of this seed",
    "listed": "in the order of the visits",
}
FINDINGS = {
    "wrong start": "the trace does not begin at the stated start",
    "not finite": "the iterate is not finite, and no legal step from the one before overflows",
    "missed update": "the iterate stays as it was, though the rows call for an update",
    "wrong move": "the updates that are due lead elsewhere",
    "errors add up": "each move fits by itself, but their errors add up to more than rounding can",
    "no row fits": "the move is along no row",
}
SETTLING = {
    "--time-limit": "a longer --time-limit",
    "--order": "the program's --order or --visits",
    "--logged": "a line for each epoch, and --logged epoch",
    "--step": "--step constant and its --step-bound",
    "--start": "the exact --start",
    "--printed": "the format as --printed (repr if nothing was rounded)",
    "--precision": "the --precision (mixed for float32 data or rates with float64 weights)",
}


def lines(result: "AuditResult") -> Iterator[str]:
    yield from _answer(result)
    if event := result.first_rounding_decision:
        yield (
            f"Only rounding explains {counted(result.rounding_decisions, 'decision')}. "
            f"The first is {_step(result, event.step)}, on {_row(result, event.row)}, "
            f"where a·x − b = {shown(event.slack or mpq(0))}."
        )
    yield ""
    yield from columns(list(_facts(result)))
    yield ""
    yield f"A legal run {', '.join(_rules(result))}."
    yield ""
    yield what_was_read(result.rule.system)


def _answer(result: "AuditResult") -> Iterator[str]:
    event = result.illegal
    if result.holds:
        yield f"The run is legal: {counted(result.updates, 'update')} checked."
    elif event and result.holds is False:
        yield f"The run is illegal at {_step(result, event.step)}: {_fault(result, event)}."
    else:
        yield f"Not decided: {_obstacle(result)}."
    if slip := result.slip:
        whole = slip.through == result.trace.steps
        extent = "the whole trace" if whole else f"the first {slip.through:,} steps"
        yield f"Probable cause, which explains {extent}: {slip.description}."
    if event and result.holds is False and 0 < result.legal_through < event.step - 1:
        yield f"It is legal at least through {_step(result, result.legal_through)}."
    if event and event.step == 1 and not result.slip and _starts_at_printed_zero(result):
        yield "The run was taken to start at exactly 0. If it only prints so, give its --start."
    if remedies := [SETTLING[option] for option in result.settled_by]:
        yield f"To settle it, give {'; or '.join(remedies)}."


def _starts_at_printed_zero(result: "AuditResult") -> bool:
    trace = result.trace
    return bool(trace.lines) and trace.starts_at_origin and not any(result.model.start)


def _obstacle(result: "AuditResult") -> str:
    if event := result.illegal:
        place, fault = _step(result, event.step), _fault(result, event)
        return f"if its numbers were not rounded, the run is illegal at {place}: {fault}"
    if result.cause:
        return result.cause
    reached = max(result.legal_through, 0)
    return f"no run was found past {_step(result, reached)}, but none is ruled out"


def _step(result: "AuditResult", step: int) -> str:
    places = result.trace.lines
    return f"step {step:,}" + (f" (line {places[step]})" if places else "")


def _row(result: "AuditResult", row: int | None) -> str:
    return result.rule.system.row_name(row or 0)


def _fault(result: "AuditResult", event: "Event") -> str:
    if event.against is not None:
        return f"the move is along the negative of {_row(result, event.against)}"
    if (column := _unmoved_column(result, event)) is not None:
        return f"{result.rule.system.column_names[column]} changes, but no row can move it"
    if event.finding in FINDINGS:
        return FINDINGS[event.finding]
    along = f"the move is along {_row(result, event.row)}"
    if event.finding == "not violated":
        slack = f"= {_number(event.slack or mpq(0))}".replace("= ≈", "≈ ")
        return f"{along}, which was not violated: a·x − b {slack}"
    if event.finding == "out of order":
        return f"{along}, which is violated but is not the row that is due"
    return f"{along}, but is {event.finding}: η = {shown(event.eta or mpq(0))}"


def _unmoved_column(result: "AuditResult", event: "Event") -> int | None:
    changed = {j for j, entry in enumerate(event.move or ()) if entry}
    return min(changed.difference(result.rule.system.matrix.used_columns), default=None)


def _facts(result: "AuditResult") -> Iterator[tuple[str, str]]:
    if (event := result.illegal) and event.move:
        yield "move seen", _vector(event.move)
        if event.legal_move:
            yield "nearest legal move", f"{_vector(event.legal_move)}, {_legal_rows(result, event)}"
    printed = f", printed as {result.printed}" if result.printed else ""
    yield "arithmetic", result.precision + printed
    if result.repeats:
        yield "lines with no update", f"{result.repeats:,}"
    drift = result.drift
    through = f" through step {drift.through:,}" * (drift.through < result.trace.steps)
    if drift.max_squared:
        most = root_decimal(drift.max_squared, "up")
        yield "drift", f"at most {most}{through}, largest at step {drift.max_step:,}"
    elif result.updates:
        yield "drift", f"none{through}"
    yield "certified bound", bound_text(result.bound, result.system)
    if result.outside is not None:
        honest = result.outside <= result.legal_through
        yield "first outside it", _step(result, result.outside) + ", by rounding alone" * honest


def _legal_rows(result: "AuditResult", event: "Event") -> str:
    rows = event.legal_rows or ()
    if len(rows) > 3:
        return f"in {len(rows):,} steps, from {_row(result, rows[0])} to {_row(result, rows[-1])}"
    return "on " + ", ".join(_row(result, row) for row in rows) if rows else "as no update is due"


def _vector(entries: Vector) -> str:
    more = ", …" * (len(entries) > SHOWN_ENTRIES)
    return f"({', '.join(map(_number, entries[:SHOWN_ENTRIES]))}{more})"


def _number(value: mpq) -> str:
    """To the nearest of a few digits, and marked where that is not the value itself."""
    if not value:
        return "0"
    ends = to_digits(value, "down", SHOWN_DIGITS), to_digits(value, "up", SHOWN_DIGITS)
    nearest = min(ends, key=lambda end: abs(end - value))
    return "≈" * (nearest != value) + decimal(nearest, "down", SHOWN_DIGITS)


def _rules(result: "AuditResult") -> Iterator[str]:
    program, model = result.program, result.program.model
    start = "the first iterate" if program.free_start else model.start_in_words
    yield f"starts at {start} and updates violated rows"
    yield ORDERS[program.order]
    yield model.steps_in_words
    if program.batch > 1:
        yield f"averaged over batches of {program.batch:,}"
    if program.logged != "update":
        yield f"with a line for each {program.logged}"
