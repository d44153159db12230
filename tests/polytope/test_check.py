"""The exact rule accepts what is invariant, and refuses each way of not being so."""

import pytest
from gmpy2 import mpq

from exactbound.polytope.chart import Chart
from exactbound.polytope.check import Piece, checked
from exactbound.support.budget import Budget
from tests.polytope.reference import problem_of

TINY = 10**30


def check(A, pieces, b=None, radius=100, **options):
    problem = problem_of(A, b, **options)
    chart = Chart.of(problem.system, problem.model)
    assert chart.basis[0][0] == 1  # so the facets below are in plain coordinates
    return checked(chart, radius, pieces, Budget())


def square(right=(-1, 0, 1)):
    return (right, (1, 0, 1), (0, -1, 1), (0, 1, 1))


CROSS = [[1, 0], [-1, 0], [0, 1], [0, -1]]


def test_the_square_holds_the_runs_of_the_cross():
    invariant = check(CROSS, [Piece((*square(), (-1, 0, 5)), (0,) * 4)])
    assert invariant.pieces == (Piece(square(), (0,) * 4),)
    assert {(1, 1, 1), (-1, 1, 1), (1, -1, 1), (-1, -1, 1)} <= set(invariant.corners)


def test_a_jump_that_leaves_by_a_hair_is_refused():
    assert check(CROSS, [Piece(square((-TINY, 0, TINY - 1)), (0,) * 4)]) is None


def test_a_slide_that_leaves_is_refused():
    """The wall x = 1 misses the shorter piece, so only the slide can tell."""
    assert check([[1]], [Piece(((1, 0), (-1, 1)), (0,))], [1], relaxation=1)
    assert check([[1]], [Piece(((1, 0), (-TINY, TINY - 1)), (0,))], [1], relaxation=1) is None


def test_the_start_must_be_in_the_first_piece():
    assert check([[1]], [Piece(((1, 0), (-1, 1)), (0,))])
    assert check([[1]], [Piece(((TINY, -1), (-1, 1)), (0,))]) is None


def test_the_frame_is_part_of_each_piece():
    assert check([[1]], [Piece((), (0,))], radius=2, step_bound=mpq(3, 2))
    assert check([[1]], [Piece((), (0,))], radius=1, step_bound=mpq(3, 2)) is None


@pytest.mark.parametrize(("following", "holds"), [((1, 2), True), ((2, 1), False), ((1, 0), False)])
def test_a_jump_must_land_in_the_piece_that_it_names(following, holds):
    intervals = [((1, 0), (-1, 0)), ((1, 0), (-1, 1)), ((1, 1), (-1, 0))]
    pieces = [Piece(facets, following) for facets in intervals]
    assert (check([[1], [-1]], pieces) is not None) is holds


def test_the_foot_of_a_jump_must_be_in_the_next_piece_too():
    pieces = [Piece(((1, 0), (-1, 0)), (1,)), Piece(((2, -1), (-1, 1)), (1,))]
    assert check([[1]], pieces) is None
