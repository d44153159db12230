"""The H-representations of cdd and lrs. The row c₀ c₁ … c_d means c₀ + c·x ≥ 0."""

import re
from collections.abc import Iterator

from gmpy2 import mpq

from exactbound.errors import InputError, at, quoted
from exactbound.readers.numerals import Numerals, ScaledRow
from exactbound.readers.options import ReadOptions, listed
from exactbound.readers.source import File, lines
from exactbound.support.arrays import check_size
from exactbound.system import System

_SIZE_WORDS = r"\s*(\d{1,18}|\*+)\s+(\d{1,18})\s+(?:integer|rational|real)(?!\S)"
_SIZE = re.compile(_SIZE_WORDS, re.I)
# Both programs read words, not lines, so a keyword counts wherever it stands outside a comment.
_BEGIN = re.compile(
    rf"^[ \t]*begin(?=[ \t]*(?:$|[\d*#]))|(?<!\S)begin(?={_SIZE_WORDS})", re.M | re.I
)
_END = re.compile(r"(?<!\S)end(?!\S)", re.I)
_COMMENT = re.compile(rf"(?<!\S)(?!{_SIZE_WORDS})\*.*|^[ \t]*%.*|#.*", re.M | re.I)
_LINEARITY = re.compile(
    r"(?<!\S)(?:linearity|equality|partial_enum)\b(?![ \t]*[a-z])((?:[\s,]+\d{1,18}(?![^\s,]))*)",
    re.I,
)
_KEYWORDS = re.compile(
    r"[HV]-representation|begin|end|hull|nonnegative|linearity|strict_inequality|[\d,]+", re.I
)


def recognises(file: File) -> bool:
    return bool(_BEGIN.search(file.head))


def read(file: File, options: ReadOptions) -> System:
    text = _COMMENT.sub("", file.text)
    if _lists_points(text, file.suffix):
        raise InputError("a V-representation lists points and rays; give an H-representation")
    if not (begin := _BEGIN.search(text)):
        raise InputError("no line says begin")
    if not (end := _END.search(text, begin.end())):
        raise InputError("no line says end: the file is cut short")
    if again := _BEGIN.search(text, end.end()):
        raise InputError(f"line {_line(text, again.start())} begins a second matrix")
    if _has_keyword(text, "strict_inequality"):
        raise InputError("strict_inequality is not supported; a JSON instance can hold strict rows")
    rows, notes = _matrix(text, begin.end(), end.start())
    dimension = len(rows[0][0]) - 1
    equalities = _linearity(text, len(rows))
    names = [f"row {place}" for place in range(1, len(rows) + 1)]
    if equalities:
        notes.append(f"equalities by linearity (row {listed(sorted(equalities))})")
    if _has_keyword(text[: begin.start()], "nonnegative"):
        if equalities:
            raise InputError("lrs forbids nonnegative together with linearity")
        check_size(len(rows) + dimension, dimension)
        rows += [((0,) * j + (1,) + (0,) * (dimension - j), 1) for j in range(1, dimension + 1)]
        names += [f"x{j} nonnegative" for j in range(1, dimension + 1)]
        notes.append(f"nonnegative adds x ≥ 0 as the last {dimension:,} rows")
    elif "nonnegative" in text[end.end() :].lower().split():
        notes.append("nonnegative after end is ignored, as lrs does")
    return System.from_scaled(
        (integers[1:] for integers, _ in rows),
        (denominator for _, denominator in rows),
        [mpq(-integers[0], denominator) for integers, denominator in rows],
        relations=["=" if place in equalities else ">=" for place in range(1, len(rows) + 1)],
        row_names=names,
        notes=["an H-representation, so rows are not strict", *notes],
    )


def _matrix(text: str, start: int, stop: int) -> tuple[list[ScaledRow], list[str]]:
    if not (size := _SIZE.match(text, start, stop)):
        raise InputError(
            f"line {_line(text, start)}: begin must be followed by the numbers of rows and "
            "columns, and integer, rational or real"
        )
    declared, width = int(size[1]) if size[1].isdigit() else None, int(size[2])
    if width < 2:
        raise InputError(f"line {_line(text, size.end())}: the matrix needs at least two columns")
    check_size(declared or 0, width - 1)
    numerals, rows, aligned = Numerals(), [], True
    for line, cells, ends_line in _rows(text[size.end() : stop], _line(text, size.end()), width):
        with at(f"line {line}"):
            rows.append(numerals.row(cells))
            check_size(len(rows), width - 1)
        aligned &= ends_line
    if not rows:
        raise InputError("the matrix has no rows")
    if declared in (None, len(rows)):
        return rows, []
    # Extra rows that do not end with their lines point to a wrong width, not a wrong count.
    if len(rows) < (declared or 0) or not aligned:
        raise InputError(
            f"line {_line(text, size.end())} declares {declared:,} rows of {width:,} numbers, "
            f"but {len(rows) * width:,} numbers follow"
        )
    return rows, [f"all {len(rows):,} rows read, though the file declares {declared:,}"]


def _rows(body: str, first: int, width: int) -> Iterator[tuple[int, list[str], bool]]:
    """Each row's first line, its cells, and whether a line ends with it."""
    cells: list[str] = []
    for line, text in enumerate(lines(body), first):
        first = first if cells else line
        cells += text.split()
        whole = len(cells) - len(cells) % width
        for start in range(0, whole, width):
            yield first, cells[start : start + width], start + width == len(cells)
            first = line
        del cells[:whole]
    if cells:
        raise InputError(f"line {first}: the last row has {len(cells)} numbers, not {width}")


def _linearity(text: str, count: int) -> set[int]:
    """The rows that are equalities. lrs's own files may list them both before and after."""
    lists: list[set[int]] = []
    for found in _LINEARITY.finditer(text):
        with at(f"line {_line(text, found.start())}"):
            lists.append(_listed_rows(found[1].replace(",", " ").split(), count))
            if lists[-1] != lists[0]:
                raise InputError("linearity is given twice, with different rows")
    return lists[0] if lists else set()


def _listed_rows(words: list[str], count: int) -> set[int]:
    if not words or int(words[0]) != len(words) - 1:
        given = quoted(" ".join(words))
        raise InputError(f"linearity takes a count, then that many rows, not {given}")
    rows = list(map(int, words[1:]))
    for row in rows:
        if not 1 <= row <= count:
            raise InputError(f"linearity names row {row}, but the rows are 1 to {count}")
    return set(rows)


def _lists_points(text: str, suffix: str) -> bool:
    """Points go in .ext files, of which the older ones have no keyword to say so."""
    if re.search(r"(?<!\S)V[- _]representation", text, re.I):
        return True
    stated = bool(re.search(r"(?<!\S)H-representation", text, re.I))
    if suffix == ".ext" and not stated:
        return True
    return _has_keyword(text, "hull", prose_is_safe=stated)


def _has_keyword(text: str, keyword: str, prose_is_safe: bool = False) -> bool:
    """Amid other words, lrs obeys a keyword that the writer may have meant as a remark."""
    for found in re.finditer(rf"^(?=.*(?<!\S){keyword}(?!\S)).*", text, re.M | re.I):
        if all(map(_KEYWORDS.fullmatch, found[0].split())):
            return True
        if not prose_is_safe:
            raise InputError(
                f"line {_line(text, found.start())}: {keyword} could be a keyword or a remark; "
                "give it a line of its own, or start the line with *"
            )
    return False


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
