from fractions import Fraction
from itertools import count, islice
from random import Random

import pytest

from exactbound import InputError, NotDecided, System, run
from exactbound.runs import enclosure
from exactbound.runs.orders import SEEDED, draw, shuffled
from tests.runs.reference import dot, fraction, random_system

EQUATIONS = {"A": [[1, 2], [4, 1], [1, -1]], "b": [1, 1, 1], "relations": ["="] * 3}


def literal_visits(system, order, batch, listed):
    """Batches of pairs: a row, and the signs that a step on it may have."""
    rows = [(i, (1, -1) if each == "=" else (1,)) for i, each in enumerate(system.relations)]
    if order == "random":
        sides = [(side.row, (side.sign,)) for side in system.sides]
        return ([sides[draw(0, t, len(sides))]] for t in (count() if sides else ()))
    passes = (
        shuffled(0, t, len(rows)) if order == "shuffled" else range(len(rows)) for t in count()
    )
    passes = [[number - 1 for number in listed]] if listed else passes
    return (
        [rows[i] for i in each[j : j + batch]]
        for each in passes
        for j in range(0, len(each), batch)
    )


def literal_iterates(system, relaxation, batches):
    A = [list(map(fraction, row)) for row in system.A]
    iterates = [list(map(fraction, system.start))]
    for batch in batches:
        x = moved = iterates[-1]
        for i, signs in batch:
            gap = fraction(system.b[i]) - dot(A[i], x)
            if any(A[i]) and any(gap * sign > 0 for sign in signs):
                eta = relaxation * gap / dot(A[i], A[i]) / len(batch)
                moved = [entry + eta * slope for entry, slope in zip(moved, A[i])]
        iterates.append(moved)
    return iterates


@pytest.mark.parametrize("order", ["cyclic", "shuffled", "random", None])
def test_the_exact_run_lies_in_the_enclosure(order, monkeypatch):
    monkeypatch.setattr("exactbound.commands.run.bound_for", lambda *_, patient: None)
    source, rounded = Random(str(order)), 0
    for _ in range(40):
        monkeypatch.setattr(enclosure, "BLOCK_VISITS", source.choice([3, 8, 100]))
        system = random_system(source, source.choice([1, 1, 10**30, Fraction(1, 10**200)]))
        batch = min(1 if order == "random" else source.choice([1, 1, 2, 7]), len(system))
        listed = None if order else source.choices(range(1, len(system) + 1), k=50)
        relaxation = Fraction(source.randint(1, 6), 3)
        options = {"order": order, "visits": listed, "batch": batch, "relaxation": relaxation}
        result = run(system, steps=30, enclose=True, **options)
        batches = islice(literal_visits(system, order, batch, listed), 30)
        iterates = literal_iterates(system, relaxation, batches)
        error = [fraction(near) - entry for near, entry in zip(result.x, iterates[-1])]
        peak = max(dot(x, x) for x in iterates)
        assert result.steps == len(iterates) - 1
        assert dot(error, error) <= result.enclosure.radius**2
        assert result.enclosure.max_norm_squared_lower <= peak <= result.max_norm_squared
        rounded += any(error)
    assert rounded > 10


@pytest.mark.parametrize("order", ["cyclic", *SEEDED])
def test_the_enclosed_run_is_the_exact_run_in_that_order(order):
    system, options = System(**EQUATIONS), {"step": "projection", "order": order}
    near = run(system, steps=12, enclose=True, **options)
    exact = (run(system, steps=steps, **options).x for steps in range(1, 13))
    assert any(abs(x[0] - near.x[0]) + abs(x[1] - near.x[1]) < 1e-12 for x in exact)


def test_a_million_visits_are_labelled_as_enclosed(cli, instance_file):
    arguments = "run", instance_file(**EQUATIONS), "--step", "projection", "--steps", "1e6"
    assert "--enclose goes on" in cli(*arguments, "--max-digits", 20).out
    assert "Enclosed 1,000,000 visits: x is rounded" in cli(*arguments, "--enclose").out
    assert 0 < Fraction(cli(*arguments, "--enclose", "--json").json["enclosure"]["radius"]) < 1e-6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"step": "constant"}, "only projections"),
        ({"order": "most-violated"}, "do not depend on x"),
        ({"order": "random", "batch": 2}, "do not depend on x"),
        ({"trace": "trace.csv"}, "takes no trace"),
    ],
)
def test_what_cannot_be_enclosed_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        run(System(**EQUATIONS), steps=5, enclose=True, **{"step": "projection", **options})


@pytest.mark.parametrize("b", ["1e200", "1e400"])
def test_a_run_past_the_range_of_doubles_is_not_decided(b):
    with pytest.raises(NotDecided, match="double precision"):
        run(System([[1]], [b]), steps=5, step="projection", enclose=True)
