"""The table of formats, and `load`, which picks one."""

import re
from collections.abc import Callable
from os import PathLike
from typing import Any, NamedTuple, Unpack

from exactbound.errors import InputError, at, quoted
from exactbound.readers import delimited, frames, instance
from exactbound.readers.labels import CLASS_OPTIONS
from exactbound.readers.options import ReadOptions, flag
from exactbound.readers.source import File
from exactbound.system import System

_POINTS = (*CLASS_OPTIONS, "columns", "ignore")
_TABLE = (*_POINTS, "label", "drop_incomplete")


class Format(NamedTuple):
    """A reader, the extensions that call for it, a pattern that its text shows, its options."""

    read: Callable[[File, ReadOptions], System]
    suffixes: tuple[str, ...]
    signature: str | bytes
    options: tuple[str, ...] = ()


# Without a known extension, the first signature that matches decides.
FORMATS = {
    "json": Format(instance.read, (".json",), r"\A\s*(\{|\[\s*\[)"),
    "table": Format(delimited.read, (".csv", ".tsv"), "", (*_TABLE, "header", "decimal")),
}


def load(path: Any, **options: Unpack[ReadOptions]) -> System:
    """Read a file, standard input ("-"), a data frame or an array, with no rounding.

    `System.notes` says how it was read. Bad input raises InputError, which names the place.
    """
    if unknown := options.keys() - ReadOptions.__annotations__:
        raise TypeError(f"load() got an unexpected keyword argument {min(unknown)!r}")
    if not isinstance(path, str | PathLike):
        _check_options(options, (*_TABLE, "floats"), "a table in memory")
        return frames.read(path, options)
    with at("standard input" if path == "-" else str(path)):
        file = File(path)
        name = options.get("format") or _detect(file)
        if name not in FORMATS:
            raise InputError(f"unknown format {quoted(name)}; the formats are {', '.join(FORMATS)}")
        _check_options(options, (*FORMATS[name].options, "format"), f"the {name} format")
        return FORMATS[name].read(file, options)


def _detect(file: File) -> str:
    for name, each in FORMATS.items():
        if isinstance(each.signature, bytes) and file.data.startswith(each.signature):
            return name
    for name, each in FORMATS.items():
        if file.suffix in each.suffixes:
            return name
    return next(
        name
        for name, each in FORMATS.items()
        if isinstance(each.signature, str) and re.search(each.signature, file.text[:100_000], re.M)
    )


def _check_options(options: ReadOptions, allowed: tuple[str, ...], what: str) -> None:
    for name, value in options.items():
        if value is not None and name not in allowed:
            raise InputError(f"{flag(name)} does not apply to {what}")
