"""The estimate of a search, held to a count of its work and never to the clock."""

import random
from math import prod

import pytest

from exactbound.checker.progress import silent
from exactbound.commands import checking_time
from tests.checker.building import certificate, claim_of, saved


def falling(count, dimension, heavy):
    """Rows of falling length, and a `paper` claim that prunes all but about `heavy` of them."""
    rng = random.Random(count)
    rows = [
        [round(rng.gauss(0, 1000 * 0.9**i)) + rng.randint(-3, 3) for _ in range(dimension)]
        for i in range(count)
    ]
    lengths = sorted((sum(x * x for x in row) for row in rows), reverse=True)
    kappa_squared = prod(lengths[heavy : heavy + dimension])
    fields = {"norm_squared": "9" * 300, "normalised_kappa_squared": str(kappa_squared)}
    return certificate(rows), fields


@pytest.mark.parametrize("shape", [(40, 5, 35), (16, 9, 7), (200, 8, 2), (300, 5, 9)])
def test_the_sampled_work_is_near_the_true_work(shape):
    data, fields = falling(*shape)
    claim = claim_of(data, "paper", **fields)
    (search,) = claim.searches(silent)
    inner = (branch for branch in search.branches(search.root) if not search.is_leaf(branch))
    work = sum(search.cost(branch) * len(search.choices(branch)) for branch in inner)
    assert work > 10_000
    assert work / 2 < checking_time.estimate_searches(claim).minors < 2 * work


def test_only_a_slow_check_is_warned_of(tmp_path):
    def warning(*shape):
        data, fields = falling(*shape)
        claims = [{"method": "paper", **fields}]
        return checking_time.slow_check_warning(saved(tmp_path, {**data, "claims": claims}))

    assert warning(6, 2, 3) is None
    assert "years, mostly for paper" in warning(90, 20, 70)


def test_a_large_file_is_not_read_back(tmp_path):
    path = tmp_path / "large.json"
    with path.open("wb") as file:
        file.truncate(30 * 10**6)
    assert "30 MB" in checking_time.slow_check_warning(path)


def test_the_orders_of_one_large_basis_are_counted(tmp_path):
    axes = [[int(i == j) for j in range(40)] for i in range(40)]
    data = {**certificate(axes), "claims": [{"method": "ladder", "norm_squared": "40"}]}
    assert "years, mostly for ladder" in checking_time.slow_check_warning(saved(tmp_path, data))
