"""What `feasible` found, in words."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gmpy2 import mpq

from exactbound.commands.accounts.reading import what_was_read
from exactbound.exact.linear import dot
from exactbound.exact.numbers import Vector
from exactbound.exact.rounding import decimal, root_decimal, shown
from exactbound.feasibility.margin import Margin, asks_separation
from exactbound.origin import THE_REST
from exactbound.support.text import columns, counted
from exactbound.system import System

if TYPE_CHECKING:
    from exactbound.commands.feasible import FeasibleResult

SHOWN_LINES = 40
SHOWN_WIDTH = 70
VERDICTS = {True: "Feasible", False: "Infeasible", None: "Not decided"}


def verdict_sentence(system: System, feasible: bool | None) -> str:
    """The headline, which speaks of the classes if the data is labelled."""
    if feasible is None:
        return f"Not decided within the limits: whether {_claim(system, 'some')}."
    claim = _claim(system, "some" if feasible else "no")
    if _is_about_classes(system):
        separable = "separable" if feasible else "not separable"
        return f"{VERDICTS[feasible]}: the classes are {separable}; {claim}."
    if not system.origin.relaxed:
        return f"{VERDICTS[feasible]}: {claim}."
    relaxed = f"with {counted(len(system.origin.relaxed), 'integer variable')} read as real"
    if feasible:
        return f"Only the relaxation was solved: {claim}, {relaxed}. The model is not decided."
    return f"Infeasible: {claim}, even {relaxed}."


def question(system: System) -> str:
    relaxation = ", in the relaxation of the integer model" if system.origin.relaxed else ""
    return f"is there an x with {_conditions(system)}{relaxation}?"


def _claim(system: System, some: str) -> str:
    """What is asked, where `some` is "some" or "no"."""
    origin = system.origin
    if not _is_about_classes(system):
        return f"{some} x has {_conditions(system)}"
    if origin.multiclass:
        return f"{some} linear classifier tells all {len(origin.classes)} classes apart"
    negative, positive = map(_class_name, origin.classes)
    through = "" if origin.bias else " through the origin"
    return f"{some} hyperplane{through} separates {positive} from {negative}"


def _is_about_classes(system: System) -> bool:
    """Whether a solution is the same as a strict separation. Where ties pass, it is less."""
    origin = system.origin
    bias_breaks_ties = origin.bias and origin.ties == "negative" and system.homogeneous
    return origin.labelled and bool(bias_breaks_ties or asks_separation(system))


def _class_name(label: str) -> str:
    return label if label == THE_REST else f"class {label}"


def _conditions(system: System) -> str:
    """What the rows ask of x, such as "a·x > 0 on every row"."""
    right = "0" if system.homogeneous else "b"
    counts = {
        f"a·x {symbol} {right}": count
        for relation, symbol in {">": ">", ">=": "≥", "=": "="}.items()
        if (count := system.relations.count(relation))
    }
    if len(counts) == 1:
        return f"{min(counts)} on every row"
    *others, last = (f"{text} on {counted(count, 'row')}" for text, count in counts.items())
    return f"{', '.join(others)} and {last}"


def account(result: "FeasibleResult", system: System) -> Iterator[str]:
    if result.classes:
        yield from _class_lines(result.classes)
    else:
        yield verdict_sentence(system, result.feasible)
    if result.feasible is None:
        yield "A longer --time-limit allows more work."
    if result.margin:
        yield from _margin_lines(result.margin)
    if result.point:
        yield from _point_lines(system, result.point)
    if result.multipliers:
        yield from _conflict_lines(system, result.multipliers)
    if result.output is not None:
        yield ""
        decided = result.feasible is not None
        yield f"Wrote the certificate to {result.output}." if decided else "Wrote no certificate."
    yield ""
    yield what_was_read(system)


def _class_lines(classes: dict[str, "FeasibleResult"]) -> Iterator[str]:
    verdicts = [result.feasible for result in classes.values()]
    undecided = f", and {verdicts.count(None)} not decided" if None in verdicts else ""
    yield (
        f"Each of {len(classes)} classes against the rest: {verdicts.count(True)} feasible, "
        f"{verdicts.count(False)} infeasible{undecided}."
    )
    yield ""
    table = [(name, VERDICTS[each.feasible], _summary(each)) for name, each in classes.items()]
    yield from columns([("class", "verdict", "evidence"), *table[:SHOWN_LINES]])
    yield from _remainder(len(table))
    yield ""
    yield "--positive CLASS shows one in full, and --multiclass argmax asks of all at once."


def _summary(result: "FeasibleResult") -> str:
    if result.conflict:
        return f"{counted(len(result.conflict), 'point')} in conflict"
    if result.margin is None:
        return "a solution" if result.point else ""
    margin = f"margin at least {root_decimal(result.margin.squared, 'down')}"
    updates = result.margin.updates
    return margin if updates is None else f"{margin}; at most {_updates(updates)}"


def _margin_lines(margin: Margin) -> Iterator[str]:
    lower = root_decimal(margin.squared, "down")
    proved = f"The data is separable with a margin of at least {lower}"
    if margin.best_squared is None:
        yield f"{proved}; the search for the widest ran past the limits."
    else:
        yield f"{proved}, and none above {root_decimal(margin.best_squared, 'up')}."
    if margin.updates is not None:
        yield f"The perceptron makes at most {_updates(margin.updates)}, if {margin.hypotheses}."


def _updates(count: mpq) -> str:
    return counted(int(count), "update") if count < 10**15 else f"{decimal(count, 'up')} updates"


def _point_lines(system: System, point: Vector) -> Iterator[str]:
    yield ""
    if system.origin.relaxed:
        yield "A solution of the relaxation, checked exactly:"
    elif _is_about_classes(system):
        yield "Weights that classify every point correctly, checked exactly:"
    else:
        yield "A solution, checked exactly:"
    named = zip(system.column_names[:SHOWN_LINES], point)
    yield from columns([(name, shown(entry)) for name, entry in named])
    yield from _remainder(len(point))


def _conflict_lines(system: System, multipliers: Vector) -> Iterator[str]:
    used = [i for i, multiplier in enumerate(multipliers) if multiplier]
    total = dot(multipliers, system.b)
    absurdity = f"0 ≥ {shown(total)}" if total else "0 > 0"
    yield ""
    if len(used) == 1:
        yield "This row has no solution by itself:"
    elif system.origin.labelled and not system.origin.multiclass:
        yield (
            f"No weights classify these {len(used):,} points correctly. "
            f"With these multipliers their rows sum to {absurdity}:"
        )
    else:
        yield f"These {len(used):,} rows conflict. With these multipliers they sum to {absurdity}:"
    yield from columns(
        [
            (_row_title(system, i), f"{shown(multipliers[i])} ×", _row(system, i))
            for i in used[:SHOWN_LINES]
        ]
    )
    yield from _remainder(len(used))


def _row_title(system: System, i: int) -> str:
    origin = system.origin
    if not origin.labelled or origin.multiclass:
        return system.row_name(i)
    return f"{system.row_name(i)} ({_class_name(origin.classes[origin.labels[i]])})"


def _row(system: System, i: int) -> str:
    """The row in the user's own variables, cut to fit a line."""
    terms = ""
    for column, entry in zip(*system.matrix.sparse(i)):
        if len(terms) > SHOWN_WIDTH:
            terms += " …"
            break
        size = mpq(abs(entry), system.denominators[i])
        factor = "" if size == 1 else f"{shown(size)}·"
        terms += f" {'-' if entry < 0 else '+'} {factor}{system.column_names[column]}"
    left = f"-{terms[3:]}" if terms.startswith(" -") else terms[3:] or "0"
    return f"({left} {system.relations[i].replace('>=', '≥')} {shown(system.b[i])})"


def _remainder(count: int) -> Iterator[str]:
    if count > SHOWN_LINES:
        yield f"  … and {count - SHOWN_LINES:,} more; --json gives them all."
