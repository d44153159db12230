"""The table in docs/paper.md names every statement, real functions and real checks."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from exactbound.gauge.statements import PROPOSITIONS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "paper.md").read_text(encoding="utf-8")
TABLE = PAGE.partition("## From each statement to its code")[2]
ROWS = [line.strip("| ").split(" | ") for line in TABLE.splitlines() if line.startswith("|")][2:]


def test_the_table_names_every_statement():
    named = {name for statements, _, _ in ROWS for name in statements.split(", ")}
    assert named >= {*PROPOSITIONS, "Algorithm 4.1"}


@pytest.mark.parametrize(("statements", "function", "check"), ROWS)
def test_a_row_points_at_what_exists(statements, function, check):
    assert callable(resolve_name(f"exactbound.{function.strip('`')}"))
    source = (ROOT / "docs" / re.fullmatch(r"\[.*\]\((.*)\)", check)[1]).read_text(encoding="utf-8")
    assert "def test_" in source
    if "proofs_checks" in check:
        assert "def test_false_variant" in source
        assert "not machine-checked" in source
        assert re.search(r"\d\.\d", statements)[0] in source.split('"""')[1]
