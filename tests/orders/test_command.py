"""`certify` with orders and registers, as a user meets it."""

import json
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from gmpy2 import mpq
from sklearn.linear_model import Perceptron

from exactbound import InputError, System, certify, verify
from exactbound.bounds.base import Bound
from tests.orders.reference import dot, hostile_case

WRAPPING = [[16, 0], [0, 16], [-16, -16]]


def overlapping(seed, count=60, features=3):
    rng = np.random.default_rng(seed)
    X = rng.integers(-30, 30, (count, features))
    return X, X[:, 0] + rng.integers(-40, 40, count) > 0


def test_the_default_answer_is_one_table_in_the_users_words(cli):
    out = cli("certify", "examples/overlap.csv", "--label", "class").out
    assert out.startswith("Read 60 rows")
    for words in ("not separable", "weights", "as scikit-learn does", "1e9 updates", "2^"):
        assert words in out
    assert "except with probability 1e-18" in next(x for x in out.split("\n") if "at random" in x)
    assert not {"flat", "deep", "ladder", "lattice"} & set(out.split())
    assert "ladder" in cli("certify", "examples/overlap.csv", "--label", "class", "-v").out


def test_json_has_a_bound_for_each_order_unless_one_is_given():
    X, y = overlapping(0, 30, 2)
    found = certify(X, y).to_json()
    assert list(found["orders"]) == ["any", "epochs", "most-violated", "random"]
    assert found["orders"]["any"] == found["bound"]
    for order, bound in found["orders"].items():
        alone = certify(X, y, order=order).to_json()
        assert "orders" not in alone
        assert Fraction(alone["bound"]["norm_squared"]) == Fraction(bound["norm_squared"])
    assert "probability" in found["orders"]["random"]["hypotheses"]


def test_an_order_begins_no_search(monkeypatch):
    monkeypatch.setattr("exactbound.bounds.ladder.search", None)
    result = certify(*overlapping(1, 80), order="epochs")
    assert (result.bound.method, result.model.kind) == ("epochs", "constant")


def test_a_random_claim_says_so_wherever_it_is_shown(tmp_path):
    path = tmp_path / "proof.json"
    options = {"order": "random", "horizon": "1e12", "failure_probability": 0.001}
    result = certify(*overlapping(2), output=path, verbose=True, bits=40, **options)
    model = json.loads(path.read_text())["model"]
    assert (model["updates"], model["failure_probability"]) == ("1000000000000", "1/1000")
    for shown in (str(result), str(result.bound), result.bound._repr_latex_()):
        assert "probability 0.001" in shown
    lines = [line for line in str(verify(path)).split("\n") if "|x|²" in line or "signed" in line]
    assert len(lines) == 2
    assert all("probability" in line for line in lines)


@pytest.mark.parametrize("order", ["epochs", "most-violated", "random"])
@pytest.mark.parametrize("step", ["constant", "projection"])
def test_categories_seen_in_one_class_only(order, step, tmp_path):
    rng = np.random.default_rng(3)
    X = np.hstack([np.eye(4, dtype=int)[rng.integers(0, 4, 70)] for _ in range(3)])
    y = (rng.random(70) < 0.5) | (X[:, 0] == 1)
    path = tmp_path / "proof.json"
    result = certify(X, y, margin=1, method=order, step=step, output=path)
    assert result.bound.evidence["outer"] == np.flatnonzero(X[:, 0]).tolist()
    assert verify(path)


def test_noisy_equations_of_low_rank_are_bounded_near_their_sweeps(tmp_path):
    rng = np.random.default_rng(4)
    A = rng.integers(-5, 6, (60, 7)) @ rng.integers(-2, 3, (7, 9))
    b = 100 * A @ rng.integers(-3, 4, 9) + rng.integers(-3, 4, 60)
    path = tmp_path / "proof.json"
    system = System(A, b, relations="=")
    result = certify(system, order="epochs", step="projection", tight=True, horizon=200)
    assert (
        result.reached.norm_squared <= result.bound.norm_squared < 9 * result.reached.norm_squared
    )
    assert certify(system, method="epochs", step="projection", output=path).bound.evidence["factor"]
    assert verify(path)


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("may be 0", {"order": "epochs", "step": "bounded"}),
        ("covers it", {"order": "cyclic"}),
        ("only to --order random", {"failure_probability": 0.1}),
        ("below 1", {"order": "random", "failure_probability": 1}),
        ("at least 1", {"order": "random", "horizon": 0}),
        ("needs the order", {"order": "any", "method": "epochs"}),
        ("constant steps", {"bits": 8, "step": "projection"}),
    ],
)
def test_options_that_make_no_sense_are_refused(message, options):
    with pytest.raises(InputError, match=message):
        certify(WRAPPING, **options)


def test_several_classes_are_each_taken_against_the_rest():
    X, y = [[0], [1], [2]], ["a", "b", "c"]
    result = certify(X, y)
    assert {name: each.feasible for name, each in result.classes.items()} == {
        "a": True,
        "b": False,
        "c": True,
    }
    assert result.classes["b"].bound == certify(X, y, positive="b").bound
    assert float(result.bound) == max(float(each.bound) for each in result.classes.values())
    assert list(certify(X, y, multiclass="argmax").orders) == ["any"]
    with pytest.raises(InputError, match="argmax"):
        certify(X, y, multiclass="argmax", order="epochs")


def test_an_estimator_is_bounded_in_its_own_order_and_at_its_own_rate():
    X, y = overlapping(5)
    estimator = Perceptron(eta0=0.25, tol=None, max_iter=50)
    bound = certify(estimator, X, y).bound
    assert float(bound) == pytest.approx(float(certify(X, y, order="epochs").bound) / 4, rel=1e-3)
    assert np.linalg.norm(estimator.fit(X, y).coef_) <= float(bound)


def test_a_start_that_satisfies_every_row_never_moves(tmp_path):
    system = System([[1, 0], [-1, 0]], [-1, -1], start=[0, 0])
    result = certify(system, output=tmp_path / "proof.json")
    assert (float(result.bound), "nothing ever moves" in str(result)) == (0, True)
    assert verify(tmp_path / "proof.json")


def test_the_score_needs_more_bits_than_the_weights():
    result = certify(WRAPPING, step="constant", method="orbit", tight=True)
    assert result.needed_bits == result.bits
    assert max(result.bits) <= 8 < result.score_bits


@pytest.mark.parametrize("seed", range(15))
def test_registers_hold_every_weight_product_and_partial_sum(seed, tmp_path):
    random, path = Random(seed), tmp_path / "proof.json"
    case = hostile_case(random, projecting=False)
    result = certify(case.system, order="any", bits=7, output=path, **case.options)
    assert verify(path)

    def fits(value, bits, unit):
        count = mpq(value) / unit
        return count.denominator == 1 and -(2 ** (bits - 1)) <= count < 2 ** (bits - 1)

    def within(lifetime, time):
        return lifetime == "always" or (lifetime is not None and time <= lifetime)

    x = case.start
    for time in range(40):
        sums = [dot(a[:stop], x) for a in case.A for stop in range(len(x) + 1)]
        assert all(map(fits, x, result.bits, result.units))
        assert all(fits(total, result.score_bits, result.score_unit) for total in sums)
        if within(result.safe.weights, time):
            assert all(fits(entry, 7, unit) for entry, unit in zip(x, result.units))
        if within(result.safe.scores, time):
            assert all(fits(total, 7, result.score_unit) for total in sums)
        x = case.visit(random.choice(case.violated_rows(x) or [0]), x)


def test_units_follow_the_decimals_and_the_step():
    result = certify([["0.5", 2], ["-0.2", -4]], step_bound="1/4", start=[0, "1/3"])
    assert (result.units, result.score_unit) == ((mpq(1, 40), mpq(1, 6)), mpq(1, 1200))


def test_safe_updates_are_the_most_that_the_horizon_allows():
    X, y = overlapping(6)
    updates = certify(X, y, order="epochs", bits=12).safe.weights
    longest = (X**2).sum(axis=1).max() + 1
    assert updates * longest <= 2047**2 < (updates + 1) * longest


def test_a_bound_converts_and_formats_upward():
    third = Bound("ladder", "", mpq(1, 9))
    assert (Fraction(float(third)) > Fraction(1, 3), f"{third:.2f}") == (True, "0.34")
    power = Bound("bitlength", "", log2_norm=5000)
    assert (float(power), f"{power:.3g}") == (float("inf"), "1.42e+1505")


@pytest.mark.parametrize(
    ("order", "most"), [("epochs", 3e5), ("most-violated", 975), ("random", 2.9e3)]
)
def test_banknote(order, most, shared, tmp_path):
    table, path = shared / "data/csv/banknote_authentication.csv", tmp_path / "proof.json"
    assert 468 < float(certify(table, label=5, order=order, output=path).bound) <= most
    assert verify(path)
