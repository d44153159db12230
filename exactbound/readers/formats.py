"""The table of formats, and which of them a file is in."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

from exactbound.readers import (
    delimited,
    ine,
    inequalities,
    instance,
    libsvm,
    matlab,
    matrix_market,
    mps,
    npy,
    variables,
    xlsx,
)
from exactbound.readers.options import CLASS_OPTIONS, ROW_OPTIONS, FormatName, ReadOptions
from exactbound.readers.points import Points
from exactbound.readers.rows import Rows
from exactbound.readers.source import File
from exactbound.system import System

# What a file holds: a whole system, labelled points, or a matrix whose meaning the options give.
Contents = System | Points | Rows

_POINTS = (*CLASS_OPTIONS, "columns", "ignore")
_TABLE = (*_POINTS, *ROW_OPTIONS, "label", "drop_incomplete")
_TEXT_TABLE = (*_TABLE, "header", "decimal")
ARRAY_OPTIONS = (*_TABLE, "floats")
_VARIABLES = (*ARRAY_OPTIONS, "variable")


class Format(NamedTuple):
    """A reader, a test of the contents, the extensions that call for it, and its options."""

    read: Callable[[File, ReadOptions], Contents]
    recognises: Callable[[File], bool]
    suffixes: tuple[str, ...]
    options: tuple[str, ...] = ()


# Without a known extension, the first format to recognise the contents reads them.
FORMATS: dict[FormatName, Format] = {
    "npy": Format(npy.read, npy.recognises, (".npy",), ARRAY_OPTIONS),
    "npz": Format(variables.read_npz, variables.recognises_npz, (".npz",), _VARIABLES),
    "mat": Format(variables.read_mat, matlab.recognises, (), _VARIABLES),
    "xlsx": Format(xlsx.read, xlsx.recognises, (".xlsx", ".xlsm"), (*_TEXT_TABLE, "sheet")),
    "mtx": Format(matrix_market.read, matrix_market.recognises, (".mtx", ".mm"), ROW_OPTIONS),
    "json": Format(instance.read, instance.recognises, (".json",), ROW_OPTIONS),
    "ine": Format(ine.read, ine.recognises, (".ine", ".ext")),
    "mps": Format(mps.read, mps.recognises, (".mps",)),
    "libsvm": Format(libsvm.read, libsvm.recognises, (".libsvm", ".svm", ".svmlight"), _POINTS),
    "inequalities": Format(inequalities.read, inequalities.recognises, (".ineq",)),
    "table": Format(delimited.read, lambda _file: True, (".csv", ".tsv"), _TEXT_TABLE),
}
_SELF_DECLARING: tuple[FormatName, ...] = ("npy", "npz", "mat", "xlsx", "mtx")


def detect(file: File) -> FormatName:
    """A format that declares itself comes first, then the extension, then the look of the text."""
    declared = (name for name in _SELF_DECLARING if FORMATS[name].recognises(file))
    by_suffix = (name for name, each in FORMATS.items() if file.suffix in each.suffixes)
    by_contents = (name for name, each in FORMATS.items() if each.recognises(file))
    return next(chain(declared, by_suffix, by_contents))
