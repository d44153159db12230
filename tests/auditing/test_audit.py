from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import InputError, StepModel, System, audit, load
from exactbound.commands import run as run_module
from tests.runs.reference import dot, literal_run, random_system

UP_DOWN = System([[1], [-1]], [5, 0])


@pytest.fixture
def no_bound(monkeypatch):
    monkeypatch.setattr(run_module, "usual_methods", list)


def decimal_data(seed, count=25, dimension=4):
    data = np.random.default_rng(seed).integers(-79, 80, (count, dimension)) / 10
    return data, System(data, floats="decimal")


def float_loop(data, dtype=np.float64, visits=150, eta=lambda _t: 0.1):
    """A plain perceptron that records x at every visit, whether or not it updates."""
    A, x = data.astype(dtype), np.zeros(data.shape[1], dtype)
    trace = [x]
    for t in range(visits):
        if A[t % len(A)] @ x <= 0:
            x = x + dtype(eta(t)) * A[t % len(A)]
        trace.append(x)
    return np.array(trace)


def kaczmarz(A, b, dtype, relaxation=1.0):
    A, b, trace = A.astype(dtype), b.astype(dtype), [np.zeros(A.shape[1], dtype)]
    for t in range(150):
        a, x = A[t % len(A)], trace[-1]
        trace.append(x + dtype(relaxation) * (b[t % len(A)] - a @ x) / (a @ a) * a)
    return np.array(trace)


def saved(tmp_path, trace, fmt):
    path = tmp_path / "trace.csv"
    if fmt == "repr":
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in trace))
    elif isinstance(fmt, int):
        return saved(tmp_path, trace.round(fmt), "repr")
    else:
        np.savetxt(path, trace, fmt)
    return path


def legal(system, model, x, y):
    for side in system.sides:
        eta = dot(side.a, [q - p for p, q in zip(x, y)]) / side.norm_squared
        if model.allows(side, x, eta) and model.step(side, x, eta) == y:
            return True
    return x == y


@pytest.mark.parametrize("step", ["bounded", "constant", "projection"])
def test_exact_traces_match_the_literal_check(no_bound, step):
    source, verdicts = Random(step), set()
    for _ in range(120):
        system = random_system(source)
        model = StepModel.of(system, step=step)
        run = literal_run(system, 6, relaxation=1 if step == "projection" else None)
        trace = [tuple(map(mpq, x)) for x in run.iterates]
        size = source.choice([1, 1, mpq(1, 2), -1, mpq(1, 10**30), 1 + mpq(1, 10**30)])
        trace.append(tuple(p + size * q for p, q in zip(trace[-1], source.choice(system.A))))
        wrong = [t for t, pair in enumerate(pairwise(trace), 1) if not legal(system, model, *pair)]
        result = audit(system, trace, step=step)
        assert result.holds == (not wrong), (system.A, system.b, trace)
        assert (result.illegal and [result.illegal.step]) == (wrong or None)
        verdicts.add(result.illegal and result.illegal.finding)
    assert verdicts >= {None, "no row fits", "not violated", "too long"}


@pytest.mark.parametrize("fmt", ["%.18e", "repr", "%.6f", "%g", "%.3e", "%.10g", "%.3f", 8])
@pytest.mark.parametrize("shrinking", [False, True])
def test_honest_float_loops_are_legal(no_bound, tmp_path, fmt, shrinking):
    for seed in range(3):
        data, system = decimal_data(seed)
        trace = float_loop(data, eta=lambda t: 0.1 / (1 + t * shrinking))
        path, step = saved(tmp_path, trace, fmt), "bounded" if shrinking else "constant"
        result = audit(system, path, step=step, step_bound="0.1")
        assert result.holds, (seed, result.illegal)
        assert result.updates + result.repeats == 150
        assert audit(system, path, step_bound="0.09").holds is False


@pytest.mark.parametrize("fmt", ["%.18e", "repr", "%.6f", "%g"])
def test_honest_float32_loops_are_never_called_illegal(no_bound, tmp_path, fmt):
    for seed in range(3):
        data, system = decimal_data(seed)
        trace = float_loop(data, np.float32)
        path = saved(tmp_path, trace, fmt)
        assert audit(system, trace, step_bound="0.1").precision == "float32"
        assert audit(system, path, step_bound="0.1", precision="float32").holds
        assert audit(system, path, step_bound="0.1").holds is not False
    assert audit(system, trace, step_bound="0.1", precision="float64").holds is False
    assert audit(system, trace.tolist(), step_bound="0.1").holds


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("fmt", ["%.18e", "repr", "%.6f"])
def test_honest_projections_are_legal(no_bound, tmp_path, dtype, fmt):
    data, _ = decimal_data(1, 4, 3)
    b = (data @ [0.3, -1.7, 2.1]).round(2)
    system = System(data, b, relations="=", floats="decimal")
    path = saved(tmp_path, kaczmarz(data, b, dtype, 1.1), fmt)
    assert audit(system, path, relaxation="1.1", precision=dtype.__name__).holds
    assert audit(system, path, relaxation="1.101").illegal.finding == "too short"


@pytest.mark.parametrize("fmt", ["%.18e", "repr", "%g"])
def test_an_exact_run_that_was_recorded_in_floats_is_legal(no_bound, tmp_path, fmt):
    system = System(decimal_data(0)[0], floats="decimal", step_bound="0.1")
    trace = np.array(literal_run(system, 100).iterates, dtype=float)
    assert audit(system, saved(tmp_path, trace, fmt), step="constant").holds


@pytest.mark.parametrize(("fmt", "error"), [("%.18e", 1e-13), ("repr", 1e-13), ("%.6f", 1e-5)])
def test_a_small_error_in_a_float_trace_is_found(no_bound, tmp_path, fmt, error):
    data, system = decimal_data(0)
    trace = float_loop(data)
    trace[70:, 2] += error
    result = audit(system, saved(tmp_path, trace, fmt), step_bound="0.1")
    assert (result.holds, result.illegal.step) == (False, 70)


@pytest.mark.parametrize(
    "last",
    ["2.1", "2.01", "2.000001", "2.000000001", "2.000000000000002", f"{2 * 10**40 + 1}/{10**40}"],
)
@pytest.mark.parametrize("first", [["0", "1"], ["0.0", "1.0"]])
def test_few_digits_do_not_excuse_a_long_step(first, last):
    result = audit(UP_DOWN, [*first, last])
    assert (result.holds, result.illegal.step, result.illegal.finding) == (False, 2, "too long")


@pytest.mark.parametrize("fmt", ["%d", "%.1f", "%.6f", "%.18e", "repr"])
def test_a_tie_that_floats_compute_exactly_is_not_excused(tmp_path, fmt):
    path = saved(tmp_path, np.array([[0.0], [1.0], [2.0]]), fmt)
    assert audit(System([[1]], [1], relations=">"), path).holds
    assert audit(System([[1]], [1], relations=">="), path).illegal.finding == "not violated"


def test_long_integers_get_no_allowance():
    system = System([[2**70, 1]], [2**200])
    assert audit(system, [[0, 0], [2**70, 1]]).holds
    assert audit(system, [[0, 0], [2**70 + 1, 1]]).holds is False


def test_a_trace_that_may_be_coarsely_printed_is_not_decided(cli, instance_file, tmp_path):
    data, _ = decimal_data(0)
    arguments = "audit", instance_file(data.tolist()), saved(tmp_path, float_loop(data), "%.1f")
    outcome = cli(*arguments)
    assert outcome.status == 3
    assert "--printed %.1f" in outcome.out
    assert cli(*arguments, "--printed", "%.1f").status == 0
    assert cli(*arguments, "--printed", "repr").status == 1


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
    assert audit(UP_DOWN, [3, 4]).holds
    assert audit(UP_DOWN, [0.1, 1.1], start="0.1").holds
    assert audit(UP_DOWN, [3, 4], start=0).illegal.finding == "wrong start"


@pytest.mark.parametrize(
    "text",
    [
        "0,0\n1,-500\n",
        "x2,loss,x1\n0,9,0\n-500,8,1\n",
        "Step;u;v\n0;0,0;0,0\n1;1,0;−500,0\n",
        "# weights\n0 0\n1 -500\n",
    ],
)
def test_traces_as_people_save_them(tmp_path, text):
    (path := tmp_path / "trace.csv").write_text(text, encoding="utf-8")
    result = audit(System([[1, -500]]), path, step="constant")
    assert (result.holds, result.updates) == (True, 1)


def test_the_time_limit_leaves_the_audit_undecided():
    assert audit(UP_DOWN, [0, 1], time_limit=1e-9).holds is None


@pytest.mark.parametrize(
    ("trace", "options", "message"),
    [
        ([], {}, "no iterates"),
        ([[0], [1, 2]], {}, "x1 has 2 entries"),
        ([0.0, float("nan")], {}, "x1.*not a finite"),
        (["0", "1/0"], {}, "x1.*divides by zero"),
        (["0", "one"], {}, "x1.*not a number"),
        ([0, None], {}, "x1"),
        (7, {}, "must be a list"),
        ([0], {"precision": "half"}, "float32"),
        ([0], {"printed": "%s"}, "%.6f"),
        (["0", "1/2"], {"precision": "float32"}, "exact"),
    ],
)
def test_bad_traces_are_refused(trace, options, message):
    with pytest.raises(InputError, match=message):
        audit(UP_DOWN, trace, **options)


def test_a_numpy_loop_on_iris_fits_at_every_step(shared, tmp_path):
    classes = {"positive": "Iris-versicolor", "negative": "Iris-virginica"}
    system = load(shared / "data/csv/iris.data", label=5, **classes)
    trace = float_loop(np.array(system.A, dtype=float), visits=5000)
    for fmt in ("%.18e", "%.6f"):
        assert audit(system, saved(tmp_path, trace, fmt), step="constant", step_bound="0.1").holds
    assert 0 < audit(system, trace).drift.max_squared < 1e-26


def test_a_first_line_that_counts_its_columns(tmp_path):
    system, path = System([[1, 1, 1]], [50]), tmp_path / "trace.csv"
    path.write_text("0,1,2\n" + "".join(f"{t}.5,{t + 1}.5,{t + 2}.5\n" for t in range(12)))
    assert audit(system, path).updates == 12
    path.write_text("0,1,2\n0,0,0\n1,1,1\n")
    for start in (None, 0):
        with pytest.raises(InputError, match="line 1 could be x₀ or the names"):
            audit(system, path, start=start)
    assert audit(system, path, start="0,1,2").illegal.step == 1


def test_a_short_rounded_trace_is_not_called_illegal(no_bound):
    first, second = ["0.8924213", "-2.1725449"], ["3.5819787", "-9.5084551"]
    trace = [["0.0", "0.0"], ["0.008924", "-0.021725"], *[["0.044744", "-0.11681"]] * 4]
    assert audit(System([first, second], [9, 9]), trace, step_bound="0.01").holds
    # Rounded to six decimals, the noise of float32 looks like a slip.
    trace, system = ["1.0", "0.569999"], System([["-4.3"]], [0])
    assert audit(system, trace, step_bound="0.1", precision="float32").holds is None
    assert audit(system, trace, step_bound="0.1", precision="float64").holds is False


def test_one_or_two_significant_digits_are_no_excuse(no_bound):
    assert audit(System([[-1, -1]], [9]), [[1.5, 1.5], [0.99, 0.99]], step_bound=0.5).holds is False
    assert audit(System([[2, 0, 4]]), [["1", "7", "-4"], ["3", "7", "0.03"]]).holds is False


def test_a_trace_saved_by_numpy(no_bound, tmp_path):
    data, system = decimal_data(0)
    np.save(path := tmp_path / "trace.npy", float_loop(data, np.float32))
    result = audit(system, path, step_bound="0.1")
    assert (result.holds, result.precision) == (True, "float32")
    np.save(path, 3.0)
    with pytest.raises(InputError, match="the trace"):
        audit(system, path)
