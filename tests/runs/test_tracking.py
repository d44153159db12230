import tracemalloc
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise
from operator import sub
from random import Random

import numpy as np
import pytest
from scipy.sparse import random_array

from exactbound import StepModel, System, labelled
from exactbound.runs import compiled, stepper, tracking
from exactbound.runs.interpreter import Interpreter
from exactbound.runs.orders import ORDERS, SEEDED, draw, shuffled
from exactbound.runs.rule import Rule
from exactbound.runs.tracking import Cycle, follow
from exactbound.runs.walker import iterates
from tests.runs.reference import dot, literal_argmax_run, literal_run, random_system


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


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("form", ["bytes", "doubles", "tenths", "sparse"])
def test_each_form_of_matrix_is_compiled_to_the_same_run(monkeypatch, order, form):
    generator = np.random.default_rng(0)
    A = {
        "bytes": generator.integers(-3, 4, (260, 8), np.int8),
        "doubles": generator.normal(size=(260, 8)),
        "tenths": generator.integers(-3, 4, (260, 8)) / 10,
        "sparse": random_array((60, 300), density=0.01, random_state=generator),
    }[form]
    rule = rule_of(System(A, relations=["=", *[">"] * (A.shape[0] - 1)]), order)
    monkeypatch.setattr(stepper, "TRIAL_SECONDS", 0)
    outcomes = []
    for compiles in (False, True):
        monkeypatch.setattr(stepper, "is_long", lambda *_, compiles=compiles: compiles)
        outcome = follow(rule, 150)
        records = outcome.records
        outcomes.append((outcome.last, records.peak[:2], records.best[:2], records.fewest))
    assert outcomes[0] == outcomes[1]


def test_without_its_error_bound_the_filter_goes_wrong(compiling, monkeypatch):
    rule = rule_of(System(np.random.default_rng(0).integers(-3, 4, (30, 3)) / 10))
    right = follow(rule, 300).last
    monkeypatch.setattr(compiled, "ROUNDING", 0.0)
    assert follow(rule, 300).last != right


@pytest.mark.parametrize("order", ["cyclic", "shuffled", None])
@pytest.mark.parametrize("ties", ["update", "negative"])
@pytest.mark.parametrize("few_sides", [0, 99])
def test_keslers_system_runs_as_the_argmax_perceptron(
    either_path, monkeypatch, order, ties, few_sides
):
    monkeypatch.setattr(compiled, "FEW_SIDES", few_sides)
    source = Random(1)
    for classes in (2, 3, 4, 4):
        points = [[source.randint(-2, 2), source.randint(-2, 2), 1] for _ in range(8)]
        labels = [i % classes for i in range(8)]
        system = labelled(points, labels, bias=0, multiclass="argmax", ties=ties)
        passes = (shuffled(7, t, 8) if order == "shuffled" else range(8) for t in range(6))
        visits = [i for each in passes for i in each] if order else source.choices(range(8), k=48)
        expected = literal_argmax_run(points, labels, classes, visits, ties == "negative")
        rule = rule_of(system, order, visits=None if order else [i + 1 for i in visits])
        seen = []
        follow(rule, len(expected), counting=False, visit=seen.append)
        assert seen[1:] == expected


@pytest.mark.parametrize("order", ["first", "most-violated", "random"])
def test_every_order_steps_on_a_top_scoring_rival(either_path, order):
    points = np.random.default_rng(0).integers(-2, 3, (9, 2))
    system, seen = labelled(points, np.arange(9) % 3, multiclass="argmax"), []
    follow(rule_of(system, order), 40, visit=seen.append)
    for x, following in pairwise(seen):
        slacks = [dot(row, x) for row in system.A]
        rivals = [min(i, i + 1, key=slacks.__getitem__) for i in range(0, 18, 2)]
        moves = [system.A[i] for i in rivals if slacks[i] <= 0]
        assert tuple(map(sub, following, x)) in moves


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
