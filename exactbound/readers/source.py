"""The bytes and the text of a file, of standard input, or of either in gzip."""

import gzip
import io
import math
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property, partial
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from exactbound.errors import InputError
from exactbound.support.budget import required, watched
from exactbound.support.files import FilePath

MAX_BYTES = 2**28
MAX_LINES = 5_000_000
HEAD_CHARACTERS = 2**16
STRIDE = 2**12  # characters between two reports of progress
BEST_COMPRESSION = 1032  # that deflate can reach
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class File:
    """An input, read once, since a pipe cannot be read again."""

    def __init__(self, path: FilePath) -> None:
        self.suffix = Path(str(path).lower().removesuffix(".gz")).suffix
        try:
            with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as stream:
                self.data = _contents(stream)
            if self.data.startswith(b"\x1f\x8b"):
                self.data = _unzipped(self.data)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"the gzip data is damaged: {error}") from None
        except OSError as error:
            raise InputError(f"cannot read it: {error.strerror}") from None

    @cached_property
    def text(self) -> str:
        """The contents, with every line end a line feed."""
        # Mathematics scores badly as prose. With scoring off, the first encoding to fit is taken.
        decoded = from_bytes(
            self.data,
            cp_isolation=ENCODINGS,
            threshold=math.inf,
            steps=1,
            chunk_size=1,
            preemptive_behaviour=False,
        ).best()
        if decoded is None or "\0" in (text := str(decoded)):
            raise InputError("it is not text in UTF-8, UTF-16 with its mark, or Windows-1252")
        if not text or text.isspace():
            raise InputError("it is empty")
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if text.count("\n") > MAX_LINES:
            raise InputError(f"its lines are past the limit of {MAX_LINES:,}")
        return text

    def only_text(self) -> str:
        """The text, for a reader that is done with the bytes and wants their memory."""
        text, self.data = self.text, b""
        return text

    @property
    def head(self) -> str:
        """Enough of the text to know its format by."""
        return self.text[:HEAD_CHARACTERS]


def read_text(path: FilePath) -> str:
    return File(path).text


def lines(text: str) -> Iterator[str]:
    """The lines as an editor counts them, with their ends, without a copy of the whole."""
    with required("reading", len(text)) as advance:
        reported = 0
        for line in re.finditer(r".+\n?|\n", text):
            if line.end() - reported > STRIDE:
                advance(line.end() - reported)
                reported = line.end()
            yield line[0]


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"its contents are past the limit of {MAX_BYTES >> 20} MiB")


def _unzipped(data: bytes) -> bytes:
    """The last four bytes state the size, which spares unpacking a file that is too large."""
    if MAX_BYTES < int.from_bytes(data[-4:], "little") <= BEST_COMPRESSION * len(data):
        raise InputError(f"it is cut short, or unpacks past the limit of {MAX_BYTES >> 20} MiB")
    return _contents(gzip.GzipFile(fileobj=io.BytesIO(data)))


def _contents(stream: io.BufferedIOBase | BinaryIO) -> bytes:
    chunks, size = [], 0
    for chunk in watched(iter(partial(stream.read, 2**20), b""), "reading"):
        chunks.append(chunk)
        size += len(chunk)
        check_bytes(size)
    return b"".join(chunks)
