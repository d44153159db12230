"""Naming the probable bug."""

import numpy as np
import pytest

from exactbound import System, audit, labelled
from tests.auditing.programs import kaczmarz

SOURCE = np.random.default_rng(4)
X, Y = SOURCE.integers(-90, 91, (12, 3)), np.resize([1, -1], 12)
ROWS = Y[:, None] * np.column_stack([X, np.ones(12, int)])


def loop(due=lambda a, w: a @ w <= 0, moved=np.add, rows=ROWS):
    trace = [np.zeros(4, int)]
    for a in np.tile(rows, (5, 1)):
        trace.append(moved(trace[-1], a) if due(a, trace[-1]) else trace[-1])
    return np.array(trace)


@pytest.mark.parametrize(
    ("trace", "name", "words"),
    [
        (loop(moved=np.subtract), "sign", "wrong sign"),
        (-loop(), "classes", "--positive"),
        (np.roll(loop(), 1, axis=1), "bias first", "bias comes first"),
        (loop(rows=ROWS * [1, 1, 1, 0]), "bias missing", "never updated"),
        (loop(lambda a, w: a @ w < 0), "tie rule", "--ties pass"),
        (loop(moved=lambda w, a: w + 2 * a), "step size", "--step-bound 2"),
        (loop(lambda a, w: True), "every row", "every row"),
        (loop(moved=lambda w, a: (w + a).astype(np.int8)), "wrapping", "weights wrap round at 8"),
        (loop(moved=lambda w, a: np.clip(w + a, -64, 63)), "saturating", "saturate at 7 bits"),
        (loop(lambda a, w: (a @ w).astype(np.int8) <= 0), "wrapping", "a·x wraps round at 8 bits"),
        (loop(moved=lambda w, a: 0.99 * w + a), "decay", "1%"),
        (loop()[::12], "logging", "--logged epoch"),
        (loop()[1:], "first line", "x₀"),
        (loop(rows=ROWS[::-1]), "order", "another order"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_slip_is_named(trace, name, words):
    result = audit(X, Y, trace, order="cyclic", logged="visit")
    assert (result.holds, result.slip.name) == (False, name)
    assert words in result.slip.description


def test_no_slip_is_named_that_does_not_explain_the_trace(no_bound):
    trace = loop()
    trace[20:, 1] += 1
    result = audit(labelled(X, Y), trace, order="cyclic", logged="visit")
    assert (result.illegal.step, result.slip) == (20, None)
    difference = np.subtract(result.illegal.move, result.illegal.legal_move)
    assert difference.tolist() == [0, 1, 0, 0]
    assert "nearest legal move" in str(result)


def test_another_relaxation():
    b = np.arange(1.0, 13)
    result = audit(System(X, b, relations="="), kaczmarz(X, b, relaxation=1.25), step="projection")
    assert "--relaxation 1.25" in result.slip.description


def test_a_small_start_that_prints_as_zero(no_bound, tmp_path):
    system, path = System([[1, 0], [0, 1]]), tmp_path / "trace.csv"
    path.write_text("0.00,0.00\n0.00,1.00\n")
    assert audit(system, path, order="cyclic", start="0.001,0")
    path.write_text("0.00,0.00\n0.00,3.00\n0.17,3.00\n")
    assert "give its --start" in str(audit(system, path, order="cyclic"))
