import random

import pytest
import sympy
from gmpy2 import mpq

from exactbound import InputError, System
from exactbound.gauge import Body, inclusions, planar, radii
from tests.gauge import reference


@pytest.mark.parametrize("seed", range(25))
def test_the_gauge_matches_the_maximum_over_subsets(seed):
    rng = random.Random(seed)
    system = reference.random_system(rng, 5, 4)
    A, body = reference.rows_of(system), Body(radii(system))
    squares, _ = reference.algorithm_4_1(A)
    for _ in range(5):
        x = [mpq(rng.randint(-2, 2), rng.randint(1, 3)) for _ in A[0]]
        found = body.gauge(x)
        assert found.squared == reference.gauge_squared(A, squares, x)
        attaining = frozenset(found.flat.rows)
        assert found.squared == reference.gauge_squared(A, {attaining: squares[attaining]}, x)
        assert (x in body) == (found.squared <= 1)


def test_membership_is_exact_on_the_boundary():
    body = Body(radii(System([[1, 0]])).with_squares({(0,): "9/25"}))
    assert ["3/5", "4/5"] in body
    assert [0, mpq(4, 5) + mpq(1, 10**40)] not in body
    assert body.gauge([0, 1]).value == sympy.Rational(5, 4)
    with pytest.raises(InputError, match="3 entries, but the dimension is 2"):
        body.gauge([1, 2, 3])


def test_the_levels():
    body, root = Body(radii(System([[1, 0], [3, 4]]))), sympy.sqrt
    levels = body.levels("1/5")
    assert levels.small.expression == root(50)
    assert levels.large.expression == root(50) + 2 / root(3)
    assert body.levels("1/5", lifted=True).large.expression == 5 * root(50) + 10 / root(3) + 2


def test_the_planar_construction_is_tight():
    found = planar(radii(System([[1, 0], [-1, 0], [3, 4]])))
    assert (found.cosine_squared, found.delta_squared) == (mpq(9, 25), mpq(1, 5))
    assert (found.half_width**2, found.delta**2) == (sympy.Rational(4, 5), sympy.Rational(1, 5))
    assert all(each.holds for each in inclusions(found.radii, "Corollary 5.3"))
    deeper = found.radii.with_squares({(0,): mpq(1, 5) + mpq(1, 10**30)})
    assert False in {each.holds for each in inclusions(deeper, "Corollary 5.3")}


def test_an_irrational_planar_radius_is_rounded_down():
    found = planar(radii(System([[1, 0], [1, 1]])))
    assert (
        (1 - 2 * found.delta_squared) ** 2 > mpq(1, 2) > (1 - 2 * found.delta_squared - 1e-9) ** 2
    )
    with pytest.raises(InputError, match="the dimension is 3"):
        planar(radii(System([[1, 0, 0]])))


def test_everything_displays_as_short_mathematics():
    found = radii(System([[1, 0], [3, 10**3000]]))
    body, case = Body(found), next(inclusions(found, "Corollary 5.3"))
    for value in (found, found.passes[0], body, body.gauge([0, 1]), body.levels(), case):
        shown = value._repr_latex_()
        assert shown.count("$") == 4
        assert len(shown) < 2000
    assert r"C_{\{a_{1}\}^\perp}" in case._repr_latex_()
