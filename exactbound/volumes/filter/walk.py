"""The depth-first walk over subsets, which shares each elimination among all that extend it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from exactbound.support.compiled import bare_kernel, inlined
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.logs import rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.plane import Context, sweep
from exactbound.volumes.filter.pointers import by_reference
from exactbound.volumes.filter.screen import flag_lines
from exactbound.volumes.filter.state import (
    PART_GOAL,
    PART_LIMIT,
    PART_SIZE,
    SCREENED_LINES,
    Path,
    charge,
    tell,
)
from exactbound.volumes.filter.window import bases_matter
from exactbound.volumes.shards import LINE_WORK, NODE_WORK


@inlined
def _pivot(path: Path, depth: int, line: int) -> int:
    pivot = 0
    for column in range(1, path.lines.size - depth):
        if abs(path.rows[depth, column, line]) > abs(path.rows[depth, pivot, line]):
            pivot = column
    return pivot


@inlined
def _descend(geometry: Geometry, path: Path, depth: int, line: int, pivot: int) -> None:
    """Clear the chosen line's other columns, doing the same to each later line."""
    rows = path.rows
    lead = rows[depth, pivot, line]
    entries = rows[depth, pivot, line + 1 :]
    for column in range(path.lines.size - depth - 1):
        kept = column + (column >= pivot)
        ratio = rows[depth, kept, line] / lead if lead else 0.0
        old, new = rows[depth, kept, line + 1 :], rows[depth + 1, column, line + 1 :]
        for i in range(new.size):
            new[i] = old[i] - ratio * entries[i]
        path.scales[depth + 1, column] = path.scales[depth, kept]
    path.pivot_scales[depth + 1] = path.pivot_scales[depth] + path.scales[depth, pivot]
    path.products[depth + 1] = path.products[depth] * abs(lead)
    path.lengths[depth + 1] = path.lengths[depth] + geometry.lengths[line]
    for goal in range(path.reaches.shape[1]):
        path.reaches[depth + 1, goal] = path.reaches[depth, goal] + geometry.reaches[goal, line]


@inlined
def _examine_parts(context: Context, listener: Callable[[], None], depth: int, start: int) -> None:
    """Report each line that gives the path a small volume. A volume is at least any one minor."""
    geometry, _, channel, path, known, _ = context
    board, goal, product = channel.board, channel.board[PART_GOAL], path.products[depth]
    chosen = path.reaches[depth, goal] - path.pivot_scales[depth]
    widest = chosen + geometry.farthest[goal, 1, start] - path.scales[depth, 0]
    threshold = rough_power(board[PART_LIMIT] + widest) + geometry.error
    for line in range(start, geometry.lengths.size):
        if product * abs(path.rows[depth, 0, line]) > threshold:
            continue
        limit = board[PART_LIMIT] + chosen + geometry.reaches[goal, line]
        charge(board, listener, 4 * LINE_WORK)
        for column in range(path.lines.size - depth):
            lower = product * abs(path.rows[depth, column, line]) - geometry.error
            if lower > rough_power(limit - path.scales[depth, column]):
                break
        else:
            if not residues.in_span(known, path.lines, depth, line):
                for place in range(depth):
                    channel.subset[place] = path.lines[place]
                channel.subset[depth] = line
                tell(board, listener, goal, depth + 1)


@bare_kernel
def walk(workspace: Any, listener: Callable[[], None], first: np.ndarray, last: np.ndarray) -> None:
    """Visit the paths of up to m − 2 lines from `first` to just before `last`, in word order."""
    geometry, moduli = by_reference(workspace[0]), by_reference(workspace[1])
    channel, path = by_reference(workspace[2]), by_reference(workspace[3])
    known, heights = by_reference(workspace[4]), by_reference(workspace[5])
    buckets, screen = by_reference(workspace[6]), by_reference(workspace[7])
    context = (geometry, moduli, channel, path, known, heights)
    lines, bottom, count = path.lines, path.lines.size - 2, geometry.lengths.size
    depth, start, on_first = 0, 0, True
    agreeing = 0  # the path and `last` share this many lines
    screened = 0  # the node to which the flags belong
    while depth >= 0:
        charge(channel.board, listener, NODE_WORK + LINE_WORK * (count - start))
        if 0 < depth < channel.board[PART_SIZE]:
            _examine_parts(context, listener, depth, start)
        if depth < bottom:
            lines[depth] = first[depth] - 1 if on_first else start - 1
        else:
            if bases_matter(geometry, channel, path, depth, start):
                sweep(context, buckets, listener, start)
            depth -= 1
        while depth >= 0:
            line = lines[depth] = lines[depth] + 1
            on_first = on_first and line == first[depth]
            if agreeing >= depth:
                agreeing = depth + (line == last[depth])
                if line > last[depth] or agreeing == bottom:
                    return
            parts_matter = depth + 1 < channel.board[PART_SIZE] and line + 1 < count
            if not (parts_matter or bases_matter(geometry, channel, path, depth, line)):
                depth -= 1
                continue
            if depth == bottom - 2 and count - line <= SCREENED_LINES:
                if screened != known.nodes[depth]:
                    screened = known.nodes[depth]
                    charge(
                        channel.board, listener, flag_lines(geometry, channel, path, screen, line)
                    )
                if not screen.flags[line]:
                    continue
            pivot = _pivot(path, depth, line)
            tiny = path.products[depth] * abs(path.rows[depth, pivot, line]) <= geometry.error
            if not (tiny and residues.in_span(known, lines, depth, line)):
                _descend(geometry, path, depth, line, pivot)
                depth, start = depth + 1, line + 1
                known.nodes[depth] += 1
                break
