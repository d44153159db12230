from itertools import combinations

import numpy as np
import pytest
import sympy
from gmpy2 import mpq
from sklearn.datasets import load_iris

from exactbound import InputError
from exactbound.crosscheck import adapters, check_routine, hard_instances

QUANTITIES = ["volume", "determinant", "rank", "kappa", "projection"]


def by_sympy(quantity, *arguments):
    A, *rest = (sympy.Matrix(each.tolist()).applyfunc(sympy.Rational) for each in arguments)
    if quantity == "projection":
        basis = sympy.Matrix.hstack(*A.T.columnspace())
        return tuple(mpq(str(x)) for x in basis * (basis.T * basis).LUsolve(basis.T * rest[0]))
    if quantity == "kappa":
        places = range(A.rows)
        subsets = (A[list(rows), :] for size in places for rows in combinations(places, size + 1))
        return 1 / min(filter(None, (mpq(str((B * B.T).to_DM().det())) for B in subsets)))
    answer = {"volume": (A * A.T).det, "determinant": A.det, "rank": A.rank}[quantity]()
    return mpq(str(answer))


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_hard_instances_carry_the_right_answers(quantity, dtype):
    for instance in hard_instances(quantity, 5, seed=1, dtype=dtype):
        assert instance.arguments[0].dtype == dtype
        assert instance.answer == by_sympy(quantity, *instance.arguments), instance.name


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_the_families_survive_conversion_to_floats(dtype):
    answers = [each.answer for each in hard_instances("determinant", 200, dtype=dtype)]
    assert set(answers[0::5]) == {1}
    assert set(answers[1::5]) == {0}
    assert min(answers[2::5] + answers[3::5] + answers[4::5]) >= float(np.finfo(dtype).tiny)


@pytest.mark.parametrize("quantity", QUANTITIES)
@pytest.mark.parametrize("library", ["numpy", "scipy"])
def test_adapters_pass_easy_instances_and_fail_hard_ones(quantity, library):
    routine, A = getattr(adapters, f"{library}_{quantity}"), [[2, 1, 0], [1, -3, 1], [0, 1, "1/2"]]
    easy = [(A[:2], [1, 2, 3])] if quantity == "projection" else [A]
    easy += [A[:2]] * (quantity in ("volume", "rank", "kappa"))
    check_routine(quantity, routine, easy, ulps=32).require()
    assert not check_routine(quantity, routine, hard_instances(quantity, 10), ulps=32)


@pytest.mark.parametrize("floats", ["binary", "decimal"])
def test_the_known_false_volume_on_iris(floats):
    rows = load_iris().data[[0, 1, 4, 8]]
    check = check_routine("volume", adapters.numpy_volume, [rows], floats=floats)
    (fault,) = check.faults
    assert (fault.instance.answer, fault.false_nonzeros, fault.ulps) == (0, (0,), None)
    assert 0 < fault.computed < 1e-15
    assert "a zero taken for nonzero" in str(check)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_errors_are_counted_in_ulps(dtype):
    def off_by_three(A):
        return A[0, 0] + 3 * np.spacing(A[0, 0])

    instances = [np.array([[5]], dtype)]
    assert check_routine("determinant", off_by_three, instances).comparisons[0].ulps == 3
    assert check_routine("determinant", off_by_three, instances, ulps=3)
    assert not check_routine("determinant", off_by_three, instances, ulps=2.9)


def test_an_irrational_answer():
    (comparison,) = check_routine("volume", lambda _: 2**0.5, [[[1, 1]]]).comparisons
    assert 0.4353 < comparison.ulps < 0.4354


def test_zeros_are_never_excused_by_the_allowance():
    check = check_routine("projection", lambda A, x: [0, 1e-30], [([[1, 0]], [1, 1])], ulps=1e99)
    assert (check.faults[0].false_zeros, check.faults[0].false_nonzeros) == ((0,), (1,))
    assert check_routine("rank", lambda _: 2, [[[1, 1], [1, 1]]], ulps=9).faults[0].false_nonzeros


@pytest.mark.parametrize("routine", [lambda _: 1 / 0, lambda _: np.nan, lambda _: [1, 1], print])
def test_a_routine_that_gives_no_answer_fails(routine):
    with pytest.raises(AssertionError, match=r"raised|not a finite answer"):
        check_routine("determinant", routine, [[[1]]]).require()


@pytest.mark.parametrize(
    ("quantity", "instances", "cause"),
    [
        ("area", None, "one of"),
        ("volume", [], "no instances"),
        ("determinant", [[[1, 2]]], "instance 0.*no determinant"),
        ("projection", [[[1, 2]]], "pair"),
        ("volume", [[["1e999"]]], "too large"),
        ("volume", hard_instances("rank", 1), "for rank"),
    ],
)
def test_bad_requests_are_refused(quantity, instances, cause):
    with pytest.raises(InputError, match=cause):
        check_routine(quantity, np.linalg.det, instances)


def test_integer_arrays_reach_the_routine_as_they_are():
    def by_hand(A):
        return A[0, 0] * A[1, 1] - A[0, 1] * A[1, 0]

    overflowing = np.array([[2**32, 1], [1, 2**32]])
    near_the_last_double = np.array([[2**27 + 1, 2**27], [2**27, 2**27 - 1]])
    assert "gave -1 for 18446744073709551615" in str(
        check_routine("determinant", by_hand, [overflowing])
    )
    assert check_routine("determinant", by_hand, [near_the_last_double, overflowing.astype(object)])
    assert not check_routine("determinant", lambda A: by_hand(A) + 1, [np.diag([2**30, 2**30])])
    assert check_routine("determinant", np.linalg.det, [np.diag([2, 3])], ulps=4)


def test_an_exact_routine_is_not_blamed_for_the_rounding_of_its_input():
    def determinant(A):
        return int(A[0, 0]) * int(A[1, 1]) - int(A[0, 1]) * int(A[1, 0])

    rows = [[2**53 + 1, 2**53], [1, 1]]
    with pytest.raises(InputError, match="float64 would round 9007199254740993"):
        check_routine("determinant", determinant, [rows])
    assert check_routine("determinant", determinant, [np.array(rows)])


def test_a_ragged_answer_is_a_fault_that_prints():
    check = check_routine("determinant", lambda A: (1, A), [np.eye(2, dtype=int)])
    assert "not a finite answer of the right size" in str(check)
