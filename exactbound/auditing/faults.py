"""What is wrong at the step where a trace was refuted: the move seen, and the nearest legal one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from operator import add, sub
from typing import Literal

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.enclosures import AxisBox, IterateSet
from exactbound.auditing.lines import Successor, TooManyBranches, successors, updates_on
from exactbound.auditing.precision import ZERO
from exactbound.auditing.program import Program
from exactbound.auditing.rows import MARGIN
from exactbound.auditing.search import TraceRefutation, as_printed
from exactbound.auditing.sizes import plainest
from exactbound.auditing.steps import Steps, projection_size
from exactbound.auditing.trace import Trace
from exactbound.errors import NotDecided
from exactbound.exact.linear import norm_squared
from exactbound.exact.numbers import Vector
from exactbound.support.budget import Work

FaultKind = Literal[
    "wrong start",
    "no row fits",
    "not violated",
    "too long",
    "too short",
    "out of order",
    "missed update",
    "wrong move",
    "errors add up",
    "not finite",
    "rounding",
]
# With these, the move lies exactly along a row, so nothing in it shows that it was rounded.
BROKEN_RULES = ("not violated", "too long", "too short", "out of order", "missed update")
MOST_TRIED = 32


@dataclass(frozen=True)
class Event:
    """What was found of the move from iterate `step` − 1 to iterate `step`.

    `row` is the row that fits, if any; `eta` is the size, and `slack` is a·x − b as recorded.
    `move` is the move as printed, and `legal_move` is the nearest legal one, on `legal_rows`.
    `against` is a row whose negative fits the move.
    """

    step: int
    finding: FaultKind
    row: int | None
    eta: mpq | None
    slack: mpq | None
    move: Vector | None = None
    legal_move: Vector | None = None
    legal_rows: tuple[int, ...] | None = None
    against: int | None = None

    @classmethod
    def plain(cls, step: int, finding: FaultKind) -> "Event":
        return cls(step, finding, None, None, None)


def diagnose(program: Program, trace: Trace, refutation: TraceRefutation, work: Work) -> Event:
    """The verdict does not rest on any of this, so it is cut short where work runs out."""
    step, arithmetic, before = refutation
    if before is None:
        return Event.plain(0, "wrong start")
    x = trace.recorded(step - 1)
    move = tuple(map(sub, trace.recorded(step), x))
    event = replace(Event.plain(step, "wrong move"), move=move)
    steps, target = Steps(program, arithmetic.precision, work), arithmetic.box(trace, step)
    with suppress(NotDecided):
        alone = as_printed(steps, arithmetic.box(trace, step - 1), step - 1)
        alone = alone._replace(visit=before.visit) if step > 1 else before
        event = _classified(steps, event, before.enclosure, alone, target, x)
        if legal := _nearest_legal(steps, before, x, move):
            rows = (program.rows.sides[side].row for each in legal.updates for side in each.sides)
            legal_move = tuple(map(sub, legal.enclosure.centre, x))
            event = replace(event, legal_move=legal_move, legal_rows=tuple(rows))
    return event


def _classified(
    steps: Steps, event: Event, before: IterateSet, alone: Successor, target: AxisBox, x: Vector
) -> Event:
    """`before` is what all the lines say of the iterate before the step; `alone`, its own line."""
    move = event.move or ()
    if not any(move) and steps.program.order != "any":
        return replace(event, finding="missed update")
    adds_up = replace(event, finding="errors add up") if _reaches(steps, alone, target) else None
    if not steps.program.single_steps:
        return adds_up or event

    def fits(start: IterateSet, end: AxisBox) -> list[Event]:
        found = (_fit(steps, event, before, x, *each) for each in _along(steps, start, end))
        return sorted(filter(None, found), key=lambda fit: fit.finding == "not violated")

    if as_recorded := fits(AxisBox.point(x), AxisBox.point(tuple(map(add, x, move)))):
        return as_recorded[0]
    blurred = fits(before, target) or fits(alone.enclosure, target)
    if blurred and (blurred[0].finding in ("not violated", "out of order") or not adds_up):
        return blurred[0]
    # The move is against a row if the way back is along it.
    back = _along(steps, target, AxisBox(alone.enclosure.centre, alone.enclosure.widths))
    against = next((steps.rows.sides[side].row for side, _, _ in back), None)
    return adds_up or replace(event, finding="no row fits", against=against)


def _along(steps: Steps, enclosure: IterateSet, target: AxisBox) -> Iterator[tuple[int, mpq, mpq]]:
    """The sides along which the move can be, each with the least and the most size."""
    blur = enclosure.float_widths + target.float_widths
    blur += (8 * steps.sum_error + MARGIN) * (enclosure.magnitudes + target.magnitudes).max()
    sides = steps.rows.along(target.float_centre - enclosure.float_centre, blur, None)
    for side in sides[:MOST_TRIED].tolist():
        if (sizes := steps.size_range(side, enclosure, target)) and sizes[1] > 0:
            yield side, sizes[0], sizes[1]


def _fit(
    steps: Steps,
    event: Event,
    before: IterateSet,
    x: Vector,
    side: int,
    shortest: mpq,
    longest: mpq,
) -> Event | None:
    """The rule that a step on this side breaks, if any."""
    model, slack = steps.model, steps.slack(side, before)
    low = high = model.step_bound
    if model.kind == "bounded":
        low = ZERO
    elif model.kind == "projection":
        size = projection_size(steps.program, side, before.centre)
        blur = model.relaxation * slack.margin / steps.rows.norm_squared(side)
        low, high = size - blur, size + blur
    sized = shortest <= high and low <= longest
    finding: FaultKind = "too long" if shortest > high else "too short"
    if sized or not slack.may_be_violated:
        finding = "out of order" if slack.may_be_violated else "not violated"
    unordered = steps.program.order == "any" and steps.rows.rows_per_item == 1
    if finding == "out of order" and unordered:
        return None
    eta = (
        model.step_bound if shortest <= model.step_bound <= longest else plainest(shortest, longest)
    )
    found = steps.rows.sides[side]
    return replace(event, finding=finding, row=found.row, eta=eta, slack=found.slack(x))


def _reaches(steps: Steps, state: Successor, target: AxisBox) -> bool:
    with suppress(TooManyBranches):
        return any(each.enclosure.touches(target) for each in successors(steps, state, target))
    return False


def _nearest_legal(steps: Steps, before: Successor, x: Vector, move: Vector) -> Successor | None:
    """Of the full steps that the order allows from x as recorded, the nearest to the move."""
    program, rows = steps.program, steps.rows
    if program.model.kind == "bounded":
        program = program.with_size(program.model.step_bound)
    steps = Steps(program, steps.precision, steps.work)
    state = Successor(steps.shape.point(x), before.visit)
    target = AxisBox.point(tuple(map(add, x, move)))
    if program.order != "any" and (before.visit is not None or not program.scans):
        outcomes = successors(steps, state, target)
    else:
        start = state.enclosure.float_centre
        slacks = rows.A @ start - rows.b
        sizes = -float(program.model.relaxation) * slacks / rows.norms**2
        if program.model.kind == "constant":
            sizes = np.full_like(slacks, AxisBox.point((program.model.step_bound,)).float_centre[0])
        gaps = np.linalg.norm(start + sizes[:, None] * rows.A - target.float_centre, axis=1)
        sides = np.lexsort([gaps, slacks > MARGIN * (rows.sizes @ abs(start))])
        outcomes = updates_on(steps, sides[:MOST_TRIED].tolist(), state, target)
    found: list[Successor] = []
    with suppress(TooManyBranches):
        found += islice(outcomes, MOST_TRIED)

    def distance(outcome: Successor) -> mpq:
        return norm_squared(tuple(map(sub, outcome.enclosure.centre, target.centre)))

    return min(found, key=distance, default=None)
