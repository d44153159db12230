import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import islice
from random import Random

import pytest

from exactbound import StepModel, System
from exactbound.runs import compiled, stepper, tracking
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.orders import ORDERS, SEEDED, draw
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import Cycle, follow
from exactbound.runs.walker import iterates
from tests.runs.reference import dot, literal_run, random_system


@pytest.fixture(params=["interpreting", "compiling"])
def either_path(request, monkeypatch):
    monkeypatch.setattr(stepper, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(stepper, "is_long", lambda *_: request.param == "compiling")
    monkeypatch.setattr(tracking, "KEPT_STATES", 4)


@pytest.fixture
def compiling(monkeypatch):
    monkeypatch.setattr(stepper, "TRIAL_SECONDS", 0)
    monkeypatch.setattr(stepper, "is_long", lambda *_: True)


def rule_of(system, order="cyclic", relaxation=None, **options):
    model = StepModel.of(system, relaxation=relaxation)
    return Rule.of(system, model, order=order, seed=7 if order in SEEDED else None, **options)


def check(system, steps, order, counting=True, relaxation=None, batch=1, sizes=None):
    expected = literal_run(system, steps, order, 7, relaxation, batch, sizes)
    rule = rule_of(system, order, relaxation, batch=batch, schedule=sizes)
    seen, case = [], (system.A, system.b, system.relations, system.start, steps)
    for visit in (None, seen.append):
        found = follow(rule, steps, counting=counting, visit=visit)
        norms = [dot(x, x) for x in expected.iterates]
        assert (found.last.time, found.last.x) == (len(norms) - 1, expected.iterates[-1]), case
        assert found.cycle == (expected.cycle and Cycle(*expected.cycle)), case
        assert found.records.norm_squared == max(norms), case
        assert found.records.peak.time == norms.index(max(norms)), case
        if counting:
            most = max(expected.satisfied)
            assert found.records.best.time == expected.satisfied.index(most), case
            assert found.violated - found.records.fewest == most - expected.satisfied[-1], case
    assert seen == expected.iterates, case
    return expected


@pytest.mark.parametrize("order", ORDERS)
def test_constant_steps_match_the_literal_loop(either_path, order):
    source = Random(order)
    for _ in range(50):
        check(random_system(source), source.randint(0, 60), order)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("bits", [25, 27, 31, 54, 63, 200, 430, 1100])
def test_long_integers_match_the_literal_loop(compiling, order, bits):
    source = Random(bits)
    for _ in range(6):
        check(random_system(source, 2**bits - 1), 40, order)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("counting", [True, False])
def test_a_system_too_large_for_its_gram_matrix(compiling, monkeypatch, order, counting):
    monkeypatch.setattr(compiled, "FEW_SIDES", 0)
    monkeypatch.setattr(compiled, "GRAM_BYTES", 100)
    source = Random(3)
    for _ in range(10):
        check(random_system(source, source.choice([1, 10**20])), 40, order, counting)


@pytest.mark.parametrize("size", [2**26, 2**54, 2**416])
def test_an_iterate_that_outgrows_its_digits_carries_on(compiling, size):
    system = System([[size - 1, 1], [-1, 1 - size]], [150 * size**2 // 100, 0], step_bound="1/3")
    check(system, 50, "cyclic")
    check(System([[size // 64]], [size**2 // 16]), 300, "first")


def test_a_long_run_uses_the_compiled_loop(compiling, monkeypatch):
    walked, move = [], Interpreter.move
    monkeypatch.setattr(
        Interpreter, "move", lambda self, at: walked.append(at.time) or move(self, at)
    )
    assert follow(rule_of(System([[1]], [10**7])), 10**5).last.x == (10**5,)
    assert walked == [0]


@pytest.mark.parametrize("order", ORDERS)
def test_projections_batches_and_schedules_match_the_literal_loop(order):
    source = Random(order)
    for _ in range(25):
        system, batch = random_system(source), source.choice([1, 1, 2, 3, 7])
        check(system, 15, order, relaxation=Fraction(source.randint(1, 4), 2), batch=batch)
        check(system, 15, order, batch=batch)
        if system.step_bound:
            check(system, 30, order, sizes=[Fraction(1, 2), Fraction(0), Fraction(1, 4)])


def test_a_cycle_is_reported_exactly_when_it_closes(either_path):
    source, tried = Random(5), 0
    while tried < 25:
        system = random_system(source)
        if cycle := literal_run(system, 80).cycle:
            tried += 1
            assert follow(rule_of(system), sum(cycle) - 1).cycle is None
            assert follow(rule_of(system), sum(cycle)).cycle == Cycle(*cycle)


def test_a_huge_number_of_steps_is_answered_from_the_cycle():
    system = System([[18, 1], [-18, 0], [0, -1]])
    expected = literal_run(system, 800, "first")
    start, period = expected.cycle
    found = follow(rule_of(system, "first"), 10**40)
    assert found.cycle == Cycle(start, period)
    assert found.last.x == expected.iterates[start + (10**40 - start) % period]


def test_memory_does_not_grow_with_the_steps():
    def peak(steps):
        tracemalloc.start()
        follow(rule_of(System([[1], [-1]], [10**9, -(10**10)])), steps)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    peak(10**6)
    assert peak(12 * 10**6) < 1.5 * peak(4 * 10**6)


def test_iterates_are_legal_full_steps():
    source = Random(8)
    for _ in range(30):
        system = random_system(source)
        model = StepModel.of(system, step=source.choice(["constant", "projection"]))
        x = model.start
        for step in islice(iterates(system, model, source.choice(ORDERS)), 10):
            x = model.step(system.sides[step.side], x, step.eta)
            assert x == step.x


def test_draws_are_even_and_depend_on_the_seed():
    pairs = Counter((draw(1, t, 3), draw(1, t + 1, 3), draw(2, t, 3)) for t in range(13_500))
    assert len(pairs) == 27
    assert all(400 < count < 600 for count in pairs.values())
