"""Writing a trace: one iterate a line, x₀ first."""

from collections.abc import Iterator
from contextlib import contextmanager

from exactbound.exact.numbers import Vector
from exactbound.runs.stepper import Visit
from exactbound.support.files import FilePath, replacing


@contextmanager
def writing(path: FilePath) -> Iterator[Visit]:
    """Yield a function that writes one iterate. The file appears only when all are written."""
    with replacing(path) as scratch, scratch.open("w", encoding="ascii", newline="\n") as file:

        def write(x: Vector) -> None:
            file.write(",".join(map(str, x)) + "\n")

        yield write
