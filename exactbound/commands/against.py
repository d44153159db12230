"""Whether a certificate is about the user's own system and runs: `verify --against`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactbound.checker.claim import Claim
from exactbound.checker.instance import ORDERS, Instance, Row
from exactbound.checker.parser import Certificate
from exactbound.checker.words import exactly
from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import Number, rational
from exactbound.readers.options import flag
from exactbound.steps import StepModel, StepOptions
from exactbound.support.budget import watched
from exactbound.system import System


@dataclass(frozen=True)
class Comparison:
    """Which parts were compared with the other source, and the first that differs."""

    compared: tuple[str, ...]
    difference: str | None
    advice: str | None = None


class Part(NamedTuple):
    """One part of the model, as the certificate has it and as the user does."""

    name: str
    certified: Fraction | int | str | None
    wanted: Fraction | str
    place: str = ""
    option: str | None = None  # what overrides the source's own value


def compare(certificate: Certificate, system: System, options: Mapping[str, Any]) -> Comparison:
    """`options` holds the keywords that the user gave, for reading, steps and order."""
    instance = certificate.instance
    stepping = {name: options[name] for name in StepOptions.__annotations__ if name in options}
    model = StepModel.of(system, **stepping)
    parts = [
        *_name_part(instance, system),
        _start_part(instance, system, model),
        *_step_parts(instance, system, model, options),
        *_order_parts(certificate, options),
    ]
    compared = ("the rows", *(part.name for part in parts))
    if difference := _row_difference(instance, system):
        return Comparison(compared, difference, _reading_advice(instance, system, options))
    for part in parts:
        if part.certified != part.wanted:
            return Comparison(compared, _difference(part), _part_advice(part, options))
    return Comparison(compared, None)


def _name_part(instance: Instance, system: System) -> Iterator[Part]:
    """A column that either side knows only by its number, as x1 or x2, is not compared."""
    pairs = enumerate(zip(instance.column_names or (), system.column_names), 1)
    named = [(place, *names) for place, names in pairs if f"x{place}" not in names]
    if named:
        differing = (each for each in named if each[1] != each[2])
        place, certified, wanted = next(differing, named[0])
        yield Part("the naming of the columns", certified, wanted, f" in column {place}")


def _start_part(instance: Instance, system: System, model: StepModel) -> Part:
    certified, wanted = instance.start.entries(), [_fraction(entry) for entry in model.start]
    # One coordinate stands for all: the first that differs, if any does.
    j = next((j for j, (x, y) in enumerate(zip(certified, wanted)) if x != y), 0)
    place = f" for {system.column_names[j]}"
    return Part("the start", certified[j], wanted[j], place, option="start")


def _step_parts(
    instance: Instance, system: System, model: StepModel, options: Mapping[str, Any]
) -> Iterator[Part]:
    if "step" in options or "relaxation" in options:
        yield Part("the kind of step", instance.step, model.kind)
    if "relaxation" in options:
        yield Part("the relaxation", instance.relaxation, _fraction(model.relaxation))
    is_stated = "step_bound" in options or system.origin.states_step_bound or system.step_bound != 1
    if is_stated and model.kind != "projection":
        wanted = _fraction(model.step_bound)
        if instance.step == "projection":
            steps = f"steps up to {exactly(wanted)}"
            yield Part("the step bound", "projections", steps, option="step")
        else:
            yield Part("the step bound", instance.step_bound, wanted, option="step_bound")


def _order_parts(certificate: Certificate, options: Mapping[str, Any]) -> Iterator[Part]:
    instance, claims = certificate
    if "order" in options:
        if options["order"] not in ORDERS:
            choices = ", ".join(ORDERS)
            raise InputError(f"the order must be one of {choices}; not {quoted(options['order'])}")
        yield Part("the order", instance.order, options["order"])
    if "horizon" in options:
        wanted = _number(options["horizon"], "the horizon")
        covered = instance.updates or _updates_covered(claims, wanted)
        yield Part("the number of updates", covered, wanted)
    # In any other order every claim is certain, and so meets any δ.
    if "failure_probability" in options and instance.order == "random":
        wanted = _number(options["failure_probability"], "the failure probability")
        yield Part("the failure probability", instance.failure_probability, wanted)


def _updates_covered(claims: list[Claim], wanted: Fraction) -> Fraction | None:
    """How many of the wanted updates some bound covers, or None if there is no bound."""
    limits = [bound.updates for claim in claims if (bound := claim.enclosure())]
    covered = [wanted if limit is None else min(Fraction(limit), wanted) for limit in limits]
    return max(covered, default=None)


def _number(value: Number, name: str) -> Fraction:
    with at(name):
        return _fraction(rational(value, "decimal"))


def _difference(part: Part) -> str:
    certified, wanted = (_shown(value) for value in (part.certified, part.wanted))
    return f"{part.name} differs: the certificate has {certified}, not {wanted}{part.place}"


def _part_advice(part: Part, options: Mapping[str, Any]) -> str | None:
    if part.option is None or part.option in options:
        return None
    return f"If the certificate's runs are the ones you mean, state them with {flag(part.option)}."


def _shown(value: Fraction | int | str | None) -> str:
    return "none" if value is None else value if isinstance(value, str) else exactly(value)


def _row_difference(instance: Instance, system: System) -> str | None:
    if (len(instance.rows), instance.dimension) != (len(system), system.dimension):
        shape = f"{len(instance.rows)} × {instance.dimension}"
        return f"A is {shape}, not {len(system)} × {system.dimension}"
    for i, row in enumerate(watched(instance.rows, "comparing the rows")):
        right_side = system.relations[i], _fraction(system.b[i])
        if not _has_same_entries(row, system) or (row.relation, row.b) != right_side:
            return f"{system.row_name(i)} differs"
    return None


def _reading_advice(instance: Instance, system: System, options: Mapping[str, Any]) -> str | None:
    """Name the reading options that were left out, and that could cause a difference like this."""
    applicable = system.origin.options
    left_out = [
        flag(name)
        for name in dict.fromkeys(_likely_options(instance, system))
        if name in applicable and name not in options
    ]
    if not left_out:
        return None
    return (
        f"The source was read without {', '.join(left_out)}. "
        "Give the reading options that the certificate was made with."
    )


def _likely_options(instance: Instance, system: System) -> Iterator[str]:
    labelled = system.origin.labelled
    if len(instance.rows) != len(system):
        yield from ("negative", "multiclass") if labelled else ("label",)
        yield from ("header", "drop_incomplete", "sheet", "variable")
    if instance.dimension != system.dimension:
        yield from ("bias", "multiclass") if labelled else ("label",)
        yield from ("columns", "ignore")
    if (len(instance.rows), instance.dimension) != (len(system), system.dimension):
        return
    pairs = list(enumerate(instance.rows))
    if not all(_has_same_entries(row, system) for row in instance.rows):
        yield from ("positive", "bias") if labelled else ("label", "relation")
        yield from ("columns", "decimal", "floats")
    if any(row.b != _fraction(system.b[i]) for i, row in pairs):
        yield "margin" if labelled else "rhs"
    if any(row.relation != system.relations[i] for i, row in pairs):
        yield "ties" if labelled else "relation"


def _has_same_entries(row: Row, system: System) -> bool:
    columns, entries = system.matrix.sparse(row.index)
    return (row.columns, row.values) == (columns, (entries, system.denominators[row.index]))


def _fraction(value: mpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
