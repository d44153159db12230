"""Tables as people have them, on which floats alone cannot find an order's evidence."""

import numpy as np
import pytest

from exactbound import certify, verify


def tables():
    rng, count = np.random.default_rng(0), 60
    plain = rng.normal(size=(count, 3))
    y = plain[:, 0] + rng.normal(size=count) > 0
    categories = np.eye(3)[rng.integers(0, 3, count)]
    rare = np.zeros(count)  # a category that is seen in one class only
    rare[np.flatnonzero(y)[:2]] = 1
    coded = np.c_[plain, categories, rare]
    return y, {
        "a computed feature": np.c_[plain, plain[:, 0] + plain[:, 1]],
        "a computed feature and categories": np.c_[plain, plain.sum(axis=1), categories],
        "standardised categories": (coded - coded.mean(axis=0)) / coded.std(axis=0),
        "times and a rare category": np.c_[plain, 1.7e9 + rng.integers(0, 10**7, count), rare],
        "a small rare feature": np.c_[plain, rare * 1e-9],
    }


@pytest.mark.parametrize("order", ["epochs", "most-violated", "random"])
@pytest.mark.parametrize("name", tables()[1])
def test_the_bound_is_found_and_verifies(name, order, tmp_path):
    y, by_name = tables()
    result = certify(by_name[name], y, order=order, output=tmp_path / "proof.json")
    assert order in result.methods
    assert verify(tmp_path / "proof.json", method=order)


def test_equations_too_near_singular_for_an_ellipsoid_get_a_box(tmp_path):
    t, path = np.linspace(0, 1, 24), tmp_path / "proof.json"
    options = {"relation": "=", "step": "projection", "order": "epochs", "output": path}
    result = certify(np.vander(t, 14), rhs=np.sin(9 * t), **options)
    assert result.methods["epochs"].evidence["axes"]
    assert verify(path, method="epochs")


def test_two_long_rows_in_conflict_are_refused_at_once():
    row = np.arange(1, 2501)
    result = certify(np.array([row, -row]), order="epochs")
    assert "past the budget" in result.skipped["epochs"]
    assert result.bound is not None
