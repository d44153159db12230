"""Every example in the README and the docs runs, and prints what the page says."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def run_line(line, cli):
    words = shlex.split(line)
    if words[0] == "exactbound" and not {"|", "<", ">"} & set(words):
        return cli(*words[1:])[:3]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        line, shell=True, capture_output=True, encoding="utf-8", env={**os.environ, "PATH": path}
    )
    return done.returncode, done.stdout, done.stderr


def check_session(block, cli):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        line, _, expected = example.partition("\n")
        status, out, err = run_line(line, cli)
        printed = (
            out + (err if status == 2 or not out else "") + (f"[exit {status}]" if status else "")
        )
        assert doctest.OutputChecker().check_output(expected, printed, FLAGS), f"{line}\n{printed}"
        assert bool(status) == ("[exit" in expected), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "exactbound" / "checker", tmp_path / "exactbound" / "checker")
    monkeypatch.chdir(tmp_path)
    names, text = {}, page.read_text(encoding="utf-8")
    for kind, block in re.findall(
        r"^```(console|pycon)\n(.*?)^```", text, re.MULTILINE | re.DOTALL
    ):
        if kind == "console":
            check_session(block, cli)
        else:
            test, report = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0), []
            doctest.DocTestRunner(optionflags=FLAGS).run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            names = test.globs


def test_a_wrong_example_is_caught(cli):
    with pytest.raises(AssertionError):
        check_session("$ exactbound --version\nsomething else\n", cli)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+\.\w+)[)#]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
