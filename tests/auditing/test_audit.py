"""What the three verdicts mean."""

from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import InputError, NotDecided, StepModel, System, audit, load
from tests.auditing.programs import decimal_data, float_loop, kaczmarz, saved
from tests.runs.reference import dot, literal_run, random_system

UP_DOWN = System([[1], [-1]], [5, 0])


@pytest.fixture(autouse=True)
def no_slips(monkeypatch):
    monkeypatch.setattr("exactbound.commands.audit.probable_slip", lambda *_: None)


def legal(system, model, x, y):
    for side in system.sides:
        eta = dot(side.a, [q - p for p, q in zip(x, y)]) / side.norm_squared
        if model.allows(side, x, eta) and model.step(side, x, eta) == y:
            return True
    return x == y


@pytest.mark.parametrize("step", ["bounded", "constant", "projection"])
def test_exact_traces_match_the_literal_check(step):
    source, findings = Random(step), set()
    for _ in range(100):
        system = random_system(source)
        model = StepModel.of(system, step=step)
        run = literal_run(system, 6, relaxation=1 if step == "projection" else None)
        trace = [tuple(map(mpq, x)) for x in run.iterates]
        size = source.choice([1, 1, mpq(1, 2), -1, mpq(1, 10**30), 1 + mpq(1, 10**30)])
        trace.append(tuple(p + size * q for p, q in zip(trace[-1], source.choice(system.A))))
        if len(set(trace)) == 1:
            continue
        wrong = [t for t, pair in enumerate(pairwise(trace), 1) if not legal(system, model, *pair)]
        result = audit(system, trace, step=step)
        assert result.holds == (not wrong), (system.A, system.b, trace)
        assert (result.illegal and [result.illegal.step]) == (wrong or None)
        findings.add(result.illegal and result.illegal.finding)
    assert findings >= {None, "no row fits", "not violated", "too long"}


def test_a_result_is_true_only_if_legal(no_bound):
    assert audit(UP_DOWN, [0, 1])
    audit(UP_DOWN, [0, 1]).require()
    assert not audit(UP_DOWN, [0, 2])
    with pytest.raises(AssertionError, match=r"illegal at step 1.*too long"):
        audit(UP_DOWN, [0, 2]).require()
    undecided = audit(UP_DOWN, [0, 1], time_limit=1e-9)
    assert (undecided.holds, undecided.settled_by[0]) == (None, "--time-limit")
    with pytest.raises(NotDecided):
        bool(undecided)


@pytest.mark.parametrize("form", ["%.18e", "repr", "%.6f", "%g", "%.3e", "%.10g", "%.3f", 8])
@pytest.mark.parametrize("shrinking", [False, True])
def test_honest_float_loops_are_legal(tmp_path, form, shrinking):
    data, system = decimal_data(0)
    trace = float_loop(data, visits=110, eta=lambda t: 0.1 / (1 + t * shrinking))
    path, step = saved(tmp_path, trace, form), "bounded" if shrinking else "constant"
    result = audit(system, path, step=step, step_bound="0.1")
    assert result.holds
    assert result.updates + result.repeats == 110
    assert audit(system, path, step_bound="0.09").holds is False


@pytest.mark.parametrize("form", ["%.18e", "repr", "%.6f", "%g"])
def test_honest_float32_loops_are_legal(tmp_path, form):
    data, system = decimal_data(1)
    trace = float_loop(data, np.float32)
    assert audit(system, trace, step_bound="0.1").precision == "float32"
    assert audit(system, saved(tmp_path, trace, form), step="constant", step_bound="0.1")
    assert audit(system, trace, step_bound="0.1", precision="float64").holds is False
    assert audit(system, trace.tolist(), step_bound="0.1")


def test_float16_is_known_by_its_type():
    data, system = decimal_data(1)
    trace = float_loop(data, np.float16, visits=40)
    assert audit(system, trace, order="cyclic", logged="visit", step_bound="0.1")


def test_rounding_errors_that_no_replay_repeats_are_traced_back(tmp_path):
    # The update is worked out in float64, and only the weights are float32.
    data, system = decimal_data(2)
    trace = float_loop(data, np.float32, visits=600, eta=lambda _: np.float64(0.37))
    assert audit(system, saved(tmp_path, trace, "%.6f"), step="constant", step_bound="0.37")


def test_a_start_that_was_rounded_in_print_is_found(tmp_path):
    data, system = decimal_data(2)
    start = np.random.default_rng(0).normal(size=4)
    trace = float_loop(data, eta=lambda _: 0.0123, start=start)
    result = audit(system, saved(tmp_path, trace, "%.3f"), step="constant", step_bound="0.0123")
    assert result.holds
    assert abs(np.array(result.model.start, float) - start).max() < 1e-4


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("form", ["%.18e", "repr", "%.6f"])
def test_honest_projections_are_legal(tmp_path, dtype, form):
    data, _ = decimal_data(1, 4, 3)
    b = (data @ [0.3, -1.7, 2.1]).round(2)
    system = System(data, b, relations="=", floats="decimal")
    path = saved(tmp_path, kaczmarz(data, b, dtype, 1.1), form)
    assert audit(system, path, relaxation="1.1")
    assert audit(system, path, relaxation="1.101").illegal.finding == "too short"


@pytest.mark.parametrize("form", ["%.18e", "repr", "%g"])
def test_an_exact_run_that_was_recorded_in_floats_is_legal(tmp_path, form):
    system = System(decimal_data(0)[0], floats="decimal", step_bound="0.1")
    trace = np.array(literal_run(system, 100).iterates, dtype=float)
    assert audit(system, saved(tmp_path, trace, form), step="constant")


@pytest.mark.parametrize(("form", "error"), [("%.18e", 1e-13), ("repr", 1e-13), ("%.6f", 1e-5)])
def test_a_small_error_in_a_float_trace_is_found(tmp_path, form, error):
    data, system = decimal_data(0)
    trace = float_loop(data)
    trace[70:, 2] += error
    result = audit(system, saved(tmp_path, trace, form), step_bound="0.1")
    assert (result.holds, result.illegal.step) == (False, 70)


def test_errors_too_small_to_show_in_one_step_add_up(tmp_path):
    data, system = decimal_data(0)
    trace = float_loop(data, eta=lambda _: 0.123456) + 1e-4 * np.arange(151)[:, None]
    result = audit(system, saved(tmp_path, trace, "%.3f"), step="constant", step_bound="0.123456")
    assert (result.holds, result.illegal.finding) == (False, "errors add up")


@pytest.mark.parametrize("last", ["2.1", "2.01", "2.000000001", f"{2 * 10**40 + 1}/{10**40}"])
@pytest.mark.parametrize("first", [["0", "1"], ["0.0", "1.0"]])
def test_few_digits_do_not_hide_a_long_step(first, last):
    result = audit(UP_DOWN, [*first, last], precision=None if "/" in last else "float64")
    assert (result.holds, result.illegal.step, result.illegal.finding) == (False, 2, "too long")


@pytest.mark.parametrize("form", ["%d", "%.1f", "%.6f", "repr"])
def test_a_tie_that_floats_compute_exactly(tmp_path, form):
    path, weak = (
        saved(tmp_path, np.array([[0.0], [1.0], [2.0]]), form),
        System([[1]], [1], relations=">="),
    )
    assert audit(System([[1]], [1]), path)
    for stated in ({"step": "constant"}, {"printed": "repr"}):
        result = audit(weak, path, **stated)
        assert (result.holds, result.illegal.finding) == (False, "not violated")
    # A first step a little short of 1 would print the same.
    result = audit(weak, path)
    assert (result.holds, result.doubtful) == (None, True)
    assert result.settled_by[:2] == ("--step", "--printed")


def test_a_trace_that_stands_still_is_not_put_down_to_rounding():
    options = {"order": "cyclic", "logged": "epoch", "step_bound": "0.001"}
    assert audit([[1]], ["0."] * 3, **options).holds is None
    assert audit([[1]], ["0."] * 3, **options, printed="%.0f").holds
    assert audit([[1]], ["0."] * 3, **options, printed="repr").holds is False


def test_below_a_power_of_ten_the_digits_are_finer():
    options = {"step": "constant", "printed": "%.2g"}
    assert audit(UP_DOWN, ["0", "10"], step_bound="10.4", **options)
    assert not audit(UP_DOWN, ["0", "10"], step_bound="9.9", **options)


@pytest.mark.parametrize("kind", [int, str])
def test_long_integers_get_no_allowance(kind):
    system = System([[2**70, 1]], [2**200])
    assert audit(system, [[kind(0), 0], [kind(2**70), 1]])
    assert not audit(system, [[kind(0), 0], [kind(2**70 + 1), 1]])


def test_numbers_past_the_range_of_floats():
    system = System([[10**400, 1], [-1, mpq(1, 10**400)]], [1, 0])
    assert audit(system, [[0, 0], [10**400, 1], [10**400 - 1, 1 + mpq(1, 10**400)]])
    assert not audit(system, [[0, 0], [10**400, 2]])
    assert audit(System([[1e200]], [1e300]), [0.0, 1e200], step="constant").holds is not False


def test_an_iterate_that_is_not_finite():
    result = audit(UP_DOWN, [0.0, 1.0, float("nan"), float("nan")])
    assert (result.holds, result.illegal.step, result.illegal.finding) == (False, 2, "not finite")
    assert audit(UP_DOWN, np.array([0, 3, np.inf])).illegal.step == 1
    assert audit(System([[40_000]], [2**40]), np.float16([0, 40_000, np.inf])).holds is None


def test_a_decision_that_only_rounding_explains():
    # In floats, ten steps of 0.1 fall short of 1, so an eleventh is taken.
    trace = np.cumsum([0] + [0.1] * 11)
    result = audit(System([[1]], [1], relations=">="), trace, step_bound="0.1")
    assert (result.holds, result.rounding_decisions) == (True, 1)
    assert result.first_rounding_decision.step == 11
    drifts = [Fraction(x) - Fraction(t, 10) for t, x in enumerate(trace)]
    assert result.drift.vector == (drifts[-1],)
    assert result.drift.max_squared == max(drift**2 for drift in drifts)


def test_the_first_iterate_outside_the_bound(cli, instance_file, tmp_path):
    trace = tmp_path / "trace.csv"
    trace.write_text("x\n0\n1/2\n3/4\n500\n")
    outcome = cli("audit", instance_file([[1], [-1]]), trace, "--json")
    assert (outcome.status, outcome.json["holds"], outcome.json["outside"]) == (1, False, 3)
    text = cli("audit", instance_file([[1], [-1]]), trace).out
    assert text.startswith("The run is illegal at step 2 (line 4): the move is along row 1, which")


def test_the_start_is_the_first_iterate_unless_one_is_stated():
    assert audit(UP_DOWN, [3, 4])
    assert audit(UP_DOWN, [0.1, 1.1], start="0.1")
    assert audit(UP_DOWN, [3, 4], start=0).illegal.finding == "wrong start"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"precision": "half"}, "float32"),
        ({"printed": "%s"}, "%.6f"),
        ({"logged": "batch"}, "an epoch"),
        ({"logged": "epoch"}, "--order cyclic or --visits"),
        ({"order": "shuffled"}, "--visits"),
        ({"order": "cyclic", "step": "bounded", "logged": "epoch"}, "one a line"),
        ({"visits": [1], "logged": "epoch"}, "only 1 are listed"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        audit(UP_DOWN, [0, 1], **options)


def test_points_and_labels():
    X, y, trace = [[1], [2]], [1, 0], [[0, 0], [1, 1]]
    assert all([audit(X, y, trace), audit(X, trace, y=y), audit(X, y, trace=trace)])
    with pytest.raises(TypeError, match="a trace"):
        audit(X, y=y)


def test_a_numpy_loop_on_iris_fits_at_every_step(shared, tmp_path):
    classes = {"positive": "Iris-versicolor", "negative": "Iris-virginica"}
    system = load(shared / "data/csv/iris.data", label=5, **classes)
    trace = float_loop(np.array(system.A, dtype=float), visits=5000)
    for form in ("%.18e", "%.6f"):
        assert audit(system, saved(tmp_path, trace, form), step="constant", step_bound="0.1")
    assert 0 < audit(system, trace).drift.max_squared < 1e-26


@pytest.mark.parametrize("narrow", ["data", "rate", "product"])
def test_float32_operands_with_float64_weights(narrow):
    data, system = decimal_data(0)
    rows = data if narrow == "rate" else data.astype(np.float32)
    rate = {"data": np.float64(0.1), "rate": np.float64(np.float32(0.1)), "product": 0.1}[narrow]
    trace = [np.zeros(4)]
    for a in rows:
        trace.append(trace[-1] + rate * a * (a @ trace[-1] <= 0))
    result = audit(system, trace, step="constant", step_bound="0.1")
    assert (result.holds, result.precision) == (True, "mixed")
    assert not audit(system, trace, step="constant", step_bound="0.1", precision="float64")
    # An error that small is not excused unless the precision is stated, nor is it blamed.
    trace = np.array(trace) * (1 + 1e-9)
    assert "--precision" in audit(system, trace, step="constant", step_bound="0.1").settled_by
    assert audit(system, trace, step="constant", step_bound="0.1", precision="mixed")


def test_numbers_that_were_rounded_and_then_written_at_length(tmp_path):
    data = np.random.default_rng(0).normal(size=(9, 3))
    rounded = float_loop(data, visits=20).round(3)
    for trace in (saved(tmp_path, rounded, "%.18e"), rounded.astype(np.float32).tolist()):
        assert audit(data, trace, step="constant", step_bound=0.1).holds is not False
        assert audit(data, trace, step="constant", step_bound=0.1, printed="%.3f")


def test_a_trace_with_no_move_in_it_checks_nothing():
    assert audit(UP_DOWN, [0], order="cyclic").holds is None
    assert audit(UP_DOWN, [0, 0, 0], order="cyclic", step="bounded").holds is None
    assert audit([[1]], [1])
