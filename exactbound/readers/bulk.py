"""A large table of plain decimals, read a block of lines at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactbound.matrix import IntegerMatrix, integer_matrix
from exactbound.matrix.array import ArrayMatrix
from exactbound.matrix.doubles import narrowest_type
from exactbound.readers.scanner import EMPTY, IGNORED, LABEL, MAX_PLACES, Scan, scan_lines
from exactbound.readers.table import Bulk, BulkRequest, Record
from exactbound.support.arrays import check_size
from exactbound.support.budget import required, watched
from exactbound.support.compiled import announcing

BLOCK_CHARACTERS = 2**18
NO_MARK = -1

_POWERS = np.array([10**power for power in range(2 * MAX_PLACES + 1)], object)
# The largest magnitude that stays within an int64 when it is multiplied by each power.
_ROOM = ((2**63 - 1) // _POWERS).astype(np.uint64)
_MACHINE_POWERS = np.where(_ROOM > 0, _POWERS, 0).astype(np.int64)


@dataclass(frozen=True)
class DataLines:
    """The lines of a table from its first row of data on, which is line `first`, at `start`.

    `records` is the general reader: it gives the record on a line, or none for a comment.
    """

    text: str
    start: int
    first: int
    delimiter: str
    width: int
    blank: Sequence[int]
    records: Callable[[int, str], list[Record]]

    def read(self, request: BulkRequest) -> Bulk | None:
        blocks: list[NDArray[Any]] = []
        denominators: list[int] = []
        lines: list[int] = []
        labels: list[str] = []
        first, parts = self.first, self._parts(request)
        mark = ord(request.mark) if request.mark not in (None, self.delimiter) else NO_MARK
        with announcing(), required("reading", len(self.text) - self.start) as advance:
            for block in self._blocks():
                advance(len(block))
                data = block.encode()
                count = data.count(b"\n")
                if count * self.width > 4 * len(data):  # too few bytes for the lines to be full
                    return None
                scan = Scan.empty(count, len(request.chosen))
                scan_lines(np.frombuffer(data, np.uint8), ord(self.delimiter), mark, parts, scan)
                if not self._leaves_out_the_rest(block, first, scan, request):
                    return None
                if len(plain := np.flatnonzero(scan.plain)):
                    if len(plain) < count:
                        scan = Scan._make(array[plain] for array in scan)
                    numerators, places = _over_one_denominator(scan)
                    blocks.append(numerators)
                    denominators += _POWERS[places].tolist()
                    lines += (first + plain).tolist()
                    if request.label is not None:
                        labels += [data[i:j].decode() for i, j in scan.labels.tolist()]
                    check_size(len(lines), len(request.chosen))
                    last = block, int(plain[-1])
                first += count
        if not lines:
            return None
        [record] = self.records(lines[-1], last[0].split("\n")[last[1]])
        return Bulk(_joined(blocks), denominators, lines, labels, record)

    def _parts(self, request: BulkRequest) -> NDArray[np.intp]:
        parts = np.full(self.width, IGNORED, np.intp)
        parts[list(self.blank)] = EMPTY
        parts[request.chosen] = range(len(request.chosen))
        if request.label is not None:
            parts[request.label] = LABEL
        return parts

    def _blocks(self) -> Iterator[str]:
        start = self.start
        while start < len(self.text):
            end = self.text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(self.text)
            yield self.text[start:end].removesuffix("\n") + "\n"
            start = end

    def _leaves_out_the_rest(
        self, block: str, first: int, scan: Scan, request: BulkRequest
    ) -> bool:
        """Whether the general reader finds no row of data in the lines that are not plain."""
        others = np.flatnonzero(~scan.plain).tolist()
        lines = block.split("\n") if others else []
        for place in others:
            if lines[place].count('"') % 2:  # a quoted cell may go on to the next line
                return False
            if not all(map(request.leaves_out, self.records(first + place, lines[place]))):
                return False
        return True


def _over_one_denominator(scan: Scan) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """Whole rows, and the power of ten under each. Python's integers take what int64 cannot."""
    places = scan.places.max(axis=1, initial=0).astype(np.intp)
    shifts = places[:, None] - scan.places if scan.places.any() else 0
    if (scan.magnitudes > _ROOM[shifts]).any():
        return scan.magnitudes.astype(object) * scan.signs * _POWERS[shifts], places
    magnitudes = scan.magnitudes.view(np.int64) * _MACHINE_POWERS[shifts]
    return magnitudes.astype(narrowest_type(int(magnitudes.max()))) * scan.signs, places


def _joined(blocks: list[NDArray[Any]]) -> IntegerMatrix:
    if all(block.dtype != object for block in blocks):
        return ArrayMatrix(np.concatenate(blocks))
    return integer_matrix(row for block in watched(blocks, "reading") for row in block.tolist())
