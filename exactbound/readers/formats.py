"""The table of formats, and `load`, which picks one."""

from collections.abc import Callable
from itertools import chain
from os import PathLike
from typing import Any, NamedTuple, Unpack

from exactbound.errors import InputError, at, quoted
from exactbound.readers import (
    delimited,
    frames,
    ine,
    inequalities,
    instance,
    libsvm,
    mps,
    npy,
    xlsx,
)
from exactbound.readers.labels import CLASS_OPTIONS
from exactbound.readers.options import ReadOptions, flag
from exactbound.readers.source import File
from exactbound.system import System

_POINTS = (*CLASS_OPTIONS, "columns", "ignore")
_TABLE = (*_POINTS, "label", "drop_incomplete")
_TEXT_TABLE = (*_TABLE, "header", "decimal")


class Format(NamedTuple):
    """A reader, a test of the contents, the extensions that call for it, and its options."""

    read: Callable[[File, ReadOptions], System]
    recognises: Callable[[File], bool]
    suffixes: tuple[str, ...]
    options: tuple[str, ...] = ()


# Without a known extension, the first format to recognise the contents reads them.
FORMATS = {
    "npy": Format(npy.read, npy.recognises, (".npy",), (*_TABLE, "floats")),
    "xlsx": Format(xlsx.read, xlsx.recognises, (".xlsx", ".xlsm"), (*_TEXT_TABLE, "sheet")),
    "json": Format(instance.read, instance.recognises, (".json",)),
    "ine": Format(ine.read, ine.recognises, (".ine", ".ext")),
    "mps": Format(mps.read, mps.recognises, (".mps",)),
    "libsvm": Format(libsvm.read, libsvm.recognises, (".libsvm", ".svm", ".svmlight"), _POINTS),
    "inequalities": Format(inequalities.read, inequalities.recognises, (".ineq",)),
    "table": Format(delimited.read, lambda _file: True, (".csv", ".tsv"), _TEXT_TABLE),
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
    by_suffix = (name for name, each in FORMATS.items() if file.suffix in each.suffixes)
    by_contents = (name for name, each in FORMATS.items() if each.recognises(file))
    return next(chain(by_suffix, by_contents))


def _check_options(options: ReadOptions, allowed: tuple[str, ...], what: str) -> None:
    for name, value in options.items():
        if value is not None and name not in allowed:
            raise InputError(f"{flag(name)} does not apply to {what}")
