import numpy as np
import pytest
from gmpy2 import mpq

from exactbound.estimators.exact_data import _binary_fractions
from exactbound.exact.numbers import scaled


@pytest.mark.parametrize(
    "values",
    [
        np.array([]),
        np.array([0.0, -0.0, 8.0, -6.0]),
        np.array([5e-324, -2.5e-310, 1.7976931348623157e308, 0.0, 1 - 2**-53]),
        np.random.default_rng(0).normal(size=200),
        np.random.default_rng(0).normal(size=200).astype(np.float32),
    ],
)
def test_doubles_become_integers_over_their_least_denominator(values):
    integers, denominator = _binary_fractions(values.astype(float))
    assert (tuple(integers), denominator) == scaled(map(mpq, values.tolist()))
    assert all(type(entry) is int for entry in integers)
