import random
from itertools import combinations, permutations

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound.bounds import centred, ladder, orbit
from exactbound.bounds.base import Inapplicable
from exactbound.certificate import bound_claim, write_certificate
from exactbound.commands.verify import verify
from exactbound.errors import NotDecided
from exactbound.exact.linear import gram_determinant
from exactbound.polytope.chart import Chart
from exactbound.support.budget import Budget
from exactbound.witness import find_witness
from tests.polytope.reference import covers, problem_of, random_problem, random_rows, random_run


def about(problem, centre):
    determinants = centred.gram_determinants(
        [side.numerators for side in problem.system.sides], Budget()
    )
    chart = Chart.of(problem.system, problem.model)
    return centred.about(problem, chart, determinants, tuple(map(mpq, centre)))


def radii(A, b, centre):
    """The radius of each ordered independent set that has one, straight from the theorem."""
    A, found = np.array(A, float), {(): 0.0}
    for size in range(1, A.shape[1] + 1):
        for *chain, last in permutations(range(len(A)), size):
            if (radius := found.get(tuple(chain))) is not None:
                a = A[last]
                inside = np.linalg.pinv(A[chain]) @ A[chain] @ a
                excess = b[last] + a @ a - a @ centre + np.linalg.norm(inside) * radius
                if excess > -1e-9 and (outside := np.linalg.norm(a - inside)) > 1e-9:
                    found[*chain, last] = np.hypot(radius, excess / outside)
    return found


def random_case(seed):
    rng = random.Random(seed)
    A = random_rows(rng, 5, rng.randint(2, 3))
    return A, [rng.randint(-4, 4) for _ in A], np.array([rng.gauss(0, 12) for _ in A[0]])


@pytest.mark.parametrize("seed", range(10))
def test_gram_determinants_match_one_by_one(seed):
    rows = random_rows(random.Random(seed), 7, 4, 1)
    subsets = (subset for size in range(1, 6) for subset in combinations(range(7), size))
    determinants = {sum(1 << i for i in s): gram_determinant([rows[i] for i in s]) for s in subsets}
    expected = {0: 1} | {mask: volume for mask, volume in determinants.items() if volume}
    assert centred.gram_determinants(rows, Budget()) == expected


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_is_the_literal_recursion(seed):
    A, b, centre = random_case(seed)
    length = np.linalg.norm(centre)
    expected = length + np.hypot(length, max(radii(A, b, centre).values()))
    assert float(about(problem_of(A, b), centre).norm_squared) == pytest.approx(expected**2)


def largest_rise(A, b, centre, found, seed):
    """Of V, over steps from random points on the walls, at every scale."""
    A, rng = np.array(A, float), np.random.default_rng(seed)
    terms = [(np.linalg.pinv(A[[*B]]) @ A[[*B]], radius) for B, radius in found.items()]

    def V(x):
        return np.max([((x - x @ flat) ** 2).sum(axis=1) + R**2 for flat, R in terms], axis=0)

    x = rng.normal(size=(3000, len(centre))) * 10 ** rng.uniform(0, 3.5, (3000, 1))
    for _ in range(2):  # so that a point is often near two walls
        sides = rng.integers(len(A), size=len(x))
        a = A[sides]
        x += a * ((np.array(b)[sides] - (a * x).sum(axis=1)) / (a * a).sum(axis=1))[:, None]
    return (V(x + a - centre) / V(x - centre)).max() - 1


@pytest.mark.parametrize("seed", range(10))
def test_the_potential_never_rises(seed):
    A, b, centre = random_case(seed)
    assert largest_rise(A, b, centre, radii(A, b, centre), seed) < 1e-9


def test_the_potential_rises_if_the_top_is_too_low():
    A, b, centre = random_case(0)
    found = radii(A, b, centre)
    lowered = {B: min(radius, 0.7 * max(found.values())) for B, radius in found.items()}
    assert largest_rise(A, b, centre, lowered, 0) > 1e-6


@pytest.mark.parametrize(("rank", "seed"), [(r, s) for r in (1, 2, 3, 5) for s in range(6)])
def test_it_holds_every_run_and_satisfies_the_checker(rank, seed, tmp_path):
    problem = random_problem(100 * rank + seed, rank)
    bound = centred.bound(problem)
    assert all(covers(bound, x) for x in random_run(problem, seed))
    assert covers(bound, find_witness(problem.system, problem.model, Budget(0.1)).x)
    assert bound.norm_squared <= 1.001 * ladder.bound(problem).norm_squared + 1e-20
    write_certificate(tmp_path / "c.json", problem.system, problem.model, [bound_claim(bound)])
    assert verify(tmp_path / "c.json").holds


@pytest.mark.parametrize("seed", range(10))
def test_it_holds_the_whole_orbit(seed):
    problem = problem_of(random_rows(random.Random(seed), 4, 2), step="constant", seconds=5)
    assert orbit.bound(problem).norm_squared <= centred.bound(problem).norm_squared


def test_a_centre_that_every_row_accepts_gives_a_ball_through_the_start():
    assert float(about(problem_of([[1, 0], [1, 1]]), [3, 4]).norm_squared) == pytest.approx(100)


def test_it_is_well_below_the_ladder_on_a_system_with_no_solution():
    problem = problem_of(random_rows(random.Random(4), 12, 6))
    assert 25 * centred.bound(problem).norm_squared < ladder.bound(problem).norm_squared


def test_it_says_why_it_has_no_bound():
    with pytest.raises(Inapplicable, match="at most 1"):
        centred.bound(problem_of([[1]], relaxation="3/2"))
    with pytest.raises(NotDecided, match="300,000 sets"):
        centred.bound(problem_of(random_rows(random.Random(0), 30, 10)))
