"""Floats may speed an audit up, but must never change what it can find."""

from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import System, audit, labelled
from exactbound.auditing import lines, rows, verdict
from exactbound.auditing.enclosures import AxisBox
from exactbound.auditing.precision import FLOAT32, FLOAT64
from exactbound.auditing.steps import Steps
from exactbound.support.budget import Budget, Work
from tests.auditing.programs import decimal_data, float_loop, kaczmarz


@pytest.fixture(autouse=True)
def no_slips(monkeypatch):
    monkeypatch.setattr("exactbound.commands.audit.probable_slip", lambda *_: None)


def ends_of_an_epoch(system, x, precision):
    program = audit(system, [x], order="cyclic", logged="epoch").program
    box = AxisBox.point(x)
    with np.errstate(all="ignore"):
        steps = Steps(program, precision, Work(Budget()))
        found = lines.successors(steps, lines.Successor(box, 0), box)
        return {each.updates: each.enclosure for each in found}


def epochs():
    source = np.random.default_rng(0)
    for precision in (None, FLOAT32, FLOAT64):
        for size, scale in (("1", 1), ("0.1", 1), ("1", 10)):
            X = source.integers(-20, 21, (40, 2)) / scale
            for classes in (2, 3):
                options = {"multiclass": "argmax"} if classes == 3 else {}
                system = labelled(X, np.resize(range(classes), 40), floats="decimal", **options)
                system = System(
                    system.A, origin=system.origin, relations=system.relations, step_bound=size
                )
                yield system, tuple(map(mpq, range(system.dimension))), precision


def test_visits_made_at_once_are_those_made_singly(monkeypatch):
    quick = [ends_of_an_epoch(*each) for each in epochs()]
    monkeypatch.setattr(lines, "most_at_once", lambda _: 0)
    slow = [ends_of_an_epoch(*each) for each in epochs()]
    assert max(map(len, slow)) > 1
    for many, single in zip(quick, slow):
        assert many.keys() == single.keys()
        for updates, box in single.items():
            assert many[updates].centre == box.centre
            assert many[updates].is_point == box.is_point
            for wide, narrow in zip(many[updates].widths, box.widths):
                assert narrow * mpq(99_999, 100_000) <= wide <= 3 * narrow


def test_without_its_margin_the_screen_would_lose_a_run(monkeypatch):
    # In floats, 0.1 + 0.2 > 0.3.
    system, trace = System([[1, 1]], ["0.3"]), [["1/10", "1/5"], ["11/10", "6/5"]]
    assert audit(system, trace, order="cyclic")
    monkeypatch.setattr(rows, "MARGIN", 0)
    assert not audit(system, trace, order="cyclic")


@pytest.mark.parametrize("method", ["any", "cyclic", "projection"])
def test_what_a_float_loop_accepts_the_exact_search_does_not_refute(monkeypatch, method):
    data, system = decimal_data(0, 8, 3)
    options = {"step": "constant", "step_bound": "0.1"}
    honest = float_loop(data, visits=24)
    if method == "projection":
        system = System(data, range(8), relations="=", floats="decimal")
        honest, options = kaczmarz(data, np.arange(8.0), visits=24), {"step": "projection"}
    if method != "any":
        options |= {"order": "cyclic", "logged": "visit"}
    source, traces = Random(method), []
    for _ in range(20):
        traces.append(honest.copy())
        traces[-1][source.randrange(1, 25) :, 1] *= 1 + 2.0 ** -source.randint(44, 54)
    quick = [audit(system, trace, printed="repr", **options).holds for trace in traces]
    monkeypatch.setattr(verdict, "replays", lambda *_: ())
    assert quick == [audit(system, trace, printed="repr", **options).holds for trace in traces]
    assert {True, False} <= set(quick)


def test_the_drift_of_many_steps_at_once_is_that_of_single_steps(monkeypatch):
    data, system = decimal_data(0, 12, 2)
    trace = float_loop(data, visits=360)
    # Ten steps of 0.1 fall short of 1, so only rounding explains the eleventh.
    tenths, sums = System([[1]] * 4, [1] * 4, relations=">="), np.cumsum([0] + [0.1] * 11)
    cases = [
        (system, trace, "visit"),
        (system, trace[::12], "epoch"),
        (system, np.char.mod("%.15g", trace), "visit"),
        (tenths, sums, "update"),
        (tenths, sums[[0, 4, 8, 11]], "epoch"),
    ]

    def accounts():
        for system, log, logged in cases:
            result = audit(system, log, order="cyclic", logged=logged, step_bound="0.1")
            yield result.rounding_decisions, result.first_rounding_decision, result.drift

    quick = list(accounts())
    monkeypatch.setattr("exactbound.auditing.drift._ExactReplay._at_once", lambda *_: False)
    assert quick == list(accounts())
    assert [count for count, *_ in quick] == [0, 0, 0, 1, 1]
