"""Traces as people keep them."""

import numpy as np
import pandas as pd
import pytest

from exactbound import InputError, System, audit, labelled
from tests.auditing.programs import decimal_data, float_loop


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1,-500\n",
        "x2,loss,x1\n0,9,0\n-500,8,1\n",
        "Step;u;v\n0;0,0;0,0\n1;1,0;−500,0\n",
        "# weights [1]\n0 0\n+1 -5D2\n",
        "[0. 0.]\n[   1. -500.]\n",
        "[[0, 0],\n [1, -500]]",
        "[array([0., 0.]), array([   1., -500.], dtype=float32)]",
        "[np.float64(0.0), np.float64(0.0)]\n[np.float64(1.0), np.float64(-500.0)]\n",
        "[INFO] epoch 0: w = tensor([0., 0.])\n[INFO] epoch 1: w = tensor([1., -500.])\ndone\n",
        "[[0.]\n [0.]]\n[[ 1.e+00]\n [-5.e+02]]\n",
        "[0.] [0.]\n[1.] [-500.]\n",
        "w = [0.] b = 0\nw = [1.] b = -500.0\n",
    ],
)
def test_one_step(tmp_path, text):
    (path := tmp_path / "trace.csv").write_text(text, encoding="utf-8")
    result = audit(System([[1, -500]]), path, step="constant")
    assert (result.holds, result.updates) == (True, 1)


def test_print_wraps_its_lines_and_changes_its_format(tmp_path):
    data = np.random.default_rng(0).normal(size=(30, 12)) * np.logspace(-1, 1, 12)
    text = "".join(f"{x}\n" for x in float_loop(data, visits=60))
    (path := tmp_path / "log").write_text(text)
    result = audit(data, path, order="cyclic", logged="visit", step_bound="0.1")
    assert (result.holds, result.printed) == (True, "%.8f or %.9g")


def test_arrays_and_frames(tmp_path):
    data, system = decimal_data(0)
    np.save(path := tmp_path / "trace.npy", float_loop(data, np.float32))
    result = audit(system, path, step_bound="0.1")
    assert (result.holds, result.precision) == (True, "float32")
    frame = pd.DataFrame(float_loop(data)).rename_axis("step").reset_index()
    assert audit(system, frame, step_bound="0.1")
    assert audit(system, list(float_loop(data)), step_bound="0.1")
    assert audit(system, [(w[:3], w[3]) for w in float_loop(data)], step_bound="0.1")


@pytest.mark.parametrize(
    ("trace", "message"),
    [
        ([], "no iterates"),
        ([[0], [1, 2]], "x1 has 2 entries"),
        ([float("nan")], "x0 is not a finite"),
        (["0", "1/0"], "x1.*divides by zero"),
        (["0", "one"], "x1.*not a number"),
        (["0", "1 2"], "x1.*not a number"),
        ([0, None], "x1"),
        (7, "must be a list"),
        ("[0.]\n[1. \n", "line 2: the brackets do not pair up"),
        ("[0.]\n[1. ... 2.]\n", "line 2: print left entries out"),
    ],
)
def test_bad_traces_are_refused(tmp_path, trace, message):
    if isinstance(trace, str):
        (tmp_path / "log").write_text(trace)
        trace = tmp_path / "log"
    with pytest.raises(InputError, match=message):
        audit([[1]], trace)


def test_a_format_that_cannot_have_printed_the_trace():
    with pytest.raises(InputError, match=r"x1 has more digits than %\.1f"):
        audit([[1]], ["0", "0.95"], printed="%.1f")


def test_fractions_take_no_format():
    with pytest.raises(InputError, match="exact"):
        audit([[1]], ["0", "1/2"], precision="float32")


def test_a_missing_bias_is_named():
    with pytest.raises(InputError, match="--bias 0"):
        audit(labelled([[1, 2], [2, 1]], [0, 1]), [[0, 0]])


def test_a_first_line_that_counts_its_columns(tmp_path):
    system, path = System([[1, 1, 1]], [50]), tmp_path / "trace.csv"
    path.write_text("0,1,2\n" + "".join(f"{t}.5,{t + 1}.5,{t + 2}.5\n" for t in range(12)))
    assert audit(system, path).updates == 12
    path.write_text("0,1,2\n0,0,0\n1,1,1\n")
    for start in (None, 0):
        with pytest.raises(InputError, match="line 1 could be x₀ or the names"):
            audit(system, path, start=start)
    assert audit(system, path, start="0,1,2").illegal.step == 1


def test_a_history_that_was_not_copied():
    w, history = np.zeros(1), []
    for _ in range(3):
        history.append(w)
        w += 1
    with pytest.raises(InputError, match=r"w\.copy\(\)"):
        audit(System([[1]], [9]), history, order="cyclic")
