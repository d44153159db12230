"""What `run` found, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from exactbound.commands.accounts.reading import what_was_read
from exactbound.commands.quoting import is_too_large
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import brief, decimal, root_decimal
from exactbound.runs.rule import Rule
from exactbound.support.text import columns, counted
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.bounds.base import Bound
    from exactbound.commands.run import RunEnclosure, RunResult

SHOWN_ENTRIES = 12
ORDERS = {
    "cyclic": "the next violated {} in cyclic order",
    "first": "the first violated {}",
    "most-violated": "the violated {} that is farthest away",
    "random": "a violated {} at random",
    "shuffled": "the next violated {}, in an order that is shuffled for each pass",
    "listed": "the next violated {} among the visits",
}
TIES = {
    ">": "a row a·x > b is violated when a·x = b",
    ">=": "a row a·x ≥ b holds when a·x = b",
    "=": "an equality holds only exactly",
}


def account(result: "RunResult") -> Iterator[str]:
    system = result.request.rule.system
    yield from _answer(result)
    if stuck := result.stuck_rows:
        names = _listed([system.row_name(i) for i in stuck[:SHOWN_ENTRIES]], len(stuck))
        yield f"A zero row moves nothing and is never stepped on. Still violated: {names}."
    yield ""
    facts = _enclosed_facts(result, result.enclosure) if result.enclosure else _facts(result)
    yield from columns(list(facts))
    yield ""
    if result.request.witness:
        yield f"The witness is a run that {result.model.describe()}."
    else:
        yield from _method(result.request.rule)
    if not result.enclosure:
        yield f"Ties: {'; '.join(text for kind, text in TIES.items() if kind in system.relations)}."
    for name, path in (("trace", result.request.trace), ("plot", result.request.plot)):
        if path:
            yield f"Wrote the {name} to {path}."
    yield ""
    yield what_was_read(system)


def vector_text(x: Vector) -> str:
    return f"({_listed(list(map(brief, x[:SHOWN_ENTRIES])), len(x))})"


def bound_text(bound: "Bound | None", system: System | None = None) -> str:
    if bound is not None:
        return f"{bound.shown} ({bound.method})"
    if system is not None and is_too_large(system):
        return "not looked for in so large a system; certify finds one"
    return "none found for these steps"


def _listed(shown: list[str], total: int) -> str:
    return ", ".join([*shown, "…"] if total > len(shown) else shown)


def _answer(result: "RunResult") -> Iterator[str]:
    updates, request = counted(result.steps, "update"), result.request
    if result.enclosure:
        yield f"Enclosed {counted(result.steps, 'visit')}: x is rounded, and its error is proved."
        if result.stopped == "time":
            yield "Stopped there: the time limit ran out."
    elif result.cycle:
        yield (
            f"The run never stops: from update {result.cycle.start:,} it repeats itself "
            f"with period {result.cycle.period:,}."
        )
    elif result.stopped == "satisfied":
        rows = "nonzero row" if result.stuck_rows else "row"
        yield f"The run stops after {updates}, with every {rows} satisfied."
    elif result.stopped == "digits":
        digits = f"{request.max_digits:,} digits"
        yield f"Stopped after {updates}: the next iterate's denominator passes {digits}."
        yield "Each step divides by a new factor, so denominators can grow without end."
        further = ", and --enclose goes on with a proved error" * request.rule.can_be_enclosed
        yield f"--max-digits sets the limit{further}."
    elif result.stopped == "time":
        yield f"Stopped after {updates}: the time limit ran out."
    elif request.witness:
        yield f"Replayed {updates} of the witness, all legal."
    elif result.satisfied is None:
        yield f"Made {updates}; the time limit ran out before the satisfied rows were counted."
    elif request.rule.visits is not None and result.stopped == "ended":
        yield f"The visits end after {updates}, with {_satisfied(result, result.satisfied)}."
    else:
        verb = "is ended" if result.stopped == "ended" else "goes on"
        yield f"After {updates} the run {verb}, with {_satisfied(result, result.satisfied)}."


def _satisfied(result: "RunResult", count: int) -> str:
    return f"{count:,} of {counted(len(result.request.rule.system), 'row')} satisfied"


def _facts(result: "RunResult") -> Iterator[tuple[str, str]]:
    yield f"x after {counted(result.steps, 'update')}", vector_text(result.x)
    lower, upper = (root_decimal(result.max_norm_squared, way) for way in ("down", "up"))
    where = f"at update {result.max_norm_step:,}, where |x|² = {brief(result.max_norm_squared)}"
    yield "largest norm", f"{'under ' * (lower != upper)}{upper} {where}"
    yield "certified bound", bound_text(result.bound, result.system)
    if best := result.best:
        where = "" if best.x == result.x else f": {vector_text(best.x)}"
        yield "best iterate", f"{_satisfied(result, best.satisfied)} at update {best.step:,}{where}"
    else:
        yield "best iterate", "not looked for; --best finds it"


def _enclosed_facts(result: "RunResult", enclosure: "RunEnclosure") -> Iterator[tuple[str, str]]:
    entries = [repr(float(entry)) for entry in result.x[:SHOWN_ENTRIES]]
    yield "rounded x", f"({_listed(entries, len(result.x))})"
    yield "exact x", f"within {decimal(enclosure.radius, 'up', 2)} of that"
    lower = root_decimal(enclosure.max_norm_squared_lower, "down")
    yield "largest norm", f"between {lower} and {root_decimal(result.max_norm_squared, 'up')}"
    yield "certified bound", bound_text(result.bound, result.system)


def _method(rule: Rule) -> Iterator[str]:
    model = rule.model
    size = f"has size {brief(model.step_bound)}"
    if model.kind == "projection":
        size = f"is a projection with relaxation {brief(model.relaxation)}"
    elif rule.schedule:
        size = f"follows {rule.schedule.name}"
    unit = ORDERS[rule.order].format("row" if rule.unit_rows == 1 else "point")
    if rule.oracle:
        yield "Each step takes the row that the oracle names."
    elif rule.batch > 1:
        yield f"Each update averages the batch that holds {unit}; each step in it {size}."
    else:
        yield f"Each step takes {unit} and {size}."
    if rule.unit_rows > 1:
        yield "It moves the point's own class and the top-scoring rival, the first among equals."
