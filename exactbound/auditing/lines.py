"""From one line of a trace to the next: every way that the program's order allows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
from gmpy2 import mpq

from exactbound.auditing.certain import certain_visits, most_at_once
from exactbound.auditing.enclosures import AxisBox, IterateSet
from exactbound.auditing.precision import ZERO, approximate, upper
from exactbound.auditing.program import RowUpdate
from exactbound.auditing.rows import MARGIN
from exactbound.auditing.steps import Slack, Steps

MOST_BRANCHES = 256
SCREEN_SECONDS = 6e-9, 25e-6  # nominal, for each entry and then for the call
SCREENED_AT_ONCE = FEWEST_AT_ONCE = 16  # visits

# A list that shares its beginning with others: (the last member, the list before it), or None.
SharedList = tuple[Any, Any] | None


class TooManyBranches(Exception):
    """Some outcomes were left out, so nothing is proved by the failure of the rest."""


class Successor(NamedTuple):
    """Where `updates` lead. `visit` numbers the next visit of a scan, and is None if not known."""

    enclosure: IterateSet
    visit: int | None
    updates: tuple[RowUpdate, ...] = ()


def unchained(link: SharedList) -> list[Any]:
    members = []
    while link is not None:
        member, link = link
        members.append(member)
    return members[::-1]


def successors(steps: Steps, state: Successor, target: AxisBox) -> Iterator[Successor]:
    """The outcomes that may print as `target`, and perhaps others."""
    program = steps.program
    if program.scans and state.visit is not None:
        return _scan(steps, state.enclosure, state.visit, target)
    sides: Iterable[int]
    if program.order in ("first", "most-violated"):
        sides, may_rest = _ranked(steps, state.enclosure)
    else:
        sides, may_rest = _fitting(steps, state.enclosure, target), True
    return chain([state._replace(updates=())] * may_rest, updates_on(steps, sides, state, target))


def updates_on(
    steps: Steps, sides: Iterable[int], state: Successor, target: AxisBox
) -> Iterator[Successor]:
    """The updates of the visits that hold these sides."""
    program, seen = steps.program, set()
    if program.order in ("listed", "shuffled") and program.batch > 1:
        raise TooManyBranches  # which rows share a batch depends on the place in the order
    for side in sides:
        if (number := program.visit_to(side)) in seen:
            continue
        seen.add(number)
        first = number * program.batch
        items = range(first, min(first + program.batch, len(steps.rows.items)))
        for count, (after, update) in enumerate(steps.visit(items, state.enclosure, target)):
            if count == MOST_BRANCHES:
                raise TooManyBranches
            if update:
                yield Successor(after, state.visit, (update,))


def _pay_for_screen(steps: Steps, sides: int) -> None:
    steps.work.spend(SCREEN_SECONDS[0] * sides * steps.dimension + SCREEN_SECONDS[1])


def _fitting(steps: Steps, enclosure: IterateSet, target: AxisBox) -> Iterator[int]:
    """The sides on which a step may end in the target."""
    program, rows = steps.program, steps.rows
    if program.batch == 1:
        _pay_for_screen(steps, len(rows.sides))
        largest = (enclosure.magnitudes + target.magnitudes).max() + steps.floor
        blur = enclosure.float_widths + target.float_widths
        blur += (8 * steps.sum_error + MARGIN) * largest
        constant = program.model.kind == "constant"
        size = approximate([program.model.step_bound])[0] if constant else None
        yield from rows.along(target.float_centre - enclosure.float_centre, blur, size).tolist()
    if program.batch > 1 or steps.deviation.moved:
        yield from range(len(rows.sides))


def _ranked(steps: Steps, enclosure: IterateSet) -> tuple[list[int], bool]:
    """The sides that can be the first violated or the farthest, and whether none need be."""
    rows = steps.rows
    _pay_for_screen(steps, len(rows.sides))
    low, high = rows.slack_range(slice(None), enclosure, steps.sum_error, steps.floor)
    possible = ~(low > 0)
    if steps.program.order == "first":
        sides = []
        for side in np.flatnonzero(possible).tolist():
            slack = steps.slack(side, enclosure)
            sides += [side] * slack.may_be_violated
            if not slack.may_hold:
                return sides, False
        return sides, True
    # A program's distances err by this factor, beyond the error of its slacks.
    factor = 1 + 4 * steps.sum_error
    surely = np.fmax.reduce(-high / rows.norms, initial=0)
    possible &= ~(-low / rows.norms * (factor + MARGIN) < surely)
    slacks = [steps.slack(side, enclosure) for side in np.flatnonzero(possible).tolist()]

    def square(slack: Slack, sign: int) -> mpq:
        return max(sign * slack.margin - slack.value, ZERO) ** 2 / rows.norm_squared(slack.side)

    farthest = max((square(slack, -1) for slack in slacks), default=ZERO)
    allowed = farthest / (1 + upper(4 * steps.sum_error)) ** 2
    sides = [each.side for each in slacks if each.may_be_violated and square(each, 1) >= allowed]
    return sides, all(slack.may_hold for slack in slacks)


def _scan(steps: Steps, start: IterateSet, first: int, target: AxisBox) -> Iterator[Successor]:
    """Make the visits of one line, going both ways at each decision that is in doubt."""
    program = steps.program
    end = _last_visit(steps, first)
    pending: list[tuple[IterateSet, int, SharedList]] = [(start, first, None)]
    branches, complete = 0, True
    at_once = most = most_at_once(steps)
    while pending and (complete or steps.exhibiting):
        enclosure, number, updates = pending.pop()
        while min(at_once, end - number) >= FEWEST_AT_ONCE:
            numbers = range(number, min(end, number + at_once))
            items = [program.visit(each)[0] for each in numbers]
            enclosure, count, made = certain_visits(steps, enclosure, items)
            number, at_once = number + count, min(most, 2 * count + FEWEST_AT_ONCE // 2)
            for each in made:
                updates = each, updates
            if count < len(items):
                break
        at_once = min(most, at_once + 1)
        number = _next_in_doubt(steps, enclosure, number, end, updates is not None)
        if number == end or (updates and program.logged == "update"):
            cyclic = program.order == "cyclic"
            place = number % program.visits_per_epoch if cyclic else number
            yield Successor(enclosure, place, tuple(unchained(updates)))
            continue
        outcomes = list(
            islice(steps.visit(program.visit(number), enclosure, target), MOST_BRANCHES)
        )
        branches += max(0, len(outcomes) - 1) * (program.logged != "update" or program.batch > 1)
        if branches >= MOST_BRANCHES - 1:
            complete = False
        for after, update in reversed(outcomes if complete else outcomes[:1]):
            pending.append((after, number + 1, (update, updates) if update else updates))
    if not complete:
        raise TooManyBranches


def _last_visit(steps: Steps, first: int) -> int:
    """Where a line ends. One that waits for an update ends once every row has been seen."""
    program = steps.program
    if program.visits_per_line is not None:
        return first + program.visits_per_line
    if program.order == "listed":
        return program.visits_listed
    return first + program.visits_per_epoch * (2 if program.order == "shuffled" else 1)


def _next_in_doubt(steps: Steps, enclosure: IterateSet, number: int, end: int, moved: bool) -> int:
    """Pass over the visits at which every row surely holds."""
    program, rows = steps.program, steps.rows
    unscreened = steps.deviation.score or steps.deviation.on_every_row
    if unscreened or program.batch > 1 or (moved and program.logged == "update"):
        return number
    while number < end:
        numbers = range(number, min(end, number + SCREENED_AT_ONCE))
        owners = [(each, side) for each in numbers for side in rows.items[program.visit(each)[0]]]
        _pay_for_screen(steps, len(owners))
        sides = np.array([side for _, side in owners], np.intp)
        low, _ = rows.slack_range(sides, enclosure, steps.sum_error, steps.floor)
        if not (holds := low > 0).all():
            return owners[int(holds.argmin())][0]
        number = numbers.stop
    return end
