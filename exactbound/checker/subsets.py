"""The search for thin subsets, on which `ladder`, `paper` and `kappa` rest.

Integer rows have positive weights. An independent set B of them is *thin* if

    limit·det(BBᵀ) < the product of its weights.

The search finds every thin set of one size. It takes rows in order of falling weight, and each
row taken is one step of an elimination that the later choices share.

It works on m independent columns, where m is the rank. Every other column is a fixed combination
of these, so on bases det(BBᵀ) is a fixed multiple of the square of their one m × m minor.
"""

from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from math import comb, gcd, prod
from typing import NamedTuple

from .arithmetic import Integers, Matrix, dot
from .errors import require
from .gram import eliminate, first_basis, gram_determinant
from .plane import close_pairs
from .progress import Heartbeat, Report

Subset = tuple[int, ...]  # places in `Search.rows`

MINORS_BETWEEN_REPORTS = 20_000


class Branch(NamedTuple):
    """Some independent rows, to be extended by the rows from `first` on."""

    taken: Subset
    first: int
    weight: int  # the product over `taken`
    pivot: int  # a nonzero minor of `taken`
    minors: Matrix  # by unused column and later row: the minor of `taken` and that row


class Search:
    def __init__(self, weights: dict[Integers, int], limit: Fraction, report: Report) -> None:
        """The search for thin bases among some nonzero rows."""
        require(limit > 0, "it is too low")
        self.limit = limit
        self.rows = sorted(weights, key=lambda row: -weights[row])
        self.weights = [weights[row] for row in self.rows]
        places, _ = first_basis(self.rows, report)
        basis = [self.rows[i] for i in places]
        self.rank = self.size = len(basis)

        # To divide a column by its common factor only makes minors smaller, and so prunes more.
        independent, _ = first_basis(list(zip(*basis)), report)
        columns = [_without_common_factor([row[j] for row in self.rows]) for j in independent]
        self.root = Branch(taken=(), first=0, weight=1, pivot=1, minors=columns)

        # A basis is thin exactly when threshold·minor² < its weight. One basis shows the multiple.
        _, minor = first_basis([[column[i] for column in columns] for i in places], report)
        self.threshold = limit * gram_determinant(basis, report) / minor**2

    def of_size(self, size: int) -> "Search":
        """The search for thin sets of fewer rows than the rank."""
        # By the Cauchy–Binet formula det(BBᵀ) is the sum of the squares of all the minors.
        # So a thin set has limit·Σ minor² < its weight, for any of its minors on our columns.
        smaller = copy(self)
        smaller.size = size
        smaller.threshold = self.limit
        return smaller

    def thin_subsets(self, report: Report) -> Iterator[tuple[Integers, ...]]:
        """Every thin set. Below the rank, some independent sets that are not thin come too."""
        total = comb(len(self.rows), self.size)
        done = 0
        unreported = MINORS_BETWEEN_REPORTS

        def heartbeat() -> None:
            report("subsets", done, total)

        for branch in self.branches(self.root):
            unreported += self.cost(branch)
            if unreported >= MINORS_BETWEEN_REPORTS:
                done, unreported = self._subsets_before(branch), 0
                heartbeat()
            if self.is_leaf(branch):
                for subset in self.completions(branch, heartbeat):
                    yield tuple(self.rows[i] for i in subset)

    def branches(self, branch: Branch) -> Iterator[Branch]:
        """This branch, and all those under it that could hold a thin set."""
        yield branch
        if self.is_leaf(branch):
            return
        for i in self.choices(branch):
            child = self.child(branch, i)
            if child is not None:
                yield from self.branches(child)

    def is_leaf(self, branch: Branch) -> bool:
        """Whether `completions` can add the rest: two rows to make a basis, or else one."""
        missing = self.size - len(branch.taken)
        return missing == 1 or (missing == 2 and self.size == self.rank)

    def choices(self, branch: Branch) -> range:
        """The rows with which a thin set of this branch could go on."""
        missing = self.size - len(branch.taken)
        last = len(self.rows) - missing
        for i in range(branch.first, last + 1):
            # A nonzero minor is at least 1, and from here on the weights only fall.
            heaviest = branch.weight * prod(self.weights[i : i + missing])
            if heaviest * self.threshold.denominator <= self.threshold.numerator:
                return range(branch.first, i)
        return range(branch.first, last + 1)

    def child(self, branch: Branch, i: int) -> Branch | None:
        """The branch with row i taken, unless that row depends on those taken already."""
        if not any(column[i - branch.first] for column in branch.minors):
            return None
        pivot, minors = eliminate(branch.minors, i - branch.first, branch.pivot)
        return Branch((*branch.taken, i), i + 1, branch.weight * self.weights[i], pivot, minors)

    def completions(self, branch: Branch, heartbeat: Heartbeat) -> Iterator[Subset]:
        weights = self.weights[branch.first :]
        # The test is numerator·Σ minor² < allowance·(the weights of the rows to be added).
        numerator, denominator = self.threshold.as_integer_ratio()
        allowance = denominator * branch.weight
        if self.size - len(branch.taken) == 1:
            for i, minors in enumerate(zip(*branch.minors)):
                if 0 < numerator * dot(minors, minors) < allowance * weights[i]:
                    yield (*branch.taken, branch.first + i)
            return
        # Two later rows with the minors (x, y) and (u, v) give the minor (xv − yu)/pivot.
        xs, ys = branch.minors
        K_squared = (allowance * branch.pivot**2, numerator)
        for i, j in close_pairs(xs, ys, weights, K_squared, heartbeat):
            yield (*branch.taken, branch.first + i, branch.first + j)

    # What follows only measures progress.

    def cost(self, branch: Branch) -> int:
        return len(branch.minors) * (len(self.rows) - branch.first)

    def _subsets_before(self, branch: Branch) -> int:
        before = 0
        first = 0
        for depth, i in enumerate(branch.taken):
            missing = self.size - depth
            before += comb(len(self.rows) - first, missing) - comb(len(self.rows) - i, missing)
            first = i + 1
        return before


def _without_common_factor(column: list[int]) -> list[int]:
    common = gcd(*column)
    return [x // common for x in column]
