"""The checker's two shortcuts, against brute force, on data that is full of ties."""

import random
from fractions import Fraction
from itertools import combinations
from math import prod

import pytest
from flint import fmpq_mat

from exactbound.checker import progress, vertices
from exactbound.checker import subsets as search
from tests.checker.reference import dot, primitive, volume


def true_vertices(facets, m):
    for chosen in combinations(facets, m):
        normals = fmpq_mat([facet[:m] for facet in chosen])
        if normals.det():
            y = normals.solve(fmpq_mat([[-facet[m]] for facet in chosen]))
            point = (*(Fraction(str(entry)) for entry in y.entries()), 1)
            if all(dot(facet, point) >= 0 for facet in facets):
                yield point


def test_clipping_finds_every_vertex_of_flat_and_empty_pieces_too():
    counts = set()
    for seed in range(150):
        rng, m = random.Random(seed), 1 + seed % 4
        frame, body = vertices.simplex(m, 1)
        cuts = [[rng.randint(-1, 1) for _ in range(m)] + [rng.randint(0, 1)] for _ in range(4)]
        cuts += [cuts[0], rng.choice([[-c for c in cuts[1]], [0] * m + [rng.randint(-1, 0)]])]
        for label, facet in enumerate(cuts, m + 1):
            body = vertices.clip(body, label, facet)
        found, facets = {tuple(y.entries()) for y in body.values()}, [*frame, *cuts]
        assert set(true_vertices(facets, m)) <= found, seed
        assert all(dot(facet, y) >= 0 for facet in facets for y in found), seed
        assert all(dot(facets[j], y.numerators) == 0 for key, y in body.items() for j in key), seed
        counts.add(len(found))
    assert counts >= {0, 1, 2, 8}


@pytest.mark.parametrize("any_size", [False, True])
def test_the_enumeration_misses_no_thin_subset(any_size):
    for seed in range(100):
        rng = random.Random(seed)
        n, spread = rng.randint(1, 5), rng.choice((1, 9, 10**6))
        drawn = [[rng.randint(1, 2), *rng.choices(range(-2, 3), k=n - 1)] for _ in range(7)]
        rows = sorted({primitive([2 * row[-1], *row]) for row in drawn})  # not of full rank
        weights = {p: rng.randint(1, spread) for p in rows}
        subsets = [B for size in range(1, n + 2) for B in combinations(rows, size) if volume(B)]
        ratios = {
            frozenset(B): prod(map(weights.get, B)) / volume(B)
            for B in subsets
            if any_size or len(B) == len(subsets[-1])
        }
        limit = rng.choice([*ratios.values()]) - Fraction(seed % 3, 10**30)
        found = set(map(frozenset, search.thin_subsets(weights, limit, progress.silent, any_size)))
        assert {B for B in ratios if ratios[B] > limit} <= found <= ratios.keys(), seed
