"""Standard streams on which no failed write goes unnoticed."""

import io
import os
import sys
from pathlib import Path
from typing import TextIO, cast

_replaced: list[TextIO] = []  # kept, since a stream closes its file when it is dropped


class WriteFailed(Exception):
    """Not an OSError, so that it is never taken for the failure of a file or a socket."""

    def __init__(self, error: OSError) -> None:
        super().__init__(f"cannot write the output: {error.strerror}")
        self.closed_pipe = isinstance(error, BrokenPipeError)


class _CheckedStream(io.TextIOWrapper):
    """Each write goes out whole and at once, or raises `WriteFailed`."""

    def write(self, text: str) -> int:
        try:
            count = super().write(text)
            super().flush()
        except OSError as error:
            raise WriteFailed(error) from None
        return count

    def flush(self) -> None:
        """All that could be written has been. To fail again at exit would set the status to 120."""


def install_checked_streams() -> None:
    # A closed descriptor would go to the next file opened, so the null device holds its place.
    # Opened in this order, each gets its own number. Output is read-only, so that writes fail.
    null = Path(os.devnull)
    sys.stdin = sys.stdin or null.open()
    sys.stdout = _checked(sys.stdout or os.fdopen(os.open(null, os.O_RDONLY), "w"))
    sys.stderr = _checked(sys.stderr or null.open("w"))


def _checked(stream: TextIO) -> _CheckedStream:
    # Under PYTHONUNBUFFERED text goes straight to the raw file, and a short write is lost.
    # A buffer writes the rest, and so meets the error.
    encoding, binary = stream.encoding, cast(io.TextIOWrapper, stream).buffer
    raw = cast(io.RawIOBase, getattr(binary, "raw", binary))
    _replaced.append(stream)
    return _CheckedStream(io.BufferedWriter(raw), encoding, "backslashreplace")
