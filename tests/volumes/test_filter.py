"""The filter may report too much, but it must never lose a subset that is within the limit."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations
from math import inf
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq

from exactbound import System
from exactbound.volumes import shards
from exactbound.volumes.filter import logs
from exactbound.volumes.filter.plan import make_plan
from exactbound.volumes.filter.shard import Task, run_shard
from exactbound.volumes.goals import SmallestBasis, row_weights, unit_weights
from exactbound.volumes.lines import Lines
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


def lost_subsets(lines, weights, sizes, place, spoil=lambda plan: plan):
    """Put the limit exactly on the volume at `place`, walk every shard, and see what is missed."""
    plain = SmallestBasis(lines, weights)
    subsets = [s for size in sizes for s in combinations(range(len(lines)), size)]
    volumes = {subset: volume for subset in subsets if (volume := plain.weighted_gram(subset))}
    threshold = sorted(volumes.values())[min(place, len(volumes) - 1)]
    goal = Collector(lines, weights, threshold, tuple(sizes))
    plan, cuts = spoil(make_plan([goal])), shards.Shards(len(lines), lines.rank)
    for shard in range(len(cuts)):
        task = Task(cuts.start(shard), cuts.start(shard + 1), [goal.first()], inf)
        assert run_shard(plan, task).complete
    return {subset for subset, volume in volumes.items() if volume <= threshold} - goal.seen


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("count", "rank"), [(40, 2), (16, 3), (12, 4), (11, 5), (10, 6)])
def test_no_subset_within_the_limit_is_lost(family, count, rank, monkeypatch):
    monkeypatch.setattr(shards, "SHORTEST_SHARD", 1500)
    random = Random(f"{family} {count} {rank}")
    rows = FAMILIES[family](random, count, rank)
    lines = Lines.of(System(rows))
    for place in (0, random.randint(1, 40)):
        assert not lost_subsets(lines, unit_weights(lines), [lines.rank], place), rows
        assert not lost_subsets(lines, row_weights(lines), range(2, lines.rank + 1), place), rows


def test_more_lines_than_the_screen_takes():
    lines = Lines.of(System(FAMILIES["small"](Random(0), 400, 2)))
    assert not lost_subsets(lines, unit_weights(lines), [2], 50)


def test_the_filter_does_discard():
    lines = Lines.of(System(FAMILIES["floats"](Random(1), 30, 4)))
    goal = Collector(lines, unit_weights(lines), mpq(1, 10**8), (4,))
    run_shard(make_plan([goal]), Task((0, 1), (30, 0), [goal.first()], inf))
    assert goal.seen
    assert all(goal.weighted_gram(subset) < 1.001e-8 for subset in goal.seen)


def test_without_its_error_bound_the_filter_loses_subsets():
    def spoil(plan):
        return plan._replace(geometry=plan.geometry._replace(error=0.0))

    lines = Lines.of(System(FAMILIES["tenths as floats"](Random(2), 14, 4)))
    assert lost_subsets(lines, unit_weights(lines), [4], 5, spoil)


def test_a_failure_in_the_judge_is_not_swallowed():
    class Broken(SmallestBasis):
        def improve(self, best, subset, gram=None):
            raise MemoryError

    lines = Lines.of(System(FAMILIES["small"](Random(3), 12, 3)))
    goal = Broken(lines, unit_weights(lines))
    with pytest.raises(MemoryError):
        run_shard(make_plan([goal]), Task((0,), (12,), [goal.first()], inf))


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
