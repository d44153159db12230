"""Stored certificates of every version always verify, and no false variant of them does."""

import json
from fractions import Fraction
from math import ceil
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import exactbound
from exactbound.certificate import read_certificate
from exactbound.checker.errors import Malformed
from exactbound.checker.parser import parse
from exactbound.checker.progress import silent
from exactbound.checker.rules import RULES
from tests.checker.building import FIXTURES
from tests.checker.reference import Instance, dot, fraction, kappa, moved, violated

TINY = Fraction(1, 10**30)
SCHEMA = Path(__file__).parents[2] / "docs" / "certificate.schema.json"
WHOLE = {path.stem: json.loads(path.read_text()) for path in FIXTURES}
FIRST_METHODS = {
    claim["method"] for data in WHOLE.values() if data["version"] == 1 for claim in data["claims"]
}
SINGLE = {
    f"{name}-{place}-{claim['method']}": {**data, "claims": [claim]}
    for name, data in WHOLE.items()
    if data["version"] == 1
    for place, claim in enumerate(data["claims"])
}


def mutants(data):
    """Every copy of JSON data with one thing changed, dropped, doubled or of another type."""
    yield from (None, True, 1.0, [], {})
    if isinstance(data, dict):
        yield {**data, "extra": "1"}
        for key, value in data.items():
            yield {other: data[other] for other in data if other != key}
            yield from ({**data, key: mutant} for mutant in mutants(value))
    elif isinstance(data, list):
        yield from (data[::-1], data + data[-1:])
        for i, value in list(enumerate(data))[:4]:
            yield data[:i] + data[i + 1 :]
            yield from ([*data[:i], mutant, *data[i + 1 :]] for mutant in mutants(value))
    elif isinstance(data, bool):
        yield from (not data, int(data))
    elif isinstance(data, int):
        yield from (data - 1, data + 1, 0, -data, float(data), str(data))
    elif data is None:
        yield from (0, 2, "1")
    elif data[-1].isdigit():
        x = Fraction(data)
        yield from map(str, (x - TINY, x + TINY, x - 1, x + 1, x * 3, x * 99 / 100, -x, 0))
    else:
        yield from (">", ">=", "=", "bounded", "constant", "projection", *sorted(FIRST_METHODS))


def with_a_row_changed(data):
    rows = {key: data["instance"][key] for key in ("A", "b", "relations")}
    for i in range(len(rows["A"])):
        dropped = {key: values[:i] + values[i + 1 :] for key, values in rows.items()}
        yield {**data, "instance": data["instance"] | dropped}
        opposite = [str(-9 * Fraction(x)) for x in rows["A"][i]]
        added = {key: [*rows[key], new] for key, new in zip(rows, (opposite, "5", ">"))}
        yield {**data, "instance": data["instance"] | added}


def replayed(literal, run):
    """The end of a run and its length, one step at a time; None if a step is illegal."""
    x, count = literal.x0, 0
    for index, t in (move for b in run for _ in range(int(b["repeat"])) for move in b["moves"]):
        side, steps = literal.sides[index], ceil(Fraction(t) / literal.U)
        for size in [Fraction(t) - (steps - 1) * literal.U] + [literal.U] * (steps - 1):
            fits = size == literal.U or (literal.step == "bounded" and 0 < size < literal.U)
            if literal.step == "projection" or not (fits and violated(side, x)):
                return None
            x, count = moved(x, size, side[0]), count + 1
    return x, count


def is_true(data):
    """For a formula, that the claim is no less than it; otherwise that nothing refutes it."""
    literal, (claim, *_) = Instance(data), data["claims"]
    method, value = claim["method"], Fraction(claim.get("norm_squared") or claim.get("squared", 0))
    if method in ("feasible", "infeasible"):
        system = exactbound.System(literal.A, literal.b, relations=literal.relations)
        return exactbound.feasible(system).feasible == (method == "feasible")
    if method == "margin":
        w, updates = list(map(Fraction, claim["direction"])), claim["updates"]
        wide = all(dot(a, w) > 0 and dot(a, w) ** 2 >= value * dot(w, w) for a in literal.A)
        return wide and (updates is None or literal.reached(int(updates)) == literal.reached())
    if method == "kappa":
        return kappa(literal.A, claim["normalised"])[0] == value
    if method == "witness":
        x, count = replayed(literal, claim["run"]) or (None, None)
        return count == int(claim["steps"]) and dot(x, x) >= value
    if method == "bitlength" and claim["log2_norm"] < literal.bitlength():
        return False
    formula = getattr(literal, method) if method in ("paper", "lattice", "ladder") else lambda: 0
    points = literal.reached(claim.get("steps", claim.get("horizon")), most=60)
    ranges = [list(map(Fraction, pair)) for pair in claim.get("ranges", ())]
    return claim["norm_squared"] is None or (
        value >= max(fraction(formula()) * (1 - TINY**2), *(dot(x, x) for x in points))
        and all(low <= entry <= high for x in points for entry, (low, high) in zip(x, ranges))
    )


def passes(data):
    try:
        return all(claim.fault(silent) is None for claim in parse(data).claims)
    except Malformed:
        return False


@pytest.mark.parametrize("path", FIXTURES, ids=WHOLE)
def test_a_stored_certificate_verifies(cli, path):
    assert cli("verify", path).status == 0
    Draft202012Validator(json.loads(SCHEMA.read_text())).validate(WHOLE[path.stem])


def test_the_fixtures_cover_every_method():
    assert {claim["method"] for data in WHOLE.values() for claim in data["claims"]} == set(RULES)


@pytest.mark.parametrize("name", ["v1-orbit", "v1-polytope", "v2-witness"])
def test_a_stored_witness_replays(name):
    (path,) = (path for path in FIXTURES if path.stem == name)
    (claim,) = (claim for claim in WHOLE[name]["claims"] if claim["method"] == "witness")
    replayed = exactbound.run(read_certificate(path).system, witness=path).to_json()
    assert replayed["x"] == claim["x"]


@pytest.mark.parametrize("name", SINGLE)
def test_no_false_mutant_passes(name):
    data = SINGLE[name]
    assert passes(data)
    assert is_true(data)
    for mutant in (*mutants(data), *with_a_row_changed(data)):
        assert not passes(mutant) or is_true(mutant), mutant


@pytest.mark.parametrize("name", [n for n in SINGLE if "norm_squared" in SINGLE[n]["claims"][0]])
def test_a_claim_just_past_the_truth_is_rejected(name):
    data, (claim,) = SINGLE[name], SINGLE[name]["claims"]
    points = Instance(data).reached(claim.get("steps") if claim["method"] == "horizon" else None)
    value = max(dot(x, x) for x in points) - TINY
    if claim["method"] == "witness":
        value = Fraction(claim["norm_squared"]) + TINY
    mutant = {**data, "claims": [claim | {"norm_squared": str(value)}]}
    assert not passes(mutant)


@pytest.mark.parametrize("name", ["v1-margin", "v2-sweeps"])
def test_the_schema_refuses_only_what_the_checker_refuses(name):
    schema, refused = Draft202012Validator(json.loads(SCHEMA.read_text())), 0
    for mutant in mutants(WHOLE[name]):
        if not schema.is_valid(mutant):
            refused += 1
            assert not passes(mutant)
    assert refused > 100
