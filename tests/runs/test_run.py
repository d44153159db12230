import subprocess
import sys
from fractions import Fraction
from random import Random

import pytest
from gmpy2 import mpq

from exactbound import InputError, StepModel, System, audit, certify, run
from exactbound.bounds.base import Bound
from exactbound.certificate import write_certificate
from exactbound.commands.run import Best
from exactbound.witness.run import Block, Move, replay
from tests.runs.reference import dot, literal_run, random_system

ZIGZAG = [[18, 1], [-18, 0], [0, -1]]


def test_json_has_the_fixed_keys(cli, instance_file):
    outcome = cli("run", instance_file([[1], [-1]]), "--steps", "1e30", "--json")
    assert outcome.status == 0
    expected = {"steps": 10**30, "x": ["0"], "max_norm_squared": "1"}
    assert outcome.json.items() >= {**expected, "cycle": {"start": 0, "period": 2}}.items()
    assert cli("run", instance_file([[1]]), "--steps", 5, "--json").json["cycle"] is None


def test_the_counterexample_to_theorem_6_1():
    result = run(System(ZIGZAG), steps=650, order="first")
    assert result.x == (0, 325)
    assert 105300 < result.max_norm_squared <= result.bound.norm_squared


def test_the_tie_rule():
    assert run(System([[1]], [2], relations=">"), steps=9).steps == 3
    assert run(System([[1]], [2], relations=">="), steps=9).steps == 2


def test_the_best_iterate_counts_rows_rather_than_sides():
    source = Random(2)
    for _ in range(15):
        system = random_system(source)
        expected, result = literal_run(system, 20), run(system, steps=20)
        step = expected.satisfied.index(max(expected.satisfied))
        assert result.best == Best(step, expected.satisfied[step], expected.iterates[step])
        assert result.satisfied == expected.satisfied[-1]


def test_a_zero_row_that_stays_violated_is_named(cli, instance_file):
    path = instance_file([[0], [1], [0]], b=[0, 0, -1])
    outcome = cli("run", path, "--steps", 9)
    assert "stops after 1 update, with every nonzero row satisfied" in outcome.out
    assert "Still violated: row 1." in outcome.out
    assert run(System([[0]]), steps=10**9).stuck_rows == (0,)


def test_growing_denominators_stop_at_the_stated_size(cli, instance_file):
    path = instance_file([[1, 2], [4, 1]], b=[1, 1], relations=["=", "="])
    arguments = "run", path, "--steps", 10**6, "--step", "projection", "--max-digits", 50
    outcome = cli(*arguments)
    assert outcome.status == 3
    assert "passes 50 digits" in outcome.out
    x = cli(*arguments, "--json").json["x"]
    assert 10**45 < max(Fraction(entry).denominator for entry in x) <= 10**50


def test_cimmino_averages_the_projections():
    system = System([[1, 0], [0, 2], [1, 1]], [3, 6, -1], relations=">=")
    assert run(system, steps=1, step="projection", batch="all").x == (1, 1)


@pytest.mark.parametrize(
    ("schedule", "end"),
    [
        ("harmonic", "25/12"),
        ("halving", "15/8"),
        ("1, 0", 2),
        (lambda step: Fraction(step, 10), 1),
        (iter(["1/3", 0]), "1/3"),
    ],
)
def test_schedules(schedule, end):
    assert run(System([[1]], [9]), steps=4, schedule=schedule).x == (mpq(end),)


def test_an_oracle_picks_rows_and_sizes():
    system = System([[1, 0], [0, 1]], [5, 5])
    result = run(system, steps=9, oracle=lambda x: None if x[0] else (0, "1/2") if x[1] else 1)
    assert (result.steps, result.x, result.stopped) == (2, (mpq(1, 2), 1), "ended")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"oracle": lambda x: 1}, "no violated"),
        ({"oracle": lambda x: 7}, "no violated"),
        ({"oracle": lambda x: (0, 2)}, "not between 0 and"),
        ({"oracle": lambda x: (0, "1/2"), "step": "constant"}, "full size"),
        ({"oracle": lambda x: 0, "order": "first"}, "no order"),
        ({"schedule": [2]}, "not between 0 and"),
        ({"schedule": "often"}, "harmonic"),
        ({"schedule": "halving", "step": "projection"}, "bounded steps"),
        ({"order": "last"}, "cyclic"),
        ({"seed": 1}, "random order"),
        ({"batch": 0}, "at least 1"),
        ({"steps": -1}, "at least 0"),
        ({"steps": None}, "how many steps"),
        ({"plot": "run.pdf"}, ".png or .svg"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        run(System([[1], [1]], [0, -5]), **{"steps": 3, **options})


def test_a_trace_is_read_back_by_audit(tmp_path):
    source, path = Random(4), tmp_path / "trace.csv"
    for _ in range(15):
        system, step = random_system(source), source.choice(["constant", "projection"])
        result = run(system, steps=25, step=step, trace=path)
        assert len(path.read_text().splitlines()) == result.steps + 1
        checked = audit(system, path, step=step)
        assert checked.holds
        assert checked.updates + checked.repeats == result.steps


def test_a_failed_run_leaves_the_old_trace(tmp_path):
    path = tmp_path / "trace.csv"
    path.write_text("old")
    with pytest.raises(InputError, match="past the limit"):
        run(System([[1], [-1]]), steps=10**12, trace=path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_trace_may_not_replace_the_input(cli, instance_file):
    path = instance_file([[1]])
    assert cli("run", path, "--steps", 1, "--trace", path).status == 2


def test_the_time_limit_leaves_the_run_undecided():
    result = run(System([[1]], [10**30]), steps=10**30, time_limit=1e-9)
    assert (result.stopped, result.status) == ("time", 3)


def test_a_false_bound_is_never_shown(monkeypatch):
    monkeypatch.setattr("exactbound.bounds.ladder.bound", lambda _: Bound("false", "", mpq(1, 2)))
    with pytest.raises(AssertionError):
        run(System([[1]]), steps=1)
    with pytest.raises(AssertionError):
        str(audit(System([[1]]), [[0], [1]]))


def test_audits_and_long_runs_show_the_bound_that_certify_does():
    source = Random(1)
    system = System([[source.randint(-99, 99) for _ in range(4)] for _ in range(60)])
    best = certify(system).bound
    assert best.method == "ladder"
    assert audit(system, [[0] * 4]).bound == run(system, steps=20_000, order="first").bound == best


def test_a_small_run_does_not_load_numba(instance_file):
    source = Random(1)
    A = [[source.randint(-99, 99) for _ in range(4)] for _ in range(60)]
    code = "import sys, exactbound as e; e.run(sys.argv[1], steps=100); print(list(sys.modules))"
    command = [sys.executable, "-c", code, instance_file(A)]
    modules = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "'gmpy2'" in modules
    assert "'numba'" not in modules


@pytest.fixture
def certify_witness(tmp_path):
    def write(system, *blocks, **changes):
        model, path = StepModel.of(system), tmp_path / "certificate.json"
        write_certificate(path, system, model, [replay(system, model, blocks).claim() | changes])
        return path

    return write


def test_a_witness_is_replayed_whole_or_step_by_step(certify_witness, cli, instance_file, tmp_path):
    system, trace = System(ZIGZAG), tmp_path / "trace.csv"
    out = Block(300, (Move(1, mpq(1)), Move(0, mpq(1))))
    path = certify_witness(system, out, Block(1, (Move(2, mpq(2)),)))
    whole, singly = run(system, witness=path), run(system, witness=path, trace=trace)
    for key in ("steps", "x", "max_norm_squared", "max_norm_step"):
        assert getattr(whole, key) == getattr(singly, key)
    assert whole.max_norm_squared > dot(whole.x, whole.x)
    assert audit(system, trace).updates == 602
    assert run(system, witness=path, steps=2).x == (0, 1)
    assert cli("run", instance_file(ZIGZAG), "--witness", path, "--json").json["steps"] == 602


def test_a_witness_of_astronomical_length(certify_witness):
    system = System([[1]], [10**20])
    result = run(system, witness=certify_witness(system, Block(1, (Move(0, mpq(10**20)),))))
    assert (result.steps, result.max_norm_squared) == (10**20, 10**40)


def test_a_wrong_witness_is_refused(certify_witness):
    system, step = System([[1]]), Block(1, (Move(0, mpq(1)),))
    with pytest.raises(InputError, match="another system"):
        run(System([[2]]), witness=certify_witness(system, step))
    with pytest.raises(InputError, match="options differ"):
        run(system, witness=certify_witness(system, step), step_bound=2)
    with pytest.raises(InputError, match="does not end"):
        run(system, witness=certify_witness(system, step, norm_squared="2"))
    with pytest.raises(InputError, match="not legal"):
        run(system, witness=certify_witness(system, run=[{"repeat": "2", "moves": [[0, "1"]]}]))


@pytest.mark.parametrize("text", [None, "", "[]", "{}", '{"instance": 1, "model": 1}'])
def test_a_file_that_is_no_certificate_is_bad_input(cli, instance_file, tmp_path, text):
    if text is not None:
        (tmp_path / "certificate.json").write_text(text)
    assert cli("run", instance_file([[1]]), "--witness", tmp_path / "certificate.json").status == 2


def test_a_plot_gets_a_bounded_sample_of_the_iterates(monkeypatch, tmp_path):
    calls = []
    monkeypatch.setattr("exactbound.report.plots.plot_run", lambda *given: calls.append(given))
    result = run(System([[1]], [10**6]), steps=5001, plot=tmp_path / "run.svg")
    ((_, samples, bound_squared, _),) = calls
    assert 500 < len(samples) < 2000
    assert (samples[0][0], samples[-1][0], bound_squared) == (0, 5001, result.bound.norm_squared)
    assert all(x == (step,) for step, x in samples)


def test_a_result_prints_as_the_command_does(cli, instance_file):
    path = instance_file(ZIGZAG)
    printed = cli("run", path, "--steps", 9, "--order", "shuffled", "--seed", 3).out
    assert printed == f"{run(path, steps=9, order='shuffled', seed=3)}\n"
    assert run([[0], [1]], [0, 1], steps=99).stopped == "satisfied"


@pytest.mark.parametrize(
    ("options", "method"),
    [
        ({}, "epochs"),
        ({"order": "shuffled", "step": "projection"}, "epochs"),
        ({"visits": [*range(40, 0, -1), 1, 2]}, "epochs"),
        ({"order": "most-violated"}, "most-violated"),
        ({"visits": [*range(40, 0, -1), 1, 1]}, None),
        ({"order": "random"}, None),
        ({"order": "first"}, None),
        ({"batch": 2}, None),
        ({"schedule": "halving"}, None),
        ({"oracle": lambda x: None}, None),
    ],
)
def test_the_bound_of_an_order_is_quoted_only_for_runs_in_that_order(options, method):
    source = Random(0)
    A = [[source.randint(-99, 99) for _ in range(6)] for _ in range(40)]
    quoted = run(System(A, [1] * 40), steps=9, **options).bound.method
    assert quoted == method if method else quoted not in ("epochs", "most-violated", "random")
