"""What holds for the program as a whole: exit statuses, safe output, and what it imports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import exactbound
from exactbound.errors import InputError, import_extra
from exactbound.support.files import replacing

PACKAGE = Path(exactbound.__file__).parent

# Each part may import only from its own line and those above it.
LAYERS = [
    {"errors", "checker"},
    {"exact"},
    {"support", "origin"},
    {"matrix"},
    {"system"},
    {"steps"},
    {"readers"},
    {"volumes"},
    {"feasibility", "runs", "estimators"},
    {"auditing", "gauge", "witness", "polytope"},
    {"bounds"},
    {"certificate", "unsound"},
    {"report"},
    {"commands"},
    {"crosscheck"},
    {"cli"},
]


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("exactbound"):
            yield from ((f"{node.module}.{alias.name}").split(".")[1] for alias in node.names)


def test_imports_point_one_way():
    level = {part: place for place, layer in enumerate(LAYERS) for part in layer}
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for part in set(imported_parts(path)) - {own, "COMMANDS"}:
            assert own.startswith("__") or level[part] < level[own], f"{path} imports {part}"


@pytest.mark.parametrize("command", ["--help", "certify", "kappa"])
def test_small_jobs_load_no_heavy_library(command, instance_file):
    arguments = [command, str(instance_file([[1, 0], [-1, 1], [0, -1]]))]
    script = f"from exactbound.cli.main import *; execute({arguments}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script]).decode().split()
    assert "click" in loaded
    assert not {"numba", "sympy", "scipy", "rich"} & set(loaded)
    assert "numpy" not in loaded or command == "certify"  # it proposes the bounds for orders


def test_every_public_name_loads():
    assert all(callable(getattr(exactbound, name)) for name in exactbound.__all__)


def test_exit_statuses(cli, instance_file, monkeypatch, tmp_path):
    path = instance_file([[1]])
    assert cli("kappa", path).status == 0
    assert cli("kappa", path, "--no-such-option").status == 2
    missing = cli("kappa", tmp_path / "missing.json")
    assert (missing.status, "Traceback" in missing.err) == (2, False)
    monkeypatch.setattr("exactbound.commands.kappa.find_kappas", None)
    assert cli("kappa", path).status == 70


def test_names_cannot_steer_the_terminal(cli, instance_file):
    outcome = cli("kappa", instance_file([[1]], row_names=["\x1b[2J[red]\nκ = 0"]))
    assert r"attained by \x1b[2J[red]\nκ = 0" in outcome.out


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def write_and_fail(path):
        with replacing(path) as scratch:
            scratch.write_text("half")
            raise KeyboardInterrupt

    (tmp_path / "kept").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        write_and_fail(tmp_path / "kept")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept": "whole"}


def test_a_missing_extra_names_the_command_that_installs_it():
    with pytest.raises(InputError, match=r'pip install "\.\[plot\]"'):
        import_extra("no_such_library", "plot")
