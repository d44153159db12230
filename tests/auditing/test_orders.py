"""Audits against the program's own order."""

from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import System, audit, labelled, run
from tests.auditing.programs import decimal_data, float_loop, kaczmarz, saved
from tests.runs.reference import literal_run, random_system


@pytest.fixture(autouse=True)
def no_slips(monkeypatch):
    monkeypatch.setattr("exactbound.commands.audit.probable_slip", lambda *_: None)


@pytest.mark.parametrize("order", ["cyclic", "first", "most-violated", "random", "shuffled"])
@pytest.mark.parametrize("relaxation", [None, mpq(3, 2)])
def test_literal_runs_are_legal_and_none_may_skip_an_iterate(order, relaxation):
    source, refuted = Random(order), 0
    for _ in range(25):
        system, batch = random_system(source), source.choice([1, 1, 2])
        trace = literal_run(system, 6, order, 7, relaxation, batch).iterates
        options = {"order": order, "batch": batch, "relaxation": relaxation}
        options |= {"seed": 7} if order == "shuffled" else {}
        assert audit(system, trace, **options).holds is not False
        if len(set(trace)) == 7:
            assert audit(system, trace, **options)
            assert audit(system, np.array(trace, float), **options).holds is not False
            refuted += audit(system, trace[:3] + trace[4:], **options).holds is False
    assert refuted >= 3


def test_a_missed_update_shows_only_in_the_order():
    data, system = decimal_data(0)
    trace = float_loop(np.delete(data, 3, axis=0))
    trace = trace[np.append(True, np.diff(trace, axis=0).any(axis=1))]
    assert audit(system, trace, step_bound="0.1")
    result = audit(system, trace, step_bound="0.1", order="cyclic")
    assert (result.illegal.finding, result.illegal.legal_rows) == ("out of order", (3,))


def test_the_farthest_row_is_not_just_any():
    system = System([[1, 0], [0, 1]], [1, 2])
    assert audit(system, [[0, 0], [0, 1]], order="most-violated")
    assert not audit(system, [[0, 0], [1, 0]], order="most-violated")
    assert not audit(system, [[0, 0], [0, 1]], order="first")


@pytest.mark.parametrize("form", ["repr", "%.4f"])
def test_sweeps_of_kaczmarz(tmp_path, form):
    data, _ = decimal_data(3, 40, 12)
    b = np.arange(40.0)
    system, options = System(data, b, relations="=", floats="decimal"), {"relaxation": 1}
    options |= {"order": "cyclic", "logged": "epoch"}
    trace = kaczmarz(data, b, visits=400)[::40]
    assert audit(system, saved(tmp_path, trace, form), **options)
    trace[6, 0] += 0.003
    assert audit(system, saved(tmp_path, trace, form), **options).illegal.step == 6


def test_visits_from_a_file_as_run_takes_them(cli, no_bound, instance_file, tmp_path):
    system, visits, trace = (
        instance_file(decimal_data(0)[0].tolist()),
        tmp_path / "v",
        tmp_path / "t",
    )
    visits.write_text("3 1 4 1 5 9 2 6 5 3 5 8 9 7 9")
    run(system, visits=visits, batch=2, trace=trace)
    assert cli("audit", system, trace, "--visits", visits, "--batch", 2).status == 0
    assert cli("audit", system, trace, "--order", "cyclic", "--batch", 2).status == 1


def test_ties_that_rounding_breaks_may_go_either_way():
    system = System([[1], [1], [1], [-1]], ["0.3", "0.3", "0.3", "-0.3"], step_bound="0.1")
    for last in (0.2, 0.3):
        assert audit(system, [0, last], order="cyclic", logged="epoch")
    assert not audit(system, [0, 0.4], order="cyclic", logged="epoch")


def test_the_multiclass_perceptron_must_update_the_top_rival():
    system = labelled([[1], [2], [3]], [0, 1, 2], multiclass="argmax", bias=0)
    assert audit(system, [[0, 2, 1], [1, 1, 1]])
    assert audit(system, [[0, 2, 1], [1, 2, 0]]).illegal.finding == "out of order"
    matrices = np.array([[[0], [2], [1]], [[1], [1], [1]]], float)
    assert audit(system, matrices, order="cyclic", logged="visit")


def test_the_bound_is_that_of_the_order_only_if_the_order_is_checked():
    system, start = decimal_data(0, 14, 3)[1], [[0] * 3]
    assert audit(system, start, order="cyclic").bound.method == "epochs"
    assert audit(system, start, step="constant").bound.method != "epochs"
    assert audit(system, start, step="bounded", order="cyclic").bound.method != "epochs"
