"""What holds for the program as a whole: exit statuses, safe output, and what it imports."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import exactbound
from exactbound.errors import InputError, import_extra
from exactbound.support.budget import Budget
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


@pytest.mark.parametrize(
    "line",
    [
        *(
            f"{command} A.csv --rhs b.txt -o {target}"
            for command in ("certify", "kappa", "feasible", "explain", "convert")
            for target in ("A.csv", "b.txt")
        ),
        "certify A.csv -o link.csv",
        "kappa A.csv --rhs b.txt --checkpoint b.txt",
        "kappa A.csv --checkpoint new.json -o ./new.json",
        "run A.csv --rhs b.txt --steps 1 --trace b.txt",
        "run A.csv --visits b.txt --trace b.txt",
        "run A.csv --witness b.txt --plot b.txt",
        "run A.csv --steps 1 --trace new.svg --plot new.svg",
    ],
)
def test_no_output_replaces_a_file_in_use(line, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("A.csv").write_text("1.5,0\n-1,2\n")
    Path("b.txt").write_text("1\n2\n")
    Path("link.csv").symlink_to("A.csv")
    before = {path: path.read_text() for path in tmp_path.iterdir()}
    outcome = cli(*line.split())
    assert outcome.status == 2
    assert "is an input" in outcome.err or "the same file" in outcome.err
    assert {path: path.read_text() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("output", ["no-folder/out.json", "x" * 300, "."])
def test_an_impossible_output_is_bad_input(output, cli, instance_file, tmp_path):
    outcome = cli("convert", instance_file([[1]]), "-o", tmp_path / output)
    assert (outcome.status, "cannot write" in outcome.err) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        *("certify", "kappa", "feasible", "lemmas", "run --steps 1"),
        *("audit trace.csv", "explain -o page.html"),
    ],
)
def test_the_time_limit_covers_reading(line, cli, monkeypatch):
    def note_the_clock(*_arguments, **_options):
        raise InputError(f"the clock is running: {Budget.of(None).timed}")

    monkeypatch.setattr("exactbound.readers.loading._systems", note_the_clock)
    command, *rest = line.split()
    assert "running: True" in cli(command, "A.csv", *rest, "--time-limit", 5).err
    assert "running: False" in cli(command, "A.csv", *rest).err


def test_a_misspelt_command_is_corrected(cli):
    assert "Did you mean 'certify'?" in cli("certfy").err
