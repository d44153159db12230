import ast
import random

import pytest
import sympy
from gmpy2 import mpq

from exactbound import InputError, NotDecided, System
from exactbound.gauge import Flats, radii
from exactbound.support.budget import Budget
from tests.gauge import reference


@pytest.mark.parametrize("seed", range(40))
def test_one_radius_a_flat_matches_the_pass_over_subsets(seed):
    system = reference.random_system(random.Random(seed), 6, 4)
    A, found = reference.rows_of(system), radii(system)
    squares, history = reference.algorithm_4_1(A)
    assert {subset: found.squared(subset) for subset in squares} == squares
    assert len(found.flats) == len({str(reference.projector_on(A, P)) for P in squares})
    for flat in found.flats:
        assert list(map(list, found.flats.projector(flat))) == reference.projector_on(A, flat.rows)
    for each, after in zip(found.passes, history, strict=True):
        for update in each.updates:
            rows = update.target.rows[:1] if update.target.rank == 1 else update.target.rows
            assert after[frozenset(rows)] == update.squared
            assert update.join is found.flats.spanned_by(update.base.rows + update.line.rows)


def test_reference_radii(known_values):
    cases = [case for case in known_values["small"] if "radii_squared" in case]
    assert cases
    for case in cases:
        *found, top = radii(System(case["instance"]["A"])).by_key().items()
        assert {key: str(square) for key, square in found} == case["radii_squared"]
        assert top[1] == mpq(1, 4)


def test_rank_one():
    found = radii(System([[1], [-1]]))
    assert [found.squared(rows) for rows in ([], [0], [0, 1])] == [0, mpq(1, 32), mpq(1, 4)]


def test_radii_are_sympy_expressions():
    found = radii(System([[1, 0], [1, 1]]))
    assert (found.radius([0]), found.complement([0])) == (sympy.S(1) / 8, 3 * sympy.sqrt(7) / 8)
    assert r"\frac{1}{64}" in found._repr_latex_()


def test_a_zero_row_spans_nothing():
    flats = Flats(System([[0, 0], [1, 2]]))
    assert [flat.rows for flat in flats] == [(), (1,)]
    assert flats.spanned_by([0]) is flats.zero
    with pytest.raises(InputError, match="every row is zero"):
        radii(System([[0, 0]]))
    with pytest.raises(InputError, match="no row of index 2"):
        flats.spanned_by([2])


def test_the_flats_above():
    flats = Flats(System([[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]]))
    for flat in flats:
        assert set(flats.above(flat)) == {q for q in flats if set(q.rows) > set(flat.rows)}


def moment_curve(count, dimension):
    return System([[t**power for power in range(dimension)] for t in range(count)])


def test_too_many_flats_are_refused_with_their_count():
    with pytest.raises(NotDecided, match=r"up to 166,752 flats, past the limit of 50,000\. Try"):
        radii(moment_curve(100, 4))
    with pytest.raises(NotDecided, match="pairs of a row and one of 2,002 flats"):
        radii(moment_curve(2000, 2))
    with pytest.raises(NotDecided, match="4,527 flats would take about"):
        radii(moment_curve(30, 4), Budget(0.01))


def test_a_flat_prints_as_the_rows_that_select_it():
    found = radii([[1, 0, 0], [3, 4, 0], [1, 1, 9], [-2, 0, 0]])
    assert len(set(found.cuts.values())) > 4
    for flat in found.flats:
        assert found.radius(ast.literal_eval(repr(flat))) == found.radius(flat)
