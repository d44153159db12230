"""The compiled scan of a large table's text, for lines that hold only plain decimals.

It never judges a line to be wrong. Whatever it does not know, it marks for the general reader.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from exactbound.support.compiled import bare_kernel, merged

Bytes = NDArray[np.uint8]

# The part of a column that has no place among the numbers.
IGNORED, LABEL, EMPTY = -1, -2, -3
MAX_PLACES = 99

_SPACE, _TAB, _END, _QUOTE, _HASH, _PLUS, _MINUS, _ZERO, _NINE, _E, _SMALL_E = b' \t\n"#+-09Ee'
_ROOM_FOR_A_DIGIT = np.uint64((2**64 - 10) // 10)


class Scan(NamedTuple):
    """For each line: its numbers as sign·magnitude/10^places, and where its label stands."""

    plain: NDArray[np.bool_]
    signs: NDArray[np.int8]
    magnitudes: NDArray[np.uint64]
    places: NDArray[np.int8]
    labels: NDArray[np.intp]

    @classmethod
    def empty(cls, lines: int, numbers: int) -> "Scan":
        shape = lines, numbers
        return cls(
            np.empty(lines, np.bool_),
            np.empty(shape, np.int8),
            np.empty(shape, np.uint64),
            np.empty(shape, np.int8),
            np.empty((lines, 2), np.intp),
        )


@merged
def _past_blanks(text: Bytes, at: int, delimiter: int) -> int:
    while text[at] == _SPACE or (delimiter == _SPACE and text[at] == _TAB):
        at += 1
    return at


@merged
def _ends_cell(byte: int, delimiter: int) -> bool:
    return (byte == delimiter) | (byte == _END) | ((delimiter == _SPACE) & (byte == _TAB))


@merged
def _signed(text: Bytes, at: int) -> tuple[int, int]:
    if text[at] == _MINUS:
        return -1, at + 1
    return 1, at + 1 if text[at] == _PLUS else at


@merged
def _number(text: Bytes, at: int, mark: int, scan: Scan, line: int, slot: int) -> int:
    """Read a decimal, and return where it ends; or −1 if there is none, or it is too long."""
    sign, at = _signed(text, at)
    magnitude, digits, before_mark = np.uint64(0), 0, -1
    while True:
        if _ZERO <= text[at] <= _NINE and magnitude <= _ROOM_FOR_A_DIGIT:
            magnitude = np.uint64(10) * magnitude + np.uint64(text[at] - _ZERO)
            digits += 1
        elif text[at] == mark and before_mark < 0:
            before_mark = digits
        else:
            break
        at += 1
    places = 0 if before_mark < 0 else digits - before_mark
    if text[at] == _E or text[at] == _SMALL_E:
        direction, first = _signed(text, at + 1)
        exponent, at = 0, first
        while _ZERO <= text[at] <= _NINE and exponent <= MAX_PLACES:
            exponent = 10 * exponent + int(text[at] - _ZERO)
            at += 1
        if at == first:
            return -1
        places -= direction * exponent
    if not 0 < digits <= MAX_PLACES or abs(places) > MAX_PLACES:
        return -1
    scan.signs[line, slot] = sign
    scan.magnitudes[line, slot] = magnitude
    scan.places[line, slot] = places
    return at


@merged
def _word(text: Bytes, at: int, delimiter: int, quoted: bool) -> int:
    while text[at] != _END and not (
        text[at] == _QUOTE if quoted else _ends_cell(text[at], delimiter)
    ):
        at += 1
    return at


@merged
def _line(
    text: Bytes, at: int, delimiter: int, mark: int, parts: NDArray[np.intp], scan: Scan, line: int
) -> tuple[bool, int]:
    """Whether the line is plain, and a position no later than its end."""
    for column in range(len(parts)):
        quoted = text[at] == _QUOTE
        start = at + 1 if quoted else at
        if parts[column] >= 0:
            end = _number(text, start, mark, scan, line, parts[column])
        elif parts[column] == EMPTY:
            end = start
        else:
            end = _word(text, start, delimiter, quoted)
        if end < 0 or (column == 0 and text[_past_blanks(text, start, _SPACE)] == _HASH):
            return False, at
        if parts[column] == LABEL:
            scan.labels[line, 0], scan.labels[line, 1] = start, end
        if quoted:
            if text[end] != _QUOTE or not _ends_cell(text[end + 1], delimiter):
                return False, at
            end += 1
        at = _past_blanks(text, end, delimiter)
        if text[at] == _END:
            return column == len(parts) - 1, at
        if delimiter != _SPACE and text[at] == delimiter:
            at = _past_blanks(text, at + 1, delimiter)
        elif delimiter != _SPACE or at == end:
            return False, at
    return text[at] == _END, at


@bare_kernel
def scan_lines(text: Bytes, delimiter: int, mark: int, parts: NDArray[np.intp], scan: Scan) -> None:
    """Fill in `scan`. The text ends with a line feed, at which every loop above stops.

    `parts` gives each column's place among the numbers, or IGNORED, LABEL or EMPTY.
    """
    at = 0
    for line in range(len(scan.plain)):
        at = _past_blanks(text, at, delimiter)
        scan.plain[line], at = _line(text, at, delimiter, mark, parts, scan, line)
        while text[at] != _END:
            at += 1
        at += 1
