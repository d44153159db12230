"""Whether a certificate is about the user's own system and runs: `verify --against`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from gmpy2 import mpq

from exactbound.certificate import given_names
from exactbound.checker.instance import ORDERS, Instance
from exactbound.checker.words import exactly
from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import rational
from exactbound.steps import StepModel, StepOptions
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


def compare(instance: Instance, system: System, options: Mapping[str, Any]) -> Comparison:
    """`options` holds the keywords that the user gave, for reading, steps and order."""
    stepping = {name: options[name] for name in StepOptions.__annotations__ if name in options}
    model = StepModel.of(system, **stepping)
    parts = [*_step_parts(instance, system, model, options), *_order_parts(instance, options)]
    names = given_names(system)
    both_named = names is not None and instance.column_names is not None
    compared = ("the rows", *["the columns' names"] * both_named, "the start")
    compared += tuple(part.name for part in parts)

    if difference := _row_difference(instance, system):
        return Comparison(compared, difference)
    if both_named and names != instance.column_names:
        return Comparison(compared, "the columns' names differ")
    for name, certified, wanted in zip(system.column_names, instance.start.entries(), model.start):
        if certified != _fraction(wanted):
            part = Part("the start", certified, _fraction(wanted))
            return Comparison(compared, f"{_difference(part)}, at {name}")
    for part in parts:
        if part.certified != part.wanted:
            return Comparison(compared, _difference(part))
    return Comparison(compared, None)


def _step_parts(
    instance: Instance, system: System, model: StepModel, options: Mapping[str, Any]
) -> Iterator[Part]:
    if "step" in options or "relaxation" in options:
        yield Part("the kind of step", instance.step, model.kind)
    if "relaxation" in options:
        yield Part("the relaxation", instance.relaxation, _fraction(model.relaxation))
    is_stated = "step_bound" in options or system.step_bound != 1
    if is_stated and model.kind != "projection":
        certified = "projections" if instance.step == "projection" else instance.step_bound
        yield Part("the step bound", certified, _fraction(model.step_bound))


def _order_parts(instance: Instance, options: Mapping[str, Any]) -> Iterator[Part]:
    if "order" in options:
        if options["order"] not in ORDERS:
            choices = ", ".join(ORDERS)
            raise InputError(f"the order must be one of {choices}; not {quoted(options['order'])}")
        yield Part("the order", instance.order, options["order"])
    numbers = {
        "horizon": ("the number of updates", instance.updates),
        "failure_probability": ("the failure probability", instance.failure_probability),
    }
    for option, (name, certified) in numbers.items():
        if option in options:
            with at(name):
                yield Part(name, certified, _fraction(rational(options[option], "decimal")))


def _difference(part: Part) -> str:
    certified, wanted = (_shown(value) for value in (part.certified, part.wanted))
    return f"{part.name} differs: the certificate has {certified}, not {wanted}"


def _shown(value: Fraction | int | str | None) -> str:
    return "none" if value is None else value if isinstance(value, str) else exactly(value)


def _row_difference(instance: Instance, system: System) -> str | None:
    if (len(instance.rows), instance.dimension) != (len(system), system.dimension):
        shape = f"{len(instance.rows)} × {instance.dimension}"
        return f"A is {shape}, not {len(system)} × {system.dimension}"
    for i, row in enumerate(instance.rows):
        columns, entries = system.matrix.sparse(i)
        theirs = columns, (entries, system.denominators[i]), system.relations[i]
        if (row.columns, row.values, row.relation) != theirs or row.b != _fraction(system.b[i]):
            return f"{system.row_name(i)} differs"
    return None


def _fraction(value: mpq) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))
