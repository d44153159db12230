"""How long the checker will take over a claim. No verdict depends on this.

The size of a search says little, since pruning may leave a millionth of it. So a few of its
branches are drawn on each level and timed, and each stands for many (Knuth's estimate of a tree,
with resampling). The draws are seeded, so the count of work is the same on any machine.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from math import comb, inf
from pathlib import Path
from time import thread_time
from typing import NamedTuple

from exactbound.checker import parser
from exactbound.checker.claim import Claim
from exactbound.checker.errors import Rejected
from exactbound.checker.progress import Report, silent
from exactbound.checker.rules.ladder import Climber, Ladder, Lines
from exactbound.checker.subsets import Branch, Search
from exactbound.support.files import FilePath

SLOW_SECONDS = 5.0
MOST_MEGABYTES_READ_BACK = 10  # merely to read a larger certificate again would take seconds
SEARCHING_METHODS = ("paper", "ladder", "kappa")
TRIED_METHODS = ("centred", "polytope", "orbit")  # these are timed by beginning them
TRIAL_SECONDS = 0.2

SAMPLED_MINORS = 300_000
FEWEST_DRAWS, MOST_DRAWS = 4, 300
BASES_FROM_A_LEAF = 20
LARGEST_FLOAT = 10**300

UNITS = (("years", 365 * 86_400), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("s", 1))


class Estimate(NamedTuple):
    seconds: float
    minors: float  # the work that the searches do, as a count


class Sample(NamedTuple):
    branch: Branch
    copies: float  # how many branches it stands for


def slow_check_warning(path: FilePath) -> str | None:
    """A sentence for whoever has just written this certificate, if checking it will be slow."""
    megabytes = Path(path).stat().st_size / 1e6
    if megabytes > MOST_MEGABYTES_READ_BACK:
        return f"Checking it will take seconds or more, as it has {megabytes:,.0f} MB."
    data = parser.load(Path(path))
    methods = {claim["method"] for claim in data["claims"]}  # type: ignore[index]
    if methods.isdisjoint((*SEARCHING_METHODS, *TRIED_METHODS)):
        return None
    _, claims = parser.parse(data)
    times = [(claim.method, seconds_to_check(claim)) for claim in claims]
    total = sum(seconds for _, seconds in times)
    if total < SLOW_SECONDS:
        return None
    slow = dict.fromkeys(method for method, seconds in times if seconds * len(times) >= total)
    return (
        f"Checking it will take {duration(total)}, mostly for {' and '.join(slow)}; "
        "verify --method NAME checks one claim alone."
    )


def seconds_to_check(claim: Claim) -> float:
    try:
        if claim.method in SEARCHING_METHODS:
            return estimate_searches(claim).seconds
        return _trial(claim) if claim.method in TRIED_METHODS else 0.0
    except Rejected:
        return 0.0


def duration(seconds: float) -> str:
    """
    >>> duration(17.3), duration(4000), duration(1e30)
    ('about 17 s', 'about 67 minutes', 'over 1,000 years')
    """
    if seconds > 1000 * UNITS[0][1]:
        return "over 1,000 years"
    unit, length = next((each for each in UNITS if seconds >= 2 * each[1]), UNITS[-1])
    return f"about {max(1, round(float(f'{seconds / length:.2g}'))):,} {unit}"


def estimate_searches(claim: Claim, report: Report = silent) -> Estimate:
    """The time of a claim's searches, if it holds. `report` can stop the estimate."""
    begun = thread_time()
    searches = claim.searches(report)
    seconds = thread_time() - begun
    minors = 0.0
    for search in searches:
        sampler = _Sampler(search, report)
        bases = sampler.thin_subsets()
        seconds += sampler.seconds
        minors += sampler.minors
        if isinstance(claim, Ladder):
            seconds += _climbing_seconds(claim, search, bases)
    return Estimate(seconds, minors)


class _Sampler:
    def __init__(self, search: Search, report: Report) -> None:
        self.search = search
        self.report = report
        self.random = random.Random(0)
        affordable = SAMPLED_MINORS // (search.cost(search.root) * search.size)
        self.draws = max(FEWEST_DRAWS, min(affordable, MOST_DRAWS))
        self.seconds = 0.0
        self.minors = 0.0

    def thin_subsets(self) -> list[tuple[Lines, float]]:
        """Go down level by level. Return some thin subsets, and how many each stands for."""
        level = [Sample(self.search.root, 1.0)]
        while level and not self.search.is_leaf(level[0].branch):
            level = list(self._next_level(level))
        found = []
        for branch, copies in level:
            begun = thread_time()
            completions = self.search.completions(branch, self._heartbeat)
            subsets = list(islice(completions, SAMPLED_MINORS // self.draws))
            self.seconds += copies * (thread_time() - begun)
            kept = self.random.sample(subsets, min(len(subsets), BASES_FROM_A_LEAF))
            for subset in kept:
                rows = tuple(self.search.rows[i] for i in subset)
                found.append((rows, copies * len(subsets) / len(kept)))
        return found

    def _next_level(self, level: list[Sample]) -> Iterator[Sample]:
        for parent, i, copies in self._drawn(level):
            self._heartbeat()
            begun = thread_time()
            child = self.search.child(parent, i)
            if child is not None and not self.search.is_leaf(child):
                self.search.choices(child)
            self.seconds += copies * (thread_time() - begun)
            self.minors += copies * self.search.cost(parent)
            if child is not None:
                yield Sample(child, copies)

    def _drawn(self, level: list[Sample]) -> Iterator[tuple[Branch, int, float]]:
        """Choices of the next row, each with a chance that follows the subsets under it."""
        missing = self.search.size - len(level[0].branch.taken) - 1
        rows = len(self.search.rows)
        choices = [(*sample, i) for sample in level for i in self.search.choices(sample.branch)]
        # A leaf costs as much as its rows, and not as its pairs of rows.
        sizes = [min(comb(rows - i - 1, missing - 1), LARGEST_FLOAT) for i in range(rows)]
        shares = [copies * (sizes[i] / sizes[0]) for _, copies, i in choices]
        # Systematic sampling: one draw in each stride of the running total.
        stride = sum(shares) / self.draws
        ahead = self.random.random() * stride
        for (branch, copies, i), share in zip(choices, shares):
            if share >= stride or len(choices) <= self.draws:
                yield branch, i, copies
            elif (ahead := ahead - share) < 0:
                ahead += stride
                yield branch, i, min(copies * stride / share, LARGEST_FLOAT)

    def _heartbeat(self) -> None:
        self.report("sampled branches", 0, 1)


class _TrialOver(Exception):
    pass


class _Trial:
    """A report that counts its calls, and ends the work after `TRIAL_SECONDS`."""

    def __init__(self) -> None:
        self.begun = thread_time()
        self.calls = 0
        self.share_done = 0.0

    def seconds(self) -> float:
        return thread_time() - self.begun

    def __call__(self, _what: str, done: int, total: int) -> None:
        self.calls += 1
        self.share_done = max(done, 1) / max(total, 1)
        if self.seconds() > TRIAL_SECONDS:
            raise _TrialOver


def _trial(claim: Claim) -> float:
    trial = _Trial()
    try:
        claim.check(trial)
    except _TrialOver:
        return trial.seconds() / trial.share_done if trial.share_done else inf
    return trial.seconds()


def _climbing_seconds(claim: Ladder, search: Search, bases: list[tuple[Lines, float]]) -> float:
    """The time for the closed form of each thin basis, and for the orders of those that fail it."""
    climber = Climber(claim.instance, silent)
    seconds = 0.0
    climbed = []
    for basis, copies in random.Random(0).sample(bases, min(len(bases), MOST_DRAWS)):
        copies *= max(1, len(bases) / MOST_DRAWS)
        begun = thread_time()
        if climber.closed_form(basis) > claim.room():
            climbed.append((basis, copies))
        seconds += copies * (thread_time() - begun)
    if not climbed:
        return seconds

    climber.report = trial = _Trial()
    with suppress(_TrialOver):
        for basis, _ in climbed:
            climber.radius_squared(basis)
    # A part is climbed once, however many bases share it.
    count = round(min(sum(copies for _, copies in climbed), LARGEST_FLOAT))
    m, rows = search.size, len(search.rows)
    parts = sum(min(count * comb(m, size), comb(rows, size)) for size in range(m + 1))
    return seconds + min(parts, LARGEST_FLOAT) * trial.seconds() / trial.calls
