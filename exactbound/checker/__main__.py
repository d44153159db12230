"""python -m checker CERT [METHOD]: restate the claims of a certificate, and check them."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from time import monotonic_ns

from .errors import Malformed
from .parser import read
from .progress import Report
from .words import describe, printable, rounded_up

HOLDS = 0
REJECTED = 1
BAD_INPUT_OR_OUTPUT = 2
OUT_OF_MEMORY = 3
CRASH = 70
CLOSED_PIPE = 141

NANOSECONDS_BETWEEN_REPORTS = 5 * 10**9


def main(arguments: list[str]) -> int:
    """The exit status. No exception may escape: Python would exit with 1, as for a rejection."""
    if len(arguments) not in (1, 2):
        return _fail("usage: python -m checker CERT [METHOD]", BAD_INPUT_OR_OUTPUT)
    if sys.stdout is None:
        return _fail("cannot write the output: it is closed", BAD_INPUT_OR_OUTPUT)
    try:
        return _check(*arguments)
    except Malformed as error:
        return _fail(str(error), BAD_INPUT_OR_OUTPUT)
    except BrokenPipeError:
        return CLOSED_PIPE
    except OSError as error:
        return _fail(f"cannot write the output: {error.strerror}", BAD_INPUT_OR_OUTPUT)
    except (MemoryError, RecursionError):
        return _fail("the check ran out of memory", OUT_OF_MEMORY)
    except Exception as error:
        return _fail(repr(error), CRASH)


def _check(path: str, method: str | None = None) -> int:
    instance, claims = read(Path(path))
    chosen = [claim for claim in claims if method in (None, claim.method)]
    if not chosen:
        raise Malformed("no claim has that method")
    print(f"{describe(instance)}. Checking {len(chosen)} of {len(claims)} claims.")
    status = HOLDS
    for claim in chosen:
        print(f"{claim.method}: {claim.in_words()}", flush=True)
        fault = claim.fault(_reporter())
        if fault is None:
            print("  holds", flush=True)
        else:
            print(f"  REJECTED: {fault}", flush=True)
            status = REJECTED
    return status


def _reporter() -> Report:
    """Shows each count as it begins, and then every few seconds."""
    due: dict[str, int] = {}

    def report(what: str, done: int, total: int) -> None:
        if monotonic_ns() >= due.get(what, 0):
            due[what] = monotonic_ns() + NANOSECONDS_BETWEEN_REPORTS
            print(f"  up to {rounded_up(total)} {what}: {100 * done // total}%", file=sys.stderr)

    return report


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        print(f"error: {printable(message)}", file=sys.stderr, flush=True)
    return status


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Every line has been flushed. To flush a failed stream again at exit would change the status.
    os._exit(main(sys.argv[1:]))
