"""Shards, executors and checkpoints all give one answer, down to the rows that attain it."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import combinations, pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pytest

from exactbound import InputError, System, certify, kappa
from exactbound.support.budget import Budget
from exactbound.volumes import find_kappas, shards
from exactbound.volumes.checkpoint import Checkpoint
from exactbound.volumes.cluster import Cluster

ROWS = np.random.default_rng(0).integers(-9, 10, (60, 6)).tolist()
LONG_ROWS = np.random.default_rng(0).integers(-999, 1000, (260, 5)).tolist()
FIXTURE = Path(__file__).with_name("checkpoint-v1.json")


class Interrupting(ThreadPoolExecutor):
    """Presses Ctrl-C after so many shards have been handed out."""

    def __init__(self, allowed):
        super().__init__(1)
        self.allowed, self.count = allowed, 0

    def submit(self, *arguments):
        self.count += 1
        if self.count > self.allowed:
            raise KeyboardInterrupt
        return super().submit(*arguments)


@pytest.mark.parametrize(("lines", "rank"), [(9, 3), (12, 5), (8, 8)])
def test_shards_cut_the_paths_without_gap_or_overlap(lines, rank, monkeypatch):
    monkeypatch.setattr(shards, "SHORTEST_SHARD", 100)
    cuts = shards.Shards(lines, rank)
    starts = [cuts.start(shard) for shard in range(len(cuts) + 1)]
    paths = list(combinations(range(lines), rank - 2))
    assert len(cuts) > 1
    assert [p for first, last in pairwise(starts) for p in paths if first <= p < last] == paths


@pytest.mark.parametrize(("lines", "rank"), [(6, 2), (9, 3), (12, 5), (10, 7)])
def test_the_boxes_of_the_shards_hold_each_basis_once(lines, rank, monkeypatch):
    monkeypatch.setattr(shards, "SHORTEST_SHARD", 100)
    cuts, bases = shards.Shards(lines, rank), list(combinations(range(lines), rank))
    starts = [cuts.start(shard) for shard in range(len(cuts) + 1)]
    boxes = [box for ends in pairwise(starts) for box in shards.boxes(*ends, lines)]
    held = [b for box in boxes for b in bases if all(i in range(*r) for i, r in zip(b, box))]
    assert held == bases


def test_any_number_of_threads_gives_the_same_rows():
    answers = {find_kappas(System(ROWS), Budget(), Cluster(workers=n)) for n in (1, 2, 7)}
    assert len(answers) == 1


def test_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert certify(System(ROWS), executor=pool) == certify(System(ROWS))


def test_resuming_does_only_what_is_left(tmp_path):
    path, system = tmp_path / "saved.json", System(ROWS)
    with Interrupting(allowed=10**6) as whole:
        expected = kappa(system, executor=whole)
    with Interrupting(allowed=9) as first, pytest.raises(KeyboardInterrupt):
        kappa(system, executor=first, checkpoint=path)
    with Interrupting(allowed=10**6) as second:
        assert kappa(system, executor=second, checkpoint=path) == expected
    assert 0 < second.count < whole.count


def test_an_interrupt_at_any_line_of_a_merge_loses_no_record(tmp_path):
    def interrupt_after(lines):
        def trace(frame, event, _):
            nonlocal lines
            if frame.f_code.co_name != "_merge":
                return None
            if (lines := lines - (event == "line")) < 0:
                raise KeyboardInterrupt
            return trace

        return trace

    system, tracer = System(ROWS), sys.gettrace()
    expected = kappa(system).normalised_squared
    for lines in range(12):
        sys.settrace(interrupt_after(lines))
        with pytest.raises(KeyboardInterrupt):
            kappa(system, checkpoint=tmp_path / str(lines))
        sys.settrace(tracer)
        assert kappa(system, checkpoint=tmp_path / str(lines)).normalised_squared == expected


def test_a_version_1_checkpoint_resumes(tmp_path):
    path = tmp_path / "saved.json"
    path.write_bytes(FIXTURE.read_bytes())
    with Interrupting(allowed=10**6) as resumed:
        found = kappa(System(ROWS), executor=resumed, checkpoint=path)
    assert found.normalised_squared == kappa(System(ROWS)).normalised_squared
    assert 0 < resumed.count < len(shards.Shards(60, 6))


@pytest.mark.parametrize(
    ("spoil", "rows", "message"),
    [
        (lambda text: text, ROWS[1:], "another instance"),
        (lambda text: text[:-40], ROWS, "damaged"),
        (lambda text: text.replace("[[[0, ", "[[[1, "), ROWS, "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), ROWS, "version"),
        (lambda text: "[" * 100_000, ROWS, "damaged"),
        (lambda text: "my thesis", ROWS, "not a checkpoint"),
    ],
)
def test_a_wrong_checkpoint_is_refused_and_left_alone(spoil, rows, message, tmp_path):
    path = tmp_path / "saved.json"
    path.write_text(text := spoil(FIXTURE.read_text()))
    with pytest.raises(InputError, match=message):
        kappa(System(rows), checkpoint=path)
    assert path.read_text() == text


def start(*arguments):
    command = [sys.executable, "-m", "exactbound", *map(str, arguments)]
    return subprocess.Popen(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A shell makes its background jobs ignore Ctrl-C, and their children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def wait_for_progress(path, process):
    """Return once the checkpoint has moved on from where it stands."""
    before = path.read_text() if path.exists() else ""
    while not path.exists() or path.read_text() == before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_saves_and_exits_130(instance_file, tmp_path):
    rows = np.random.default_rng(0).normal(size=(900, 5)).tolist()
    process = start("kappa", instance_file(rows), "--checkpoint", tmp_path / "saved.json")
    wait_for_progress(tmp_path / "saved.json", process)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    assert json.loads((tmp_path / "saved.json").read_text())["searches"]


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_dask_survives_a_killed_worker_and_a_killed_driver(instance_file, tmp_path):
    distributed = pytest.importorskip("distributed")
    instance, saved = instance_file(LONG_ROWS), tmp_path / "saved.json"
    certify(instance, output=tmp_path / "local.json")
    cluster = distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        arguments = ["certify", instance, "--scheduler", cluster.scheduler_address]
        arguments += ["--checkpoint", saved, "-o", tmp_path / "dask.json"]
        victim = min(client.run(os.getpid).values())
        driver = start(*arguments)
        wait_for_progress(saved, driver)
        driver.kill()
        driver.communicate()
        stages = next(iter(Checkpoint(saved, System(LONG_ROWS)).searches.values()))
        assert stages[-1][0][0] < 100
        driver = start(*arguments)
        wait_for_progress(saved, driver)
        os.kill(victim, signal.SIGKILL)
        errors = driver.communicate()[1]
        assert driver.returncode == 0, errors
    assert (tmp_path / "dask.json").read_bytes() == (tmp_path / "local.json").read_bytes()


def test_a_dask_client_serves_as_an_executor():
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "n_workers": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.Client(protocol="tcp", **options) as client:
        assert kappa(ROWS, executor=client) == kappa(ROWS)
        assert client.run(lambda dask_worker: dask_worker.state.executed_count).popitem()[1]
    with pytest.raises(InputError, match="must be open"):
        kappa(ROWS, executor=client)


def test_anything_else_is_refused_as_an_executor():
    with pytest.raises(InputError, match="not str; a scheduler's address"):
        kappa(ROWS, executor="an address")
