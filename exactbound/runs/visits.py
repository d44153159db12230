"""Reading the rows that a program visited: their numbers from 1, in order."""

import os
import re
from array import array
from collections.abc import Sequence
from typing import Any

from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import rational
from exactbound.readers import npy
from exactbound.readers.source import File, lines
from exactbound.support import arrays
from exactbound.support.budget import watched
from exactbound.support.files import FilePath

Visits = FilePath | arrays.Numbers

_PUNCTUATION = str.maketrans(',;[]()"', " " * 7)
_COMMENT = re.compile(r"#(\s.*)?$")  # but not a spreadsheet's #N/A
_EMPTY_CELL = re.compile(r'""|[,;]\s*[,;]\s*\d')


def read_visits(source: Visits, rows: int) -> Sequence[int]:
    """The visits in a file, a list or an array, as indices from 0 of a system with so many rows.

    >>> list(read_visits([2, 1, 2], 2))
    [1, 0, 1]
    """
    from_file = isinstance(source, str | os.PathLike)
    with at(str(source) if from_file else "visits"):
        if not isinstance(source, str | os.PathLike):
            visits = _from_values(source, rows)
        elif (file := File(source)).suffix == ".npy":
            visits = _from_values(npy.real_array(file), rows)
        else:
            visits = _from_text(file.text, rows)
        if not visits:
            raise InputError("there is no row number")
    return visits


def _from_values(values: Any, rows: int) -> Sequence[int]:
    flat = values.reshape(-1) if hasattr(values, "reshape") else values
    return array("q", (_index(value, rows) for value in arrays.items(flat, "it")))


def _from_text(text: str, rows: int) -> Sequence[int]:
    visits = array("q")
    known: dict[str, int] = {}  # most words come many times
    for number, line in enumerate(watched(lines(text), "reading the visits"), 1):
        line = _COMMENT.sub("", line)
        if _EMPTY_CELL.search(line):
            raise InputError(f"line {number}: a cell is empty")
        words = line.translate(_PUNCTUATION).split()
        if not visits and len(words) == 1 and _is_heading(words[0]):
            continue
        for word in words:
            if word not in known:
                with at(f"line {number} must hold only row numbers"):
                    known[word] = _index(word, rows)
            visits.append(known[word])
    return visits


def _is_heading(word: str) -> bool:
    return word.isidentifier() and word.lower() not in ("na", "nan", "inf")


def _index(value: Any, rows: int) -> int:
    number = value if type(value) is int else rational(value)
    if number == 0:
        raise InputError("there is no row 0; rows count from 1, so add 1 to each index")
    if number.denominator != 1 or not 1 <= number <= rows:
        raise InputError(f"{quoted(value)} is not a row number from 1 to {rows:,}")
    return int(number) - 1
