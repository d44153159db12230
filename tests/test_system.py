from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from gmpy2 import mpq
from scipy import sparse

from exactbound import InputError, StepModel, System

ROWS = [[1, Fraction(1, 2)], [0, -3]]


@pytest.mark.parametrize(
    "matrix",
    [
        [["1", "2/4"], (mpq(0), -3.0)],
        np.array(ROWS, dtype=np.float32),
        np.array(ROWS, dtype=object),
        sympy.Matrix(ROWS),
        sparse.csr_array(np.array(ROWS, dtype=float)),
        pd.DataFrame({"x1": [1, 0], "x2": [0.5, -3]}),
    ],
    ids=type,
)
def test_every_kind_of_matrix(matrix):
    assert System(matrix, sympy.Matrix([1, 2])) == System(ROWS, np.array([1, 2]))


def test_a_frames_integers_do_not_pass_through_floats():
    system = System(
        pd.DataFrame({"id": [2**62 + 1], "size": [0.1], "flag": [True]}), floats="decimal"
    )
    assert ((2**62 + 1, Fraction(1, 10), 1),) == system.A
    assert system.column_names == ("id", "size", "flag")


@pytest.mark.parametrize(
    ("arguments", "details", "message"),
    [
        ([[]], {}, "at least one row"),
        ([[1, 2]], {}, "row 1 of A must be a list"),
        ([[[1, 2], [3]]], {}, "row 2 of A has 1 entries"),
        ([[[1, "two"]]], {}, "row 1 of A, entry 2: 'two'"),
        ([np.array([[1.0], [np.nan]])], {}, "row 2 of A, entry 1"),
        ([ROWS, [1]], {}, "b has 1 entries"),
        ([ROWS], {"relations": [">", "≠"]}, "relation 2"),
        ([ROWS], {"step_bound": -1}, "negative"),
        ([sparse.csr_array((10, 10**7))], {}, "limit"),
    ],
)
def test_bad_input_names_its_place(arguments, details, message):
    with pytest.raises(InputError, match=message):
        System(*arguments, **details)


def test_a_system_cannot_change():
    rows = [[1, 2]]
    system = System(rows)
    rows[0][0] = 5
    with pytest.raises(AttributeError):
        system.b = (1,)
    assert system.A == ((1, 2),)


def test_sides_split_equalities_drop_zero_rows_and_keep_the_tie_rule():
    system = System([[1], [0], [2], [1]], [1, 5, 2, 1], relations=["=", ">", ">", "<="])
    assert [(side.row, side.a, side.b) for side in system.sides] == [
        *((0, (1,), 1), (0, (-1,), -1), (2, (2,), 2), (3, (-1,), -1))
    ]
    assert [side.violated([mpq(1)]) for side in system.sides] == [False, False, True, False]


def test_steps_are_exact_and_illegal_ones_are_refused():
    system = System([[3, 4]], [10])
    (side,), origin = system.sides, system.start
    assert StepModel.of(system, relaxation="3/2").step(side, origin) == (mpq(9, 5), mpq(12, 5))
    assert StepModel.of(system).step(side, origin, mpq(1, 3)) == (1, mpq(4, 3))
    for model, x, eta in [
        (StepModel.of(system), origin, mpq(2)),
        (StepModel.of(system), (mpq(9), mpq(9)), mpq(1)),
        (StepModel.of(system, step="constant"), origin, mpq(1, 2)),
    ]:
        with pytest.raises(InputError, match="not legal"):
            model.step(side, x, eta)


@pytest.mark.parametrize(
    "options",
    [
        {"step": "newton"},
        {"relaxation": 0},
        {"relaxation": "2.1"},
        {"step": "constant", "relaxation": 1},
        {"step": "projection", "step_bound": 1},
        {"start": "1,2,3"},
    ],
)
def test_contradictory_step_options_are_refused(options):
    with pytest.raises(InputError):
        StepModel.of(System(ROWS), **options)
