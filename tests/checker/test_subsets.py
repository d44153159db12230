"""The search for thin subsets, against brute force, on data that is full of ties."""

import random
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest

from exactbound.checker.errors import Rejected
from exactbound.checker.plane import close_pairs
from exactbound.checker.progress import silent
from exactbound.checker.subsets import Search
from tests.checker.reference import primitive, volume


def random_weights(rng):
    n, spread = rng.randint(1, 5), rng.choice((1, 9, 10**6))
    drawn = [[rng.randint(1, 2), *rng.choices(range(-2, 3), k=n - 1)] for _ in range(7)]
    factor = rng.choice((1, 6))
    rows = {primitive([2 * row[-1], *row[:-1], factor * row[-1]]) for row in drawn}  # low rank
    return {p: rng.randint(1, spread) for p in sorted(rows)}


def ratios(weights, size):
    volumes = {frozenset(B): volume(B) for B in combinations(weights, size)}
    return {B: prod(map(weights.get, B)) / value for B, value in volumes.items() if value}


@pytest.mark.parametrize("below", [0, Fraction(1, 10**30)])
def test_exactly_the_thin_bases_are_found(below):
    for seed in range(60):
        rng = random.Random(seed)
        weights = random_weights(rng)
        values = next(filter(None, (ratios(weights, size) for size in range(5, 0, -1))))
        limit = rng.choice([*values.values()]) - below
        found = list(map(frozenset, Search(weights, limit, silent).thin_subsets(silent)))
        assert len(found) == len(set(found)), seed
        assert set(found) == {B for B in values if values[B] > limit}, seed


def test_no_smaller_thin_set_is_missed():
    for seed in range(60):
        rng = random.Random(seed)
        weights = random_weights(rng)
        for size in range(1, Search(weights, Fraction(1), silent).rank):
            values = ratios(weights, size)
            limit = rng.choice([*values.values()]) - Fraction(1, 10**30)
            search = Search(weights, limit, silent).of_size(size)
            found = set(map(frozenset, search.thin_subsets(silent)))
            assert {B for B in values if values[B] > limit} <= found <= values.keys(), seed


def test_sorting_finds_exactly_the_close_pairs():
    for seed in range(400):
        rng = random.Random(seed)
        size, heaviest = rng.choice((1, 2, 5, 1000, 10**200)), rng.choice((1, 1, 4, 50))
        xs, ys = ([rng.randint(-size, size) for _ in range(7)] for _ in "xy")
        weights = [rng.randint(1, heaviest) for _ in xs]
        values = {
            (i, j): Fraction((xs[i] * ys[j] - ys[i] * xs[j]) ** 2, weights[i] * weights[j])
            for i, j in combinations(range(7), 2)
        }
        K_squared = rng.choice([*values.values()]) + Fraction(seed % 4 > 0, 10**9)
        found = close_pairs(xs, ys, weights, K_squared.as_integer_ratio(), lambda: None)
        assert sorted(found) == [pair for pair in values if 0 < values[pair] < K_squared], seed


def test_light_rows_are_never_visited():
    heavy = {(1, 0, 0, 6): 1000, (0, 1, 0, 0): 1000, (0, 0, 1, 0): 1000}
    light = {(1, i, i * i, 6): 1 for i in range(1, 30)}
    # Every basis has a Gram determinant of 37 or more, so only the heavy one can be thin.
    search = Search(heavy | light, Fraction(10**6, 37), silent)
    assert [branch.taken for branch in search.branches(search.root)] == [(), (0,)]
    assert [set(basis) for basis in search.thin_subsets(silent)] == [set(heavy)]


def test_a_dependent_start_is_passed_over():
    rows = [(1, 0, 0, 0, 0), (0, 1, 0, 0, 0), (1, 1, 0, 0, 0)]
    rows += [(0, 0, 1, 0, 0), (0, 0, 0, 1, 0), (0, 0, 0, 0, 1)]
    search = Search(dict.fromkeys(rows, 1), Fraction(1, 2), silent)
    assert len(list(search.thin_subsets(silent))) == 3


def test_a_limit_of_0_is_too_low():
    with pytest.raises(Rejected):
        Search({(1,): 1}, Fraction(0), silent)


def test_progress_counts_the_subsets_that_are_passed(monkeypatch):
    monkeypatch.setattr("exactbound.checker.subsets.MINORS_BETWEEN_REPORTS", 1)
    search = Search({(1, i, i**2, i**3): 1 for i in range(7)}, Fraction(1, 10**20), silent)
    heard, order = [], list(combinations(search.rows, 4))
    for basis in search.thin_subsets(lambda *said: heard.append(said)):
        first_alike = next(i for i, other in enumerate(order) if other[:2] == basis[:2])
        assert heard[-1] == ("subsets", first_alike, 35)
