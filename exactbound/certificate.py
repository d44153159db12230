"""Writing certificates, in the format of docs/certificates.md, and reading one back."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple, cast

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.checker import parser
from exactbound.checker.errors import Malformed
from exactbound.errors import InputError
from exactbound.exact.numbers import Vector, rational
from exactbound.steps import OrderName, StepKind, StepModel
from exactbound.support.budget import progress
from exactbound.support.files import FilePath, replacing
from exactbound.system import System

VERSION = 2
# A row of at least this length is written by its nonzero entries, if they are one in 4 or fewer.
SHORTEST_SPARSE_ROW = 32
SPARSITY = 4

# A "method" and that method's fields. An mpq or mpz is written as text, and an int, which is
# for counts and indices alone, as a JSON integer.
Claim = Mapping[str, object]


class Certificate(NamedTuple):
    system: System
    model: StepModel
    claims: list[Claim]


def bound_claim(bound: Bound) -> Claim:
    further = {"log2_norm": bound.log2_norm, "ranges": bound.ranges}
    given = {name: value for name, value in further.items() if value is not None}
    return {"method": bound.method, "norm_squared": bound.norm_squared, **given, **bound.evidence}


def kappa_claim(squared: mpq, rows: Iterable[int], *, normalised: bool) -> Claim:
    """κ² of the rows as given, or scaled to length 1, is `squared`, and `rows` attain it."""
    return {
        "method": "kappa",
        "normalised": normalised,
        "squared": squared,
        "rows": sorted(map(int, rows)),
    }


def feasible_claim(point: Vector) -> Claim:
    return {"method": "feasible", "point": point}


def infeasible_claim(multipliers: Vector) -> Claim:
    return {"method": "infeasible", "multipliers": multipliers}


def write_certificate(
    path: FilePath,
    system: System,
    model: StepModel,
    claims: Sequence[Claim],
    *,
    order: OrderName = "any",
    updates: int | None = None,
    failure_probability: mpq | None = None,
) -> None:
    """Write the file whole or not at all. The same arguments give the same bytes.

    `updates` and `failure_probability` are T and δ, and belong to the random order alone.
    """
    if [updates is not None, failure_probability is not None] != [order == "random"] * 2:
        raise ValueError("T and δ are given exactly when the order is random")
    runs = {
        "step": model.kind,
        "relaxation": model.relaxation,
        "order": order,
        "updates": None if updates is None else mpq(updates),
        "failure_probability": failure_probability,
    }
    with replacing(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:
        # One claim or row a line, so that files can be read and compared by eye.
        file.write(f'{{"format":"{parser.FORMAT}","version":{VERSION},\n"claims":[\n')
        file.write(",\n".join(map(_compact, claims)))
        file.write(f'\n],\n"model":{_compact(runs)},\n"instance":')
        file.writelines(_instance(system, model))
        file.write("}\n")


def _instance(system: System, model: StepModel) -> Iterator[str]:
    yield '{"A":['
    with progress("writing the certificate", len(system)) as advance:
        for place in range(len(system)):
            yield ",\n" if place else "\n"
            yield _row(system, place)
            advance(1)
    yield "\n]"
    rest = {
        "b": system.b,
        "relations": system.relations,
        "x0": model.start,
        "U": model.step_bound,
        "column_names": _given_names(system),
    }
    for name, value in rest.items():
        yield f',\n"{name}":{_compact(value)}'
    yield "}"


def _row(system: System, place: int) -> str:
    columns, entries = system.matrix.sparse(place)
    denominator = system.denominators[place]
    if system.dimension >= max(SHORTEST_SPARSE_ROW, SPARSITY * len(columns)):
        return f'{{"columns":{_compact(columns)},"values":{_rationals(entries, denominator)}}}'
    return _rationals(system.matrix[place], denominator)


def _rationals(numerators: Iterable[int], denominator: int) -> str:
    return f"[{','.join(map(_quoted, numerators, repeat(denominator)))}]"


@lru_cache(2**16)
def _quoted(numerator: int, denominator: int) -> str:
    return f'"{mpq(numerator, denominator)!s}"'


def _given_names(system: System) -> list[str] | None:
    """The columns' names, or None if they are just x1, x2 and so on."""
    names = list(system.column_names)
    return None if names == [f"x{place}" for place in range(1, len(names) + 1)] else names


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=lambda number: str(mpq(number)))


def read_certificate(path: FilePath) -> Certificate:
    """What a certificate says, with its claims as JSON data. Only its form is checked."""
    try:
        data = parser.load(Path(path))
        instance, _ = parser.parse(data)
    except Malformed as error:
        raise InputError(str(error)) from None
    system = System.from_sparse(
        [dict(zip(row.columns, row.values.numerators)) for row in instance.rows],
        instance.dimension,
        [row.values.denominator for row in instance.rows],
        [row.b for row in instance.rows],
        relations=[row.relation for row in instance.rows],
        column_names=instance.column_names,
        start=instance.start.entries(),
        step_bound=instance.step_bound,
    )
    step = cast(StepKind, instance.step)
    model = StepModel(step, system.step_bound, rational(instance.relaxation), system.start)
    return Certificate(system, model, cast(dict[str, list[Claim]], data)["claims"])
