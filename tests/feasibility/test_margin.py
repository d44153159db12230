from random import Random

import pytest
from gmpy2 import mpq

from exactbound import StepModel, System
from exactbound.exact.linear import norm_squared
from exactbound.feasibility import decide, nearest
from exactbound.feasibility.margin import margin
from exactbound.feasibility.polyhedron import Polyhedron
from exactbound.matrix import integer_matrix, sparse_matrix
from exactbound.support.budget import Budget, Work
from tests.feasibility.reference import fraction, inner, least_norm_squared, separable_rows


def margin_of(system, seconds=60, **options):
    model = StepModel.of(system, step="constant", **options)
    return margin(system, model, decide(system).point, Budget(seconds)), model


def test_the_nearest_point_is_found_from_any_start():
    random = Random(1)
    for _ in range(40):
        rows = [[random.randint(-2, 2) for _ in range(3)] for _ in range(5)]
        b = [random.randint(-2, 3) for _ in rows]
        expected = least_norm_squared(rows, b)
        polyhedron = Polyhedron(integer_matrix(rows), list(map(mpq, b)))
        for support in ([], random.sample(range(5), random.randint(1, 5))):
            x = nearest.exactly_nearest(polyhedron, support, Work(Budget()))
            assert (x and fraction(norm_squared(x))) == expected, (rows, b)


@pytest.mark.parametrize("sparse", [False, True])
def test_floats_enclose_the_distance_with_no_exact_search(monkeypatch, sparse):
    monkeypatch.setattr("exactbound.feasibility.polyhedron.DENSE_WORK", 0 if sparse else 10**9)
    random, exactly_nearest = Random(5), nearest.exactly_nearest
    monkeypatch.setattr(nearest, "exactly_nearest", None)
    for _ in range(5):
        rows = [{j: random.randint(-9, 9) for j in random.sample(range(50), 3)} for _ in range(20)]
        matrix = sparse_matrix([row | {50 + i % 10: 1 + i} for i, row in enumerate(rows)], 60)
        polyhedron = Polyhedron(matrix, [mpq(random.randint(1, 9), 7) for _ in rows])
        found = nearest.nearest(polyhedron, Work(Budget()))
        least = norm_squared(exactly_nearest(polyhedron, [], Work(Budget())))
        assert min(polyhedron.slacks(found.point)) >= 0
        assert found.least_squared <= least <= norm_squared(found.point) <= least * nearest.CLOSE


def test_the_margin_holds_and_is_near_the_best():
    random = Random(2)
    for _ in range(15):
        rows = separable_rows(random, 5, 3, random.choice([3, 10**6]))
        found, _ = margin_of(System([[mpq(entry, 10) for entry in row] for row in rows]))
        best, w = 1 / least_norm_squared(rows, [10] * 5), found.direction
        assert min(inner(row, w) / 10 for row in rows) ** 2 == fraction(found.squared) * inner(w, w)
        assert min(inner(row, w) for row in rows) > 0
        assert best * 0.9999 < fraction(found.squared) <= best <= fraction(found.best_squared)
        assert found.updates == max(inner(a, a) for a in rows) / 100 // fraction(found.squared)


def test_the_proposed_support_leaves_little_exact_work():
    found, _ = margin_of(System(separable_rows(Random(3), 400, 40)), seconds=0.2)
    assert found.squared > found.best_squared * mpq(9999, 10000)


def test_no_run_makes_more_updates():
    random = Random(4)
    for _ in range(60):
        system = System(separable_rows(random, 4, 2, 4), [random.choice([0, 0, 3])] * 4)
        start = random.choice([None, [random.randint(-9, 9), random.randint(-9, 9)]])
        found, model = margin_of(system, start=start, step_bound=random.choice([1, 3, "1/4"]))
        x, updates = model.start, 0
        while violated := [side for side in system.sides if side.violated(x)]:
            x, updates = model.step(random.choice(violated), x), updates + 1
        assert updates <= found.updates


def test_the_bound_on_updates_is_attained_on_the_axes():
    found, _ = margin_of(System([[1, 0, 0], [0, 1, 0], [0, 0, 1]]))
    assert (found.squared, found.updates) == (mpq(1, 3), 3)


def test_special_starts_and_steps():
    assert margin_of(System([[1]]), start=["1/2"])[0].updates == 0
    assert margin_of(System([[1]]), step_bound=0)[0].updates is None


def test_a_spent_budget_still_proves_some_margin():
    found, _ = margin_of(System([[1, 0], [-5, 1]]), seconds=0)
    assert found.best_squared is None
    assert 0 < found.squared <= mpq(1, 37)


@pytest.mark.parametrize(("b", "relation"), [(-1, ">"), (0, ">="), (1, "=")])
def test_other_systems_have_no_margin(b, relation):
    assert margin_of(System([[1]], [b], relations=relation))[0] is None
