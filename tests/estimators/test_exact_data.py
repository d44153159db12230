import numpy as np
import pytest
from gmpy2 import mpq
from scipy.sparse import csr_array
from sklearn.linear_model import Perceptron

from exactbound.estimators.exact_data import ExactData
from exactbound.estimators.training import Call, Training
from exactbound.exact.numbers import rational


def exact_data(X, floats):
    return ExactData(Training.of(Perceptron(), [Call(X, np.arange(X.shape[0]) % 2)]), floats)


@pytest.mark.parametrize("floats", ["binary", "decimal"])
@pytest.mark.parametrize(
    "values",
    [
        np.array([0.0, -0.0, 8.0, -6.0]),
        np.array([0.1, -25.0, 1e15, 1e-22, 3e-23, 123456789.012345, 1234567890.123456, 1 / 3]),
        np.array([5e-324, -2.5e-310, 1.7976931348623157e308, 0.0, 1 - 2**-53]),
        np.random.default_rng(0).normal(size=200),
        np.random.default_rng(0).normal(size=200).astype(np.float32),
    ],
)
def test_entries_are_read_exactly(values, floats):
    integers, denominator = exact_data(values[:, None], floats).scaled
    assert [mpq(entry, denominator) for entry in integers] == [rational(v, floats) for v in values]
    assert all(type(entry) is int for entry in integers)


def test_float32_is_read_as_numpy_prints_it():
    generator = np.random.default_rng(0)
    landmarks = np.float32([10.0**k for k in range(-20, 12)] + [2.0**k for k in range(-60, 30)])
    nearby = (landmarks.view(np.int32) + np.arange(-9, 9, dtype=np.int32)[:, None]).view(np.float32)
    any_size = generator.normal(size=50_000) * 10 ** generator.uniform(-16, 9, 50_000)
    values = np.float32([*nearby.ravel(), *any_size, *np.arange(-999, 999) / 64 + 9000, 0])
    assert np.array_equal(
        exact_data(values[:, None], "decimal").nearest, values.astype(str).astype(float)
    )


def test_a_column_that_is_listed_twice_is_summed():
    X = csr_array(([0.1, 0.2, 1.0], [0, 0, 1], [0, 2, 3]))
    matrix, denominators = exact_data(X, "decimal").rows([0], [1], mpq(0))
    assert mpq(matrix[0][0], denominators[0]) == mpq(3, 10)
