"""Writing certificates, in the format of docs/certificates.md, and reading one back."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.bounds.base import Bound
from exactbound.exact.numbers import Vector
from exactbound.steps import StepModel
from exactbound.support.files import FilePath, replacing
from exactbound.system import System

FORMAT, VERSION = "exactbound certificate", 1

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
    path: FilePath, system: System, model: StepModel, claims: Sequence[Claim]
) -> None:
    """Write the file whole or not at all. The same arguments give the same bytes."""
    with replacing(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:
        file.writelines(_pieces(system, model, claims))


def _pieces(system: System, model: StepModel, claims: Sequence[Claim]) -> Iterator[str]:
    """JSON with one claim or row a line, so that it can be read and compared by eye."""
    steps = {"step": model.kind, "relaxation": model.relaxation}
    rest = {"b": system.b, "relations": system.relations, "x0": model.start, "U": model.step_bound}
    yield f'{{"format":"{FORMAT}","version":{VERSION},\n"claims":[\n'
    yield ",\n".join(map(_compact, claims))
    yield f'\n],\n"model":{_compact(steps)},\n"instance":{{"A":['
    for place, (row, denominator) in enumerate(zip(system.numerators, system.denominators)):
        entries = '","'.join([str(mpq(entry, denominator)) if entry else "0" for entry in row])
        yield f'{"," if place else ""}\n["{entries}"]'
    yield "\n]"
    for name, value in rest.items():
        yield f',\n"{name}":{_compact(value)}'
    yield "}}\n"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), default=lambda number: str(mpq(number)))


def read_certificate(path: FilePath) -> Certificate:
    """What a well-formed certificate says, with its claims as JSON data. Nothing is checked."""
    data = json.loads(Path(path).read_bytes())
    instance, steps = data["instance"], data["model"]
    system = System(
        instance["A"],
        instance["b"],
        relations=instance["relations"],
        start=instance["x0"],
        step_bound=instance["U"],
    )
    model = StepModel(steps["step"], system.step_bound, mpq(steps["relaxation"]), system.start)
    return Certificate(system, model, data["claims"])
