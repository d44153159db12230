"""The checker as a program: its statuses, and a bare copy in little memory."""

import ast
import json
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from exactbound import checker
from exactbound.checker.__main__ import main
from tests.checker.building import FIXTURES, certificate
from tests.checker.test_parser import BAD, GOOD, LADDER, claiming

PACKAGE = Path(checker.__file__).parent


@pytest.mark.parametrize("name", ["empty", "nested", "an unknown method", "version 3"])
def test_a_malformed_file_has_status_2(cli, tmp_path, name):
    path = tmp_path / "bad.json"
    path.write_text(BAD[name], encoding="utf-8")
    outcome = cli("verify", path)
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err.startswith(f"error: {path}: ")
    assert len(outcome.err) < 500


def test_damaged_bytes_never_crash(cli, tmp_path):
    rng, path, statuses = random.Random(5), tmp_path / "damaged.json", set()
    for _ in range(400):
        data = bytearray(GOOD.encode())
        for _ in range(rng.randint(1, 2)):
            start = rng.randrange(len(data))
            data[start : start + rng.randint(0, 2)] = rng.choices(b'0159-/"[]{},:e.\xff\0')
        path.write_bytes(data)
        statuses.add(cli("verify", path).status)
    assert statuses == {0, 1, 2}


@pytest.fixture
def alone(tmp_path):
    """Run a copy of the checker with no installed package in reach, in 200 MB."""
    resource = pytest.importorskip("resource")
    shutil.copytree(PACKAGE, tmp_path / "checker")

    def run(content, *arguments, output=subprocess.PIPE):
        (tmp_path / "c.json").write_text(content, encoding="utf-8")
        return subprocess.run(
            [sys.executable, "-E", "-S", "-m", "checker", "c.json", *arguments],
            cwd=tmp_path,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20)),
            stdout=output,
            stderr=output,
            text=True,
            timeout=60,
        )

    return run


@pytest.mark.parametrize(
    ("content", "status"),
    [
        *((path.read_text(), 0) for path in FIXTURES[:1]),
        (GOOD, 0),
        (claiming(LADDER, {**LADDER, "norm_squared": "49"}, LADDER), 1),
        (claiming({"method": "bitlength", "norm_squared": None, "log2_norm": -(10**4000)}), 1),
        (claiming({"method": "horizon", "norm_squared": "1", "steps": 10**4000}), 1),
        (BAD["nested"], 2),
        (BAD['the number "1e999999999'], 2),
        (BAD["a declared size"], 2),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_the_checker_runs_alone(alone, content, status):
    outcome = alone(content)
    assert outcome.returncode == status
    assert "Traceback" not in outcome.stderr


def test_alone_it_checks_one_method(alone):
    content = claiming(LADDER, {"method": "bitlength", "norm_squared": None, "log2_norm": 1})
    assert "1 of 2 claims" in alone(content, "ladder").stdout
    assert [alone(content, name).returncode for name in ("ladder", "bitlength", "x")] == [0, 1, 2]


def test_alone_a_failed_write_is_not_a_verdict(alone):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed, Path(os.devnull).open() as unwritable:
        assert [alone(GOOD, output=each).returncode for each in (closed, unwritable)] == [141, 2]


def test_alone_each_search_states_its_size(capsys):
    assert {main([str(path)]) for path in FIXTURES} == {0}
    said = capsys.readouterr().err
    for what in ("subsets", "parts of a basis", "sets", "states", "cuts", "moves", "rows"):
        assert re.search(rf"up to \d+ {what}: ", said), what


def test_alone_a_full_memory_is_not_a_verdict(alone):
    data = certificate([[1]], ["9" * 50_001], x0=["9" * 50_000], step="constant")
    claim = {"method": "orbit", "norm_squared": "1", "ranges": [], "states": 10**9, "horizon": None}
    assert alone(json.dumps({**data, "claims": [claim]})).returncode == 3


@pytest.mark.parametrize(("error", "status"), [(ZeroDivisionError, 70), (RecursionError, 3)])
def test_alone_a_crash_is_not_a_rejection(monkeypatch, error, status):
    def crash(*_):
        raise error

    monkeypatch.setattr("exactbound.checker.arithmetic.isqrt", crash)
    assert main([str(FIXTURES[0])]) == status


@pytest.mark.parametrize("path", sorted(PACKAGE.rglob("*.py")), ids=lambda path: path.name)
def test_the_checker_has_no_float_and_no_dependency(path):
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    modules = {node.module for node in imports if node.level == 0}
    modules |= {name.name for node in nodes if isinstance(node, ast.Import) for name in node.names}
    assert {module.split(".")[0] for module in modules} <= sys.stdlib_module_names
    assert not [node for node in nodes if isinstance(getattr(node, "value", None), float)]
    assert not [node for node in nodes if getattr(node, "id", None) == "float"]
