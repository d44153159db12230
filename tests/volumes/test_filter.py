"""The filter may report too much, but it must never lose a subset that is within the limit."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from math import inf
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import System
from exactbound.volumes import shards
from exactbound.volumes.chains import SLACK, Chain
from exactbound.volumes.filter import logs
from exactbound.volumes.filter import plan as plans
from exactbound.volumes.filter.choice import suitable_frame
from exactbound.volumes.filter.frames import graded_frame, scaled_frame
from exactbound.volumes.filter.plan import make_plan
from exactbound.volumes.filter.shard import ShardTask, run_shard
from exactbound.volumes.goals import BestSubset, SmallestBasis, row_weights, unit_weights
from exactbound.volumes.lines import Lines
from tests.volumes import reference
from tests.volumes.reference import FAMILIES


@dataclass(frozen=True)
class Collector(SmallestBasis):
    """Keeps a fixed limit, and notes each subset that is reported."""

    threshold: mpq
    wanted: tuple
    seen: set = field(default_factory=set)

    @property
    def sizes(self):
        return self.wanted

    def open_sizes(self, best):
        return self.wanted

    def limit(self, best):
        return self.threshold

    def improve(self, best, subset, gram=None):
        self.seen.add(tuple(sorted(subset)))
        return best


# A frame, and by the number of columns left, the most lines that the screen takes.
ROUTES = {
    "screen": (graded_frame, dict.fromkeys(range(2, 9), 100)),
    "elimination, then screen": (graded_frame, {3: 100, 4: 6}),
    "directions": (graded_frame, {}),
    "scaled": (scaled_frame, {}),
}


@contextmanager
def following(route):
    frame, screened = ROUTES[route]
    with patch.multiple(plans, suitable_frame=frame, SCREENED_LINES=screened):
        yield


def lost_subsets(lines, weights, sizes, places, routes=ROUTES):
    """Put the limit exactly on the value at each place, walk each shard, and see what is lost."""
    plain, lost = SmallestBasis(lines, weights), set()
    subsets = [s for size in sizes for s in combinations(range(len(lines)), size)]
    values = {subset: value for subset in subsets if (value := plain.weighted_gram(subset))}
    ranked, cuts = sorted(values, key=values.get), shards.Shards(len(lines), lines.rank)
    for route in routes:
        with following(route):
            plan = make_plan([plain])
        for place in places:
            wanted = ranked[: place + 1]
            goal = Collector(lines, weights, values[wanted[-1]], tuple(sizes))
            for shard in range(len(cuts)):
                task = ShardTask(cuts.start(shard), cuts.start(shard + 1), [BestSubset(0, ())], inf)
                assert run_shard(plan._replace(goals=[goal]), task).complete
            lost |= {(route, subset) for subset in wanted if subset not in goal.seen}
    return lost


def assert_nothing_is_lost(rows, random):
    lines, places = Lines.of(System(rows)), (0, random.randint(1, 40))
    assert not lost_subsets(lines, unit_weights(lines), [lines.rank], places), rows
    assert not lost_subsets(lines, row_weights(lines), range(2, lines.rank + 1), places), rows


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("count", "rank"), [(30, 2), (14, 3), (11, 4), (9, 6)])
def test_no_subset_within_the_limit_is_lost(family, count, rank, monkeypatch):
    monkeypatch.setattr(shards, "SHORTEST_SHARD", 2500)
    random = Random(f"{family} {count} {rank}")
    assert_nothing_is_lost(FAMILIES[family](random, count, rank), random)


@pytest.mark.parametrize("family", ["sparse", "one-hot", "exponentials"])
def test_nothing_is_lost_when_blocks_fill_and_hyperplanes_are_learnt(family):
    random = Random(family)
    assert_nothing_is_lost(FAMILIES[family](random, 17, 5 - (family == "one-hot")), random)


def test_nothing_is_lost_when_circuits_are_learnt():
    random = Random(0)
    rows = reference.exact(FAMILIES["floats"](random, 7, 5))
    rows += [[x + y for x, y in zip(*pair)] for pair in random.sample([*combinations(rows, 2)], 9)]
    assert_nothing_is_lost(rows, random)


def test_many_lines_of_many_lengths_in_a_plane():
    random = Random(0)
    lengths = [2 ** random.randint(0, 12) for _ in range(150)]
    assert_nothing_is_lost([[t * random.gauss(0, 1) for _ in "xy"] for t in lengths], random)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("growth", [0, mpq(1, 3)])
def test_no_chain_that_beats_the_record_is_lost(family, growth):
    """Start from a record just short of the best, where nearly all is discarded."""
    random = Random(f"{family} {growth}")
    lines = Lines.of(System(FAMILIES[family](random, 8, 4)))
    scales = [1, 1, 0, 9, mpq(1, 10**200)]
    overshoots = [mpq(norm) * random.choice(scales) for norm in lines.norms[:-1]] + [mpq(1)]
    goal = Chain(lines, unit_weights(lines), overshoots, growth)
    best = goal.first()
    for basis in combinations(range(len(lines)), lines.rank):
        best = goal.improve(best, basis)
    cuts, beaten = shards.Shards(len(lines), lines.rank), BestSubset(best.value * SLACK**2, ())
    for route in ROUTES:
        with following(route):
            task = ShardTask(cuts.start(0), cuts.start(len(cuts)), [beaten], inf)
            assert run_shard(make_plan([goal]), task).records[0].value <= best.value * SLACK, route


@pytest.mark.parametrize(
    ("family", "scaled"),
    [("floats", False), ("near 2^63", False), ("exponentials", True), ("scaled columns", True)],
)
def test_the_frame_suits_the_lines(family, scaled):
    assert suitable_frame(Lines.of(System(FAMILIES[family](Random(4), 40, 5)))).scaled == scaled


@pytest.mark.parametrize("route", ROUTES)
def test_the_filter_does_discard(route):
    lines = Lines.of(System(FAMILIES["floats"](Random(1), 30, 4)))
    goal = Collector(lines, unit_weights(lines), mpq(1, 10**8), (4,))
    with following(route):
        run_shard(make_plan([goal]), ShardTask((0, 1), (30, 0), [goal.first()], inf))
    assert goal.seen
    assert all(goal.weighted_gram(subset) < 1.001e-8 for subset in goal.seen)


@pytest.mark.parametrize(
    ("route", "spoil"),
    [
        ("directions", lambda frame: frame._replace(error=0.0)),
        ("scaled", lambda frame: frame._replace(bounds=frame.bounds * 2.0**-30)),
    ],
)
def test_without_its_error_bound_the_filter_loses_subsets(route, spoil, monkeypatch):
    frame, screened = ROUTES[route]
    monkeypatch.setitem(ROUTES, route, (lambda lines: spoil(frame(lines)), screened))
    lines = Lines.of(System(FAMILIES["tenths as floats"](Random(2), 14, 4)))
    assert lost_subsets(lines, unit_weights(lines), [4], [5], [route])


def test_a_failure_in_the_judge_is_not_swallowed():
    class Broken(SmallestBasis):
        def improve(self, best, subset, gram=None):
            raise MemoryError

    lines = Lines.of(System(FAMILIES["small"](Random(3), 12, 3)))
    goal = Broken(lines, unit_weights(lines))
    with pytest.raises(MemoryError):
        run_shard(make_plan([goal]), ShardTask((0,), (12,), [goal.first()], inf))


@pytest.mark.parametrize("seed", range(40))
def test_logarithms_and_powers_round_outward(seed):
    random = Random(seed)
    value = mpq(random.randint(1, 2 ** random.randint(1, 900)), random.randint(1, 2**400))
    below, above = logs.log_root(value, "down"), logs.log_root(value, "up")
    assert above - below <= 2
    assert Fraction(logs.power(below - 1)) ** 2 < value <= Fraction(logs.power(above)) ** 2
    assert logs.power(above) <= logs.rough_power(above) * (1 + 2**-39) < 1.05 * logs.power(above)


def test_powers_out_of_range_are_still_upper_bounds():
    assert logs.power(2000 * logs.ONE) == np.inf
    assert logs.power(logs.NEVER) > 0


def test_a_poor_order_from_the_filter_is_not_taken_on_trust(monkeypatch):
    lines = Lines.of(System(FAMILIES["small"](Random(5), 7, 4)))
    goal = Chain(lines, unit_weights(lines), list(map(mpq, lines.norms)), mpq(0))
    task = ShardTask((0, 1), (7, 0), [goal.first()], inf)
    expected = run_shard(make_plan([goal]), task).records[0].value
    record = Chain.record
    monkeypatch.setattr(Chain, "record", lambda self, order: record(self, order[::-1]))
    assert run_shard(make_plan([goal]), task).records[0].value <= expected * SLACK
