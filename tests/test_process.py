"""The program as a process: streams that fail or are closed, and Ctrl-C at the worst moments."""

import os
import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full and a shell")

buffering = pytest.mark.parametrize("unbuffered", ["", "1"], ids=["buffered", "unbuffered"])


@pytest.fixture
def shell(tmp_path, instance_file):
    """Run a shell line in which `exactbound` is the program; give its status and standard error."""
    instance_file([[i, 1] for i in range(1000)], "long.json")

    def run(line, unbuffered="", **streams):
        done = subprocess.run(
            ["sh", "-c", f'exactbound() {{ "$0" -m exactbound "$@"; }}; {line}', sys.executable],
            cwd=tmp_path,
            env={**os.environ, "PYTHONUNBUFFERED": unbuffered},
            stderr=subprocess.PIPE,
            text=True,
            **streams,
        )
        return done.returncode, re.sub(".*…\n", "", done.stderr)  # without the lines of progress

    return run


@buffering
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("exactbound --version >/dev/full", "No space left on device"),
        ("exactbound --version >&-", "Bad file descriptor"),
        ("ulimit -f 1; exactbound convert long.json >cut", "File too large"),
    ],
)
def test_a_failed_write_is_status_2(shell, line, cause, unbuffered):
    assert shell(line, unbuffered) == (2, f"error: cannot write the output: {cause}\n")


@buffering
def test_the_status_stands_when_the_message_fails_too(shell, unbuffered):
    assert shell("exactbound --version >/dev/full 2>&1", unbuffered) == (2, "")


@buffering
def test_a_closed_pipe_is_status_141_in_silence(shell, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as pipe:
        assert shell("exactbound --version", unbuffered, stdout=pipe) == (141, "")


def test_closed_input_and_error_streams(shell, tmp_path):
    status, message = shell("exactbound convert - <&-")
    assert (status, message.startswith("error: standard input")) == (2, True)
    assert shell("exactbound convert long.json >copy 2>&-") == (0, "")
    assert (tmp_path / "copy").read_text().endswith("}\n")


def test_standard_input_is_not_overwritten(shell):
    status, message = shell("exactbound convert - -o long.json <long.json")
    assert (status, "is an input" in message) == (2, True)


INTERRUPTED_PROGRAM = """
import signal, time
from exactbound.cli import main

class Destroyed:
    def __init__(self, last_act):
        self.last_act = last_act
    def __del__(self):
        self.last_act()

def press():
    signal.raise_signal(signal.SIGINT)

def leaves_a_half_built_object():
    half_built = Destroyed(None)
    press()

def is_swallowed():
    Destroyed(press)
    for _ in range(1000):
        time.sleep(0.01)
    return 0

def becomes_another_error():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError from None

signal.signal(signal.SIGINT, signal.default_int_handler)
main._run = lambda _arguments: {case}()
main.main()
"""


@pytest.mark.parametrize(
    "case", ["leaves_a_half_built_object", "is_swallowed", "becomes_another_error"]
)
def test_ctrl_c_ends_the_program_cleanly(case):
    program = INTERRUPTED_PROGRAM.format(case=case)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "interrupted\n")
