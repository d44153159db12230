import random

import pytest
from gmpy2 import mpq

from exactbound.bounds import ladder, orbit, polytope
from exactbound.bounds.base import Inapplicable
from exactbound.certificate import bound_claim, write_certificate
from exactbound.commands.verify import verify
from exactbound.errors import NotDecided
from exactbound.polytope import pieces
from exactbound.support.budget import Budget
from exactbound.witness import find_witness
from tests.polytope.reference import covers, problem_of, random_problem, random_rows, random_run

XOR = [[0, 0, -1], [0, 1, 1], [1, 0, 1], [-1, -1, -1]]
CLOSE = 1 + mpq(1, 10**6)


@pytest.mark.parametrize(("rank", "seed"), [(r, s) for r in (1, 2, 3) for s in range(8)])
def test_it_holds_every_run_and_satisfies_the_checker(rank, seed, tmp_path):
    problem = random_problem(100 * rank + seed, rank)
    bound = polytope.bound(problem)
    assert all(covers(bound, x) for x in random_run(problem, seed))
    assert covers(bound, find_witness(problem.system, problem.model, Budget(0.1)).x)
    write_certificate(tmp_path / "c.json", problem.system, problem.model, [bound_claim(bound)])
    assert verify(tmp_path / "c.json").holds


@pytest.mark.parametrize("seed", range(6))
def test_its_ranges_hold_the_whole_orbit(seed):
    problem = problem_of(random_rows(random.Random(seed), 4, 2), step="constant", seconds=5)
    bound, exact = polytope.bound(problem), orbit.bound(problem)
    assert exact.norm_squared <= bound.norm_squared
    for (low, high), (least, most) in zip(bound.ranges, exact.ranges):
        assert low <= least <= most <= high


@pytest.mark.parametrize(
    ("problem", "worst"),
    [
        (problem_of([[1, 0], [0, 1], [-1, 0], [0, -1]]), 2),
        (problem_of([[1], [-1]], [3, 0], step_bound="1/200"), mpq(601, 200) ** 2),
        (problem_of([[3, 4, 0, 0, 0, 0, 0, 0, 0]], start=[0] * 8 + [2]), 29),
        (problem_of([[10**400, 0], [0, 10**400]]), 2 * 10**800),
        (problem_of([[1, 0], [0, 1]], [3, 4], relaxation=1), 25),
        (problem_of([[1, 0], [0, 1]], [-(10**500), -1]), 0),
        (problem_of([[1, 1], [1, -1]], step_bound=0, start=[-3, 0]), 9),
    ],
)
def test_it_meets_known_worst_cases(problem, worst):
    assert worst <= polytope.bound(problem).norm_squared <= worst * CLOSE


def test_it_is_far_below_the_ladder_in_four_dimensions():
    problem = problem_of(random_rows(random.Random(0), 8, 4), seconds=2)
    assert 25 * polytope.bound(problem).norm_squared < ladder.bound(problem).norm_squared


def test_a_union_beats_the_convex_piece(monkeypatch):
    problem = problem_of(random_rows(random.Random(6), 6, 2))
    union = polytope.bound(problem)
    monkeypatch.setattr("exactbound.polytope.search.UNION_GAIN", 100)
    convex = polytope.bound(problem)
    assert len(union.evidence["pieces"]) > len(convex.evidence["pieces"]) == 1
    assert 1.1 * union.norm_squared < convex.norm_squared


def test_the_same_problem_gives_the_same_evidence():
    assert polytope.bound(problem_of(XOR, seconds=1)) == polytope.bound(problem_of(XOR, seconds=1))


def test_a_false_proposal_is_never_reported(monkeypatch):
    monkeypatch.setattr(pieces, "_copied", lambda solution: solution.heights * 0.999)
    with pytest.raises(NotDecided, match="no invariant polytope"):
        polytope.bound(problem_of(XOR, seconds=1))


@pytest.mark.parametrize(
    ("problem", "error", "reason"),
    [
        (problem_of(XOR, relaxation="3/2"), Inapplicable, "at most 1"),
        (problem_of([[0, 0]]), Inapplicable, "zero"),
        (problem_of(random_rows(random.Random(0), 9, 7)), NotDecided, "rank 7"),
        (problem_of(random_rows(random.Random(0), 99, 4)), NotDecided, "too many facets"),
        (problem_of(XOR, seconds=0.001), NotDecided, "no invariant polytope"),
        (problem_of([[10**9, 1], [-(10**9), 0]], seconds=1), NotDecided, "no invariant polytope"),
    ],
)
def test_it_says_why_it_has_no_bound(problem, error, reason):
    with pytest.raises(error, match=reason):
        polytope.bound(problem)
