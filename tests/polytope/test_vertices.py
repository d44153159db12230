import random

import pytest
from gmpy2 import mpq

from exactbound.exact.linear import dot
from exactbound.polytope.vertices import Polytope, minima
from exactbound.support.budget import Budget
from tests.polytope.reference import random_rows, vertices_by_cramer


def affine(points):
    return {tuple(mpq(entry, point[-1]) for entry in point[:-1]) for point in points}


def degenerate_polytope(seed):
    """Tiny entries make many facets meet in a point, repeat, or leave a flat or empty set."""
    rng = random.Random(seed)
    rank = rng.randint(1, 4)
    facets = [(*row, rng.choice([0, 1, 1, 1, 2, -1])) for row in random_rows(rng, 7, rank, 1)]
    return Polytope.of(rank, 3, facets[1:], Budget()), facets[0]


@pytest.mark.parametrize("seed", range(60))
def test_vertices_and_sections_match_cramers_rule(seed):
    shape, wall = degenerate_polytope(seed)
    assert affine(shape.vertices.values()) == vertices_by_cramer(shape.facets)
    both_ways = [wall, tuple(-entry for entry in wall)]
    assert affine(shape.section(wall)) == vertices_by_cramer([*shape.facets, *both_ways])


@pytest.mark.parametrize("seed", range(60))
def test_the_needed_facets_give_the_same_set(seed):
    shape, wall = degenerate_polytope(seed)
    again = Polytope.of(len(wall) - 1, 3, shape.needed_facets(), Budget())
    assert set(again.vertices.values()) == set(shape.vertices.values())


@pytest.mark.parametrize("sign", [1, -1])
def test_a_wall_that_only_touches_has_a_section(sign):
    triangle = Polytope.of(2, 9, [(1, 0, 0), (0, 1, 0), (-1, -1, 1)], Budget())
    assert triangle.section((sign, 0, -sign)) == {(1, 0, 1)}


@pytest.mark.parametrize("seed", range(20))
def test_least_values_are_exact_where_floats_cannot_tell(seed):
    rng, big = random.Random(seed), 10**17
    points = [(*(big + y for y in row), 3 * big) for row in random_rows(rng, 40, 3, 50)]
    forms = [(*row, -sum(row) // 3) for row in random_rows(rng, 5, 3, 10**6)] + [(0, 0, 0, 0)]
    expected = [min(dot(form, point) / point[-1] for point in points) for form in forms]
    assert minima(forms, points) == expected
