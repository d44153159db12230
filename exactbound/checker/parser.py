"""Reading a certificate of version 1 or 2. Nothing is checked here but its form."""

import json
from fractions import Fraction
from itertools import compress, pairwise
from pathlib import Path
from typing import NamedTuple

from .arithmetic import Integers, Vector
from .claim import Claim
from .errors import Malformed
from .fields import Fields, Value
from .instance import ORDERS, RELATIONS, STEPS, Instance, Row
from .progress import Report, silent
from .rules import RULES

FORMAT = "exactbound certificate"
VERSIONS = (1, 2)
MOST_BYTES = 2**30


class Certificate(NamedTuple):
    instance: Instance
    claims: list[Claim]


def read(path: Path, report: Report = silent) -> Certificate:
    return parse(load(path), report)


def load(path: Path) -> object:
    """The JSON data in a file."""
    try:
        if path.stat().st_size > MOST_BYTES or not path.is_file():
            raise Malformed("it must be a file of up to 1 GiB")
        return json.loads(path.read_bytes(), object_pairs_hook=_object)
    except (OSError, ValueError, RecursionError) as error:
        raise Malformed(f"it cannot be read: {error}") from None


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    unique = dict(pairs)
    if len(unique) != len(pairs):
        raise Malformed("an object repeats a key")
    return unique


def parse(data: object, report: Report = silent) -> Certificate:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Malformed("it is not an exactbound certificate")
    with Value(data, "certificate").fields() as fields:
        fields["format"].text()
        version = fields["version"].integer()
        if version not in VERSIONS:
            raise Malformed("this checker knows only versions 1 and 2")
        with fields["instance"].fields() as system, fields["model"].fields() as model:
            instance = _instance(system, model, version, report)
        claims: list[Claim] = []
        for claim in fields["claims"].items():
            claims.append(_claim(claim, instance, claims))
    if not claims:
        raise Malformed("it makes no claim")
    return Certificate(instance, claims)


def _claim(value: Value, instance: Instance, earlier: list[Claim]) -> Claim:
    with value.fields() as fields:
        method = fields["method"].one_of(list(RULES))
        return RULES[method](fields, instance, earlier)


def _instance(system: Fields, model: Fields, version: int, report: Report) -> Instance:
    start = system["x0"].vector()
    dimension = len(start.numerators)
    rows = _rows(system, dimension, version, report)
    if not rows or dimension == 0:
        raise Malformed("A must have at least one row and one column")

    step_bound = system["U"].rational()
    if step_bound < 0:
        raise Malformed("U must be at least 0")
    relaxation = model["relaxation"].rational()
    if not 0 < relaxation <= 2:
        raise Malformed("the relaxation must be above 0 and at most 2")

    names = None if version == 1 else _names(system["column_names"], dimension)
    order, updates, failure_probability = ("any", None, None) if version == 1 else _order(model)
    return Instance(
        rows=rows,
        column_names=names,
        start=start,
        step=model["step"].one_of(STEPS),
        step_bound=step_bound,
        relaxation=relaxation,
        order=order,
        updates=updates,
        failure_probability=failure_probability,
    )


def _names(names: Value, dimension: int) -> list[str] | None:
    return None if names.is_null() else [name.text() for name in names.items(dimension)]


def _order(model: Fields) -> tuple[str, int | None, Fraction | None]:
    order = model["order"].one_of(ORDERS)
    updates = model["updates"]
    probability = model["failure_probability"]
    if order != "random":
        for value in (updates, probability):
            if not value.is_null():
                raise value.malformed("null, unless the order is random")
        return order, None, None
    if updates.whole() < 1:
        raise updates.malformed("at least 1")
    if not 0 < probability.rational() < 1:
        raise probability.malformed("above 0 and below 1")
    return order, updates.whole(), probability.rational()


def _rows(system: Fields, dimension: int, version: int, report: Report) -> list[Row]:
    left_sides = system["A"].items()
    relations = system["relations"].items(len(left_sides))
    right_sides = system["b"].items(len(left_sides))
    rows = []
    for index, (a, relation, b) in enumerate(zip(left_sides, relations, right_sides)):
        report("rows", index, len(left_sides))
        if version > 1 and isinstance(a.data, dict):
            columns, values = _sparse(a, dimension)
        else:
            columns, values = _dense(a, dimension)
        rows.append(
            Row(index, dimension, columns, values, relation.one_of(RELATIONS), b.rational())
        )
    return rows


def _dense(row: Value, dimension: int) -> tuple[Integers, Vector]:
    numerators, denominator = row.vector(dimension)
    columns = tuple(compress(range(dimension), numerators))
    nonzero = tuple(filter(None, numerators))
    return columns, Vector(nonzero, denominator)


def _sparse(row: Value, dimension: int) -> tuple[Integers, Vector]:
    with row.fields() as fields:
        columns = fields["columns"].counts()
        values = fields["values"].vector(len(columns))
    if any(left >= right for left, right in pairwise([*columns, dimension])):
        raise row.malformed(f"listed by rising columns, each below {dimension}")
    if 0 in values.numerators:
        raise row.malformed("listed without its zeros")
    return tuple(columns), values
