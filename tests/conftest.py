import json
import math
import os
from pathlib import Path
from typing import NamedTuple

import pytest

from exactbound.cli.main import execute


@pytest.fixture(scope="session")
def shared():
    """The folder of reference answers and real files, which the project does not ship."""
    folder = os.environ.get("EXACTBOUND_REFERENCE")
    if not folder:
        pytest.skip("EXACTBOUND_REFERENCE names no folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def known_values(shared):
    return json.loads((shared / "known-values.json").read_text(encoding="utf-8"))


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run a command line in this process, with no progress shown, however slow the machine."""
    monkeypatch.setattr("exactbound.cli.progress.QUIET_SECONDS", math.inf)

    def call(*arguments):
        status = execute([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return call


@pytest.fixture
def instance_file(tmp_path):
    """Write a JSON instance and return its path."""

    def write(A, name="instance.json", **fields):
        path = tmp_path / name
        path.write_text(json.dumps({"A": A, **fields}, default=str))
        return path

    return write
