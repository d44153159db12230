"""Reading a trace as people keep it: a table, the output of `print(w)`, a list or an array."""

import os
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, islice
from typing import Any

import numpy as np

from exactbound.auditing.precision import PrecisionName
from exactbound.auditing.trace import Trace
from exactbound.errors import InputError, at, quoted
from exactbound.exact.numbers import MAX_DIGITS, Number, parse_rational, rational
from exactbound.readers import npy
from exactbound.readers.delimited import read_cells
from exactbound.readers.source import File
from exactbound.readers.table import Record
from exactbound.support import arrays
from exactbound.support.budget import watched
from exactbound.support.files import FilePath
from exactbound.system import System

Log = FilePath | Sequence[arrays.Matrix | arrays.Numbers | Number] | arrays.Shaped

COUNTERS = ("step", "update", "visit", "iteration", "iter", "epoch", "sweep", "pass")
SHORT_COUNTERS = ("t", "k", "i", "n", "it")  # which could as well name a coordinate
BIAS_NAMES = ("bias", "intercept")

_NUMBER = r"-?+(?=\.?\d)(?:\d++/0*+\d++|\d*+(?:\.\d*+)?+(?:e[+-]?+\d{1,4}+)?+)"
_DECIMAL = r"-?+[0-9]{1,400}+(?:\.[0-9]{0,400}+)?+(?:e[+-]?+[0-9]{1,3}+)?+"
_NUMBERS = re.compile(f"{_NUMBER}(?: {_NUMBER})*+", re.ASCII)
_NOT_FINITE = re.compile(r"[+-]?(?:inf|infinity|∞|nan(?:\(\w*\))?)")
_COMMENT = re.compile(r"^[ \t]*#.*", re.MULTILINE)
_OPENS_WITH_NUMBER = re.compile(r"\[[\[\s]*(?:[-+]?\.?\d|np\.)")
_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")  # as NumPy prints a scalar in a list
_WRAPPER = re.compile(r"\b(?:array|tensor)\(|\b(?:dtype|grad_fn|requires_grad)=[\w.<>]+|[][(),;]")
_TRAILING_NUMBER = re.compile(r"[^\n\d.+-]*([-+]?[\d.]+(?:[eE][-+]?\d+)?)[^\n\d]*$", re.MULTILINE)


def read_trace(log: Log, system: System, exact: bool = False) -> Trace:
    """Under `exact`, a float in memory stands for its binary value."""
    if not isinstance(log, str | os.PathLike):
        with at("the trace"):
            trace = _from_memory("the trace", log, system, exact)
        return replace(trace, one_object=_is_one_object(log))
    with at(str(log)):
        file = File(log)
        if npy.recognises(file):
            return _from_memory(str(log), npy.real_array(file), system, exact)
        text = _COMMENT.sub("", file.text) if "[" in file.head else ""
        if _OPENS_WITH_NUMBER.search(text):
            return _from_records(
                str(log), _printed_records(text, system.dimension), system, "line "
            )
        return _from_table(str(log), file, system)


def _is_one_object(log: object) -> bool:
    if not isinstance(log, list) or len(log) < 2:
        return False
    return isinstance(log[0], list | np.ndarray) and all(each is log[0] for each in log)


def _from_memory(name: str, log: Any, system: System, exact: bool) -> Trace:
    if hasattr(log, "columns"):
        log = log.iloc[:, _columns(list(map(str, log.columns)), system)].to_numpy()
    precision = _precision_of(log[-1] if isinstance(log, list | tuple) and log else log)
    if precision and not exact and (values := _float_table(log, system.dimension)) is not None:
        return _from_floats(name, values, precision)
    rows = enumerate(arrays.items(log, "it"))
    records = ((step, _cells(row, step, exact)) for step, row in rows)
    trace = replace(_from_records(name, records, system, "x"), lines=None)
    if trace.whole and not _holds_text(log):
        return replace(trace, precision="exact")
    return replace(trace, precision=trace.precision or _narrow(precision))


def _precision_of(iterate: Any) -> PrecisionName | None:
    kind = str(getattr(iterate, "dtype", "")).removeprefix("torch.")
    names: tuple[PrecisionName, ...] = ("float64", "float32", "float16")
    return next((name for name in names if name == kind), None)


def _narrow(precision: PrecisionName | None) -> PrecisionName | None:
    """float64 tells nothing, since a list of narrower floats is widened to it so easily."""
    return None if precision == "float64" else precision


def _float_table(log: Any, dimension: int) -> Any:
    """The iterates as one array, if they make a table of the right width."""
    try:
        values = np.asarray(log, dtype=np.float64)
    except (TypeError, ValueError, OverflowError):
        return None
    fits = values.ndim and len(values) and values.size == len(values) * dimension
    return values.reshape(-1, dimension) if fits else None


def _from_floats(name: str, values: Any, precision: PrecisionName) -> Trace:
    finite = np.isfinite(values).all(axis=1)
    count = len(values) if finite.all() else int(finite.argmin())
    if not count:
        raise InputError("x0 is not a finite vector")
    overflow = None if count == len(values) else " ".join(map(repr, values[count].tolist()))
    # A copy, since the caller may go on to change the array.
    return Trace(name, values[:count].copy(), precision=_narrow(precision), overflow=overflow)


def _holds_text(log: Any) -> bool:
    first = np.asarray(arrays.items(log, "it")[0], dtype=object).ravel()[0]
    return isinstance(first, str | Decimal)


def _cells(row: Any, step: int, exact: bool) -> list[str]:
    with at(f"x{step}"):
        if isinstance(row, str) or not isinstance(row, Iterable):
            return [_text(row, exact)]
        return [_text(value, exact) for value in _flattened(row)]


def _flattened(row: Any) -> Iterator[Any]:
    """The entries of a vector, a matrix of weights, or a pair (w, b)."""
    for part in row if isinstance(row, list | tuple) else [row]:
        plain = isinstance(part, str | int | float)
        yield from [part] if plain else np.asarray(part, dtype=object).ravel()


def _text(value: Any, exact: bool) -> str:
    if isinstance(value, str | Decimal):
        return str(value).strip()
    if isinstance(value, float | np.floating) and not (exact and np.isfinite(value)):
        return repr(float(value))
    return str(rational(value))


def _from_table(name: str, file: File, system: System) -> Trace:
    header, records = read_cells(file)
    columns = _columns(header, system)
    first = list(islice(records, 1))
    if first and columns == list(range(system.dimension)) and len(header) == len(columns):
        line, cells = first[0]
        if (texts := _plain_lines(file.text, line, len(columns))) and texts[0].split() == cells:
            return replace(Trace.written(name, texts), lines=range(line, line + len(texts)))
    picked = ((line, [cells[j] for j in columns]) for line, cells in chain(first, records))
    return _from_records(name, picked, system, "line ")


def _plain_lines(text: str, first: int, width: int) -> list[str]:
    """The lines from `first` on, if they hold plain decimals and one delimiter, as most logs do."""
    body = text.split("\n", first - 1)[-1].rstrip("\n")
    delimiter = next((each for each in ",\t" if each in body), " ")
    line = f"{_DECIMAL}(?:{delimiter}{_DECIMAL}){{{width - 1}}}"
    lines = body.split("\n")
    if not all(map(re.compile(line).fullmatch, watched(lines, "reading the trace"))):
        return []
    return lines if delimiter == " " else body.replace(delimiter, " ").split("\n")


def _columns(header: list[str], system: System) -> list[int]:
    """Go by the system's own column names if the header has them; else leave out counters."""
    names = system.column_names
    places = {name: j for j, name in enumerate(header)}
    if len(places) == len(header) and len(places.keys() & names) == len(names):
        return [places[name] for name in names]
    counters = COUNTERS + SHORT_COUNTERS if len(header) > len(names) else COUNTERS
    columns = [j for j, name in enumerate(header) if name.lower() not in counters]
    if len(columns) < len(names) <= len(header):
        counter = next(name for name in header if name.lower() in counters)
        raise InputError(
            f"the column {quoted(counter)} is no coordinate, which leaves {len(columns)} "
            f"where the dimension is {len(names)}"
        )
    if len(system.origin.bias_columns(system.dimension)) == 1:
        columns.sort(key=lambda j: header[j].lower() in BIAS_NAMES)
    return columns


def _printed_records(text: str, dimension: int) -> Iterator[Record]:
    """The numbers in each pair of outer brackets, which may run over several lines."""
    spans = list(_bracketed(text, 0, len(text)))
    if len(spans) == 1 and len(_words(text[slice(*spans[0])])) > dimension:  # a list of iterates
        spans = list(_bracketed(text, spans[0][0] + 1, spans[0][1] - 1)) or spans
    line, counted, taken = 1, 0, 0
    for begin, end in spans:
        if begin < taken:
            continue
        line, counted = line + text.count("\n", counted, begin), begin
        cells = _words(text[begin:end])
        if "..." in cells:
            raise InputError(f"line {line}: print left entries out; write w.tolist() instead")
        if len(cells) == dimension - 1 and (bias := _TRAILING_NUMBER.match(text, end)):
            cells.append(bias[1])  # print(w, b)
            taken = bias.end()
        yield line, cells


def _bracketed(text: str, begin: int, end: int) -> Iterator[tuple[int, int]]:
    """The outer brackets that hold numbers; others, such as [INFO], are passed over."""
    depth = opening = 0
    for bracket in re.compile(r"[][]").finditer(text, begin, end):
        opening = opening if depth else bracket.start()
        depth += 1 if bracket[0] == "[" else -1
        if depth < 0:
            break
        word = text[opening + 1 : bracket.start()] if not depth else ""
        if not depth and (not word.isalpha() or _NOT_FINITE.fullmatch(word)):
            yield opening, bracket.end()
    if depth:
        line = text.count("\n", 0, opening) + 1
        raise InputError(f"line {line}: the brackets do not pair up")


def _words(text: str) -> list[str]:
    return _WRAPPER.sub(" ", _SCALAR.sub(r"\1", text)).split()


def _from_records(name: str, records: Iterable[Record], system: System, unit: str) -> Trace:
    texts, lines, overflow = [], array("q"), None
    for line, cells in watched(records, f"reading {name}"):
        text = " ".join(cells)
        lines.append(line)
        if len(cells) != system.dimension:
            raise InputError(f"{unit}{line} {_wrong_width(len(cells), system)}")
        if len(text) > MAX_DIGITS or text.count(" ") >= len(cells) or not _NUMBERS.fullmatch(text):
            with at(f"{unit}{line}"):
                text = " ".join(map(_respelt, cells))
            if not _NUMBERS.fullmatch(text):
                overflow = text
                break
        texts.append(text)
    if not texts:
        raise InputError(
            f"{unit}{lines[0]} is not a finite vector" if lines else "it has no iterates"
        )
    return replace(Trace.written(name, texts), lines=lines, overflow=overflow)


def _respelt(cell: str) -> str:
    """A number as `_NUMBER` has it, or the name of one that is not finite."""
    plain = cell.lower().replace("−", "-").removeprefix("+")
    if not _NOT_FINITE.fullmatch(plain):
        parse_rational(cell)
        plain = plain.replace("d", "e")  # Fortran's exponent
        if " " in plain or not _NUMBERS.fullmatch(plain):
            raise InputError(f"{quoted(cell)} must be written like 3, -3/7, 0.5 or 1e-9")
    return plain


def _wrong_width(width: int, system: System) -> str:
    words = f"has {width} entries, but the dimension is {system.dimension}"
    biases = len(system.origin.bias_columns(system.dimension))
    if biases and width == system.dimension - biases:
        return f"{words}: the bias is missing. Log it last, or give --bias 0 if there is none"
    return words
