"""The depth-first walk over subsets, which shares each elimination among all that extend it."""

from typing import Any

import numpy as np

from exactbound.support.compiled import bare_kernel, inlined
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.examine import Context, examine_part
from exactbound.volumes.filter.logs import rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.plane import sweep
from exactbound.volumes.filter.pointers import by_reference
from exactbound.volumes.filter.screen import screen
from exactbound.volumes.filter.state import (
    PART_GOAL,
    PART_LIMIT,
    PART_SIZE,
    Callback,
    Path,
    charge,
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
    path.peaks[depth + 1] = max(path.peaks[depth], geometry.peaks[line])
    for goal in range(path.reaches.shape[1]):
        path.reaches[depth + 1, goal] = path.reaches[depth, goal] + geometry.reaches[goal, line]


@inlined
def _test_parts(context: Context, callback: Callback, depth: int, start: int, stop: int) -> None:
    """Examine each line that gives the path a small volume. A volume is at least any one minor."""
    geometry, channel, path, _, _, _ = context
    board, goal, product = channel.board, channel.board[PART_GOAL], path.products[depth]
    chosen = path.reaches[depth, goal] - path.pivot_scales[depth]
    widest = chosen + geometry.farthest[goal, 1, start] - path.scales[depth, 0]
    threshold = rough_power(board[PART_LIMIT] + widest) + geometry.error
    for line in range(start, stop):
        if product * abs(path.rows[depth, 0, line]) > threshold:
            continue
        limit = board[PART_LIMIT] + chosen + geometry.reaches[goal, line]
        charge(board, callback, 4 * LINE_WORK)
        for column in range(path.lines.size - depth):
            lower = product * abs(path.rows[depth, column, line]) - geometry.error
            if lower > rough_power(limit - path.scales[depth, column]):
                break
        else:
            path.lines[depth] = line
            examine_part(context, callback, depth + 1)


@bare_kernel
def walk(workspace: Any, callback: Callback, boxes: np.ndarray) -> None:
    """Visit the subsets in each of `shards.boxes`."""
    geometry, channel = by_reference(workspace[0]), by_reference(workspace[1])
    path, known = by_reference(workspace[2]), by_reference(workspace[3])
    learnt, heights = by_reference(workspace[4]), by_reference(workspace[5])
    buckets, minors = by_reference(workspace[6]), by_reference(workspace[7])
    context = (geometry, channel, path, known, learnt, heights)
    board, lines, count = channel.board, path.lines, geometry.lengths.size
    for place in range(len(boxes)):
        box = boxes[place]
        depth, lines[0] = 0, -1
        while depth >= 0:
            line = lines[depth] = max(lines[depth] + 1, box[depth, 0])
            width, stop = lines.size - depth, box[depth, 1]
            bases = line < stop and bases_matter(geometry, channel, path, depth, line)
            if line >= stop or not (bases or depth < board[PART_SIZE]):
                depth -= 1
                continue
            charge(board, callback, NODE_WORK)
            if count - line <= geometry.screened[width]:
                screen(context, minors, callback, box, depth, line)
                depth -= 1
                continue
            deeper = width > 2 and (bases or depth + 1 < board[PART_SIZE])
            if 0 < depth < board[PART_SIZE]:
                _test_parts(context, callback, depth, line, line + 1 if deeper else stop)
            charge(board, callback, LINE_WORK // 2 * (count - line))
            if not deeper:
                if bases:
                    sweep(context, buckets, callback, line)
                depth -= 1
                continue
            pivot = _pivot(path, depth, line)
            tiny = path.products[depth] * abs(path.rows[depth, pivot, line]) <= geometry.error
            if not (tiny and residues.dependent(known, lines, depth + 1)):
                _descend(geometry, path, depth, line, pivot)
                depth += 1
                lines[depth] = line
