"""Bases of small volume by local search, for when the full search is out of reach."""

from math import log
from random import Random

from flint import fmpz_mat

from exactbound.exact.linear import IntegerRows, independent_rows, solve
from exactbound.support.budget import Budget
from exactbound.volumes.goals import BestSubset, SmallestBasis
from exactbound.volumes.lines import Subset
from exactbound.volumes.shards import SECOND


def local_minima(goal: SmallestBasis, starts: int, budget: Budget) -> list[BestSubset]:
    """Descend from seeded random bases, one exchange at a time. The best come first."""
    lines, random = goal.lines, Random(0)
    step_work = len(lines) * (1000 * lines.rank + 10 * lines.gram_work(lines.rank) // lines.rank)
    steps = int(budget.seconds * SECOND) // step_work
    if not steps:
        return [goal.first()]
    rows = lines.matrix.take_columns(lines.lattice.columns).rows
    columns = fmpz_mat(rows).transpose()
    logs = [(log(int(w.numerator)) - log(int(w.denominator))) / 2 for w in goal.weights]
    found: set[BestSubset] = set()
    for _ in range(starts):
        order = random.sample(range(len(rows)), len(rows))
        best = goal.record(
            tuple(sorted(order[i] for i in independent_rows([rows[i] for i in order])))
        )
        while steps > 0 and not budget.expired():
            steps -= 1
            better = goal.improve(best, _best_exchange(best.subset, rows, columns, logs))
            if better is best:
                break
            best = better
        found.add(best)
        if steps <= 0 or budget.expired():
            break
    return sorted(found)


def _best_exchange(
    basis: Subset, rows: IntegerRows, columns: fmpz_mat, logs: list[float]
) -> Subset:
    # By Cramer's rule, an exchange multiplies the determinant by a coordinate in the basis.
    coordinates, _ = solve(fmpz_mat([rows[i] for i in basis]).transpose(), columns)
    _, leaving, entering = min(
        (log(abs(int(entry))) + logs[line] - logs[old], old, line)
        for old, row in zip(basis, coordinates.tolist())
        for line, entry in enumerate(row)
        if entry
    )
    return tuple(sorted({*basis} - {leaving} | {entering}))
