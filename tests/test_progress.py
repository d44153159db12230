"""What the command line shows while it works, on a clock that the test sets."""

import sys
from types import SimpleNamespace

import pytest

from exactbound.cli.progress import ProgressDisplay


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("exactbound.cli.progress.monotonic", lambda: clock.now)
    return clock


def test_a_chain_of_short_tasks_is_not_silent(clock, capsys):
    display = ProgressDisplay()
    for name in "abcdddddef":
        with display.task(name, 1) as advance:
            clock.now += 0.4
            advance(1)
    assert capsys.readouterr().err == "c…\nd…\ne…\n"


def test_nested_tasks_share_a_terminal(clock, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    display = ProgressDisplay()
    with display.task("outer [/b]", 2) as advance:
        clock.now += 2
        advance(1)
        clock.now += 2
        with display.task("inner", None):
            pass
    shown = capsys.readouterr().err
    assert all(text in shown for text in ("outer [/b]", "inner", "50%"))
    assert shown.count("\x1b[?25l") == shown.count("\x1b[?25h") == 1  # the cursor is given back
