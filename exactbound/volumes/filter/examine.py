"""The last tests of one subset, which stands in `Path.lines`, before it is reported."""

from exactbound.support.compiled import merged, part
from exactbound.volumes.filter import residues
from exactbound.volumes.filter.dependence import (
    Dependences,
    holds_circuit,
    learn_circuit,
    learn_hyperplane,
    shared_mask,
)
from exactbound.volumes.filter.heights import Heights, enqueue
from exactbound.volumes.filter.logs import NEVER, power, rough_power
from exactbound.volumes.filter.plan import Geometry
from exactbound.volumes.filter.residues import Residues
from exactbound.volumes.filter.state import (
    FULL,
    PART_GOAL,
    WORK,
    Callback,
    Channel,
    Path,
    call,
    report,
)

Context = tuple[Geometry, Channel, Path, Residues, Dependences, Heights]
EXAMINE_WORK = 30


@merged
def _reach(context: Context, depth: int, goal: int) -> tuple[int, int]:
    """A basis's sum of reaches for a goal, and what its peak adds to that goal's limit."""
    geometry, _, path, _, _, _ = context
    reach, peak = path.reaches[depth, goal], path.peaks[depth]
    for place in range(depth, path.lines.size):
        reach += geometry.reaches[goal, path.lines[place]]
        peak = max(peak, geometry.peaks[path.lines[place]])
    return reach, 0 if goal else peak


@part
def examine_basis(
    context: Context, callback: Callback, depth: int, value: float, error: float, exponent: int
) -> bool:
    """Report a basis to each goal to which it may matter. True if it is found to be singular.

    Its |det F| is (`value` ± `error`)·2^`exponent`. The path has the sums for `depth` of its lines.
    """
    geometry, channel, path, known, learnt, heights = context
    lines, rank, board = path.lines, path.lines.size, channel.board
    lengths = path.lengths[depth]
    for place in range(depth, rank):
        lengths += geometry.lengths[lines[place]]
    if (value + error) * rough_power(lengths + exponent - geometry.gap) < 1:
        return True
    board[WORK] += EXAMINE_WORK
    lower = value - error
    if not value > 1024 * error:
        if shared_mask(learnt, lines, rank) or holds_circuit(learnt, lines):
            return True
        board[WORK] += rank * residues.row_work(known)
        standing = residues.follow(known, lines, rank - 2)
        independent = standing == residues.INDEPENDENT
        if independent and residues.singular(known, lines[rank - 2], lines[rank - 1]):
            board[WORK] += learn_hyperplane(learnt, known, lines[rank - 2])
            standing = residues.DEPENDENT
        if standing == residues.DEPENDENT:
            board[WORK] += learn_circuit(learnt, known, lines)
            return True
        if independent:
            widest = NEVER
            for goal in range(channel.limits.size):
                widest = max(widest, channel.limits[goal] + _reach(context, depth, goal)[0])
            board[WORK] += 100 + 3 * known.primes.size
            lower, exponent = residues.magnitude(known, widest + lengths - geometry.unit)
            exponent += geometry.unit - lengths
    for goal in range(channel.limits.size):
        reach, peak = _reach(context, depth, goal)
        limit = channel.limits[goal] + reach + peak
        if limit + lengths < geometry.gap or lower > power(limit - exponent):
            continue
        if goal or not heights.units.size:
            report(channel, callback, goal, lines, rank)
        elif enqueue(heights, lines, lower, reach - exponent):
            call(board, callback, FULL, 0)
    return False


@part
def examine_part(context: Context, callback: Callback, size: int) -> bool:
    """Report a part whose minors are all small, unless it is dependent. True if it is."""
    _, channel, path, known, _, _ = context
    channel.board[WORK] += EXAMINE_WORK + size * residues.row_work(known)
    if residues.dependent(known, path.lines, size):
        return True
    report(channel, callback, channel.board[PART_GOAL], path.lines, size)
    return False
