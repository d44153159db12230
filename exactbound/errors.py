"""The exceptions that the package raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType


class ExactboundError(Exception):
    """The base of them all."""


class InputError(ExactboundError, ValueError):
    """Bad input or usage, or input past a stated limit. The message names the place."""


class NotDecided(ExactboundError):
    """The question is sound, but its answer is out of reach within the limits given."""


def printable(words: str) -> str:
    """Text with its control characters spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in words)


def quoted(value: object) -> str:
    """Show a bad value in a message, cut to a readable length."""
    text = value if isinstance(value, str) else repr(value)
    text = text if len(text) <= 60 else f"{text[:40]}…{text[-12:]}"
    return repr(text) if isinstance(value, str) else text


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put `place` in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional library, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError:
        raise InputError(
            f'this needs {module}: run pip install ".[{extra}]" in a clone of exactbound'
        ) from None
