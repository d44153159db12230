"""Matrix Market, the exchange format of NIST and SuiteSparse. SciPy's reader rounds decimals."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.readers.numerals import Numerals
from exactbound.readers.options import ReadOptions
from exactbound.readers.rows import Rows
from exactbound.readers.source import File, lines
from exactbound.support.arrays import Numbered, check_size

_BANNER = re.compile(r"^[ \t]*%+[ \t]*MatrixMarket\b(.*)", re.I | re.M)
# How many numbers make one value.
_FIELDS = {"real": 1, "double": 1, "integer": 1, "unsigned-integer": 1, "complex": 2, "pattern": 0}
# The factor that turns an entry into its mirror image.
_SYMMETRIES = {"general": 0, "symmetric": 1, "hermitian": 1, "skew-symmetric": -1}

# A short decimal stays text until its whole row is converted, which is much quicker.
_SHORT = re.compile(r"[-+]?[0-9]{1,30}(?:\.[0-9]{0,30})?(?:[eE][-+]?[0-9]{1,2})?")

Value = str | mpq
NumberedLine = tuple[int, list[str]]
Entry = tuple[int, int, int, list[str]]  # the line, the row and column from 0, and the value


class Banner(NamedTuple):
    kind: str
    layout: str
    field: str
    symmetry: str


def recognises(file: File) -> bool:
    return bool(_BANNER.search(file.head))


def read(file: File, options: ReadOptions) -> Rows:
    banner, body = _banner(file.head), _data_lines(file.text)
    height, width, count = _size(next(body, None), banner)
    if banner.layout == "array":
        entries = _array_entries(body, banner, height, width)
    else:
        entries = _coordinate_entries(body, banner, height, width)
    numerals = Numerals()
    notes = [f"Matrix Market, {banner.layout} {banner.field} {banner.symmetry}"]
    values = _gather(entries, banner, count, numerals, notes)
    rows = Rows.of_sparse(
        (numerals.sparse_row(values.pop(i, {})) for i in range(height)),
        Numbered("row ", range(1, height + 1)),
        Numbered("x", range(1, width + 1)),
    )
    rows.notes = notes
    return rows


def _banner(head: str) -> Banner:
    if not (found := _BANNER.search(head)):
        raise InputError("no line starts with %%MatrixMarket")
    words = found[1].lower().split()
    choices = (("matrix", "vector"), ("coordinate", "array"), _FIELDS, _SYMMETRIES)
    if len(words) != len(choices):
        raise InputError(
            "%%MatrixMarket must be followed by four words, as in matrix coordinate real general"
        )
    for word, known in zip(words, choices):
        if word not in known:
            raise InputError(f"%%MatrixMarket: {quoted(word)} is not one of {', '.join(known)}")
    banner = Banner(*words)
    if (banner.layout, banner.field) == ("array", "pattern"):
        raise InputError("%%MatrixMarket: an array cannot be a pattern")
    return banner


def _data_lines(text: str) -> Iterator[NumberedLine]:
    for number, line in enumerate(lines(text), 1):
        if words := line.partition("%")[0].split():
            yield number, words


def _size(line: NumberedLine | None, banner: Banner) -> tuple[int, int, int]:
    """The numbers of rows, of columns, and of entries that the file must list."""
    if line is None:
        raise InputError("no line gives the size: the file is cut short")
    number, words = line
    wanted = ["rows", "columns", "entries"][: 2 if banner.layout == "array" else 3]
    if banner.kind == "vector":
        wanted.remove("columns")
    with at(f"line {number}"):
        if len(words) != len(wanted) or not re.fullmatch("[0-9 ]{1,60}", " ".join(words)):
            raise InputError(f"it must give the numbers of {', '.join(wanted)}")
        size = dict(zip(wanted, map(int, words)))
        height, width = size["rows"], size.get("columns", 1)
        if not height or not width:
            raise InputError("the matrix needs at least one row and one column")
        check_size(height, width, size.get("entries"))
        mirror = _SYMMETRIES[banner.symmetry]
        if mirror and height != width:
            raise InputError(f"a {banner.symmetry} matrix must be square")
    stored = height * (height + mirror) // 2 if mirror else height * width
    return height, width, size.get("entries", stored)


def _array_entries(
    body: Iterator[NumberedLine], banner: Banner, height: int, width: int
) -> Iterator[Entry]:
    """Column by column. With a symmetry, only the lower triangle is listed."""
    mirror = _SYMMETRIES[banner.symmetry]
    places = (
        (i, j) for j in range(width) for i in range(j + (mirror < 0) if mirror else 0, height)
    )
    for number, words in body:
        _check_length(number, words, _FIELDS[banner.field])
        yield number, *next(places, (0, 0)), words


def _coordinate_entries(
    body: Iterator[NumberedLine], banner: Banner, height: int, width: int
) -> Iterator[Entry]:
    indices = 1 if banner.kind == "vector" else 2
    for number, words in body:
        _check_length(number, words, indices + _FIELDS[banner.field])
        i = _index(number, words[0], "row", height)
        j = _index(number, words[1], "column", width) if indices == 2 else 0
        yield number, i, j, words[indices:]


def _check_length(number: int, words: list[str], length: int) -> None:
    if len(words) != length:
        raise InputError(f"line {number} has {len(words)} fields, where an entry has {length}")


def _index(number: int, word: str, axis: str, size: int) -> int:
    if word.isdecimal() and len(word) < 20 and 0 < int(word) <= size:
        return int(word) - 1
    raise InputError(f"line {number}: the {axis} is {quoted(word)}, not one of 1 to {size:,}")


def _gather(
    entries: Iterator[Entry], banner: Banner, count: int, numerals: Numerals, notes: list[str]
) -> dict[int, dict[int, Value]]:
    """The values by row and column, with the mirror images of a symmetric matrix."""
    values: dict[int, dict[int, Value]] = {}
    mirror = _SYMMETRIES[banner.symmetry]
    seen = repeats = 0
    for seen, (number, i, j, words) in enumerate(entries, 1):
        try:
            if seen > count:
                raise InputError(f"the size calls for {count:,} entries, and this is one more")
            value = _value(words, numerals)
            row = values.setdefault(i, {})
            if j in row and (mirror or not words):
                raise InputError(f"row {i + 1}, column {j + 1} has a value already")
            if mirror < 0 and i == j and numerals.one(value):
                raise InputError("a skew-symmetric matrix has zeros on its diagonal")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        repeats += j in row
        row[j] = numerals.one(row[j]) + numerals.one(value) if j in row else value
        if mirror:
            values.setdefault(j, {})[i] = value if mirror > 0 else -numerals.one(value)
    if seen < count:
        raise InputError(f"it has {seen:,} of {count:,} entries: the file is cut short")
    if repeats:
        notes.append(f"{repeats:,} repeated entries added up, as in SciPy and MATLAB")
    return values


def _value(words: list[str], numerals: Numerals) -> Value:
    if len(words) == 2 and numerals.one(words[1]):
        raise InputError("the entry is complex, not real")
    if not words:
        return "1"
    return words[0] if _SHORT.fullmatch(words[0]) else numerals.one(words[0])
