"""The triangular part of a sparse matrix, which takes no arithmetic to find."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from exactbound.matrix.base import SparseRow
from exactbound.support.budget import watched

Pivot = tuple[int, int]  # a row and a column


class Peeled(NamedTuple):
    """Pivots that were struck out, each with its row and its column, and the core that is left.

    A pivot in `first` was alone in what remained of its row, and one in `last` in its column. So
    the rank is their number plus the core's. The core has no empty row or column.
    """

    first: list[Pivot]
    last: list[Pivot]
    rows: list[int]
    columns: list[int]


def peel(rows: Sequence[SparseRow]) -> Peeled:
    in_row, in_column = dict[int, set[int]](), defaultdict[int, set[int]](set)
    for i, row in enumerate(watched(rows, "finding the triangular part")):
        in_row[i] = set(row.columns)
        for j in row.columns:
            in_column[j].add(i)
    first = _singletons(in_row, in_column)
    last = [(i, j) for j, i in _singletons(in_column, in_row)]
    core_rows = [i for i, columns in in_row.items() if columns]
    return Peeled(first, last, core_rows, sorted(j for j, users in in_column.items() if users))


def _singletons(lines: dict[int, set[int]], across: dict[int, set[int]]) -> list[Pivot]:
    """Strike out, in turn, each line with one entry left and the line across it; list the pairs."""
    struck, waiting = [], list(lines)
    while waiting:
        line = waiting.pop()
        if len(lines.get(line, ())) == 1:
            (crossing,) = lines.pop(line)
            struck.append((line, crossing))
            for other in across.pop(crossing) - {line}:
                lines[other].remove(crossing)
                waiting.append(other)
    return struck
