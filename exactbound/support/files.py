"""Writing a file whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from exactbound.errors import InputError

FilePath = str | os.PathLike[str]

STANDARD_INPUT = 0  # its file descriptor


def check_outputs(outputs: Iterable[object], inputs: Iterable[object]) -> None:
    """Refuse, before any work, an output that has no folder or would replace another file in use.

    Values that are not paths are passed over. The input "-" is whatever standard input reads.
    """
    sources = [STANDARD_INPUT if path == "-" else path for path in _paths(inputs)]
    targets: set[str] = set()
    for output in _paths(outputs):
        target = os.path.realpath(output)
        if not os.path.isdir(Path(target).parent):  # noqa: PTH112 (Path's own test can raise)
            raise InputError(f"cannot write {output}: its folder does not exist")
        if any(_same_file(output, source) for source in sources):
            raise InputError(f"{output} is an input of this command; write to another file")
        if target in targets:
            raise InputError(f"two outputs name the same file, {output}")
        targets.add(target)


def _paths(values: Iterable[object]) -> list[FilePath]:
    return [value for value in values if isinstance(value, str | os.PathLike)]


def _same_file(path: FilePath, other: FilePath | int) -> bool:
    try:
        return os.path.samestat(Path(path).stat(), os.stat(other))  # noqa: PTH116
    except (OSError, ValueError):
        return False


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch path to write, which takes the place of `path` if all goes well."""
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"cannot write {path}: it is not a regular file")
        scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
        scratch.touch(target.stat().st_mode if target.exists() else 0o666, exist_ok=False)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def write_text(path: FilePath, text: str | Iterable[str]) -> None:
    """Write a text, or its pieces in turn."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines([text] if isinstance(text, str) else text)
