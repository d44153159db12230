"""Traces that are easy to misjudge, through the command line."""

from pathlib import Path

import numpy as np
import pytest

from exactbound import audit, labelled
from tests.auditing.programs import float_loop, saved

EPOCHS = "--order cyclic --logged epoch"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("line.json line-creep.csv --step constant", 1, "x2 changes, but no row can move it"),
        ("xor.json xor-decay.csv --step constant", 1, "the weights decay by 0.2% a step"),
        ("tenths.json tenths-15g.csv --step constant", 0, "printed as %.15g"),
        ("plane.json plane-missing-column.csv", 2, "'step' is no coordinate"),
        ("points.csv points-bias-first.csv --label y", 0, "5 updates"),
        ("points.csv points-by-epoch.csv --label y", 1, f"give {EPOCHS}"),
        (f"points.csv points-by-epoch.csv --label y {EPOCHS}", 0, "5 updates"),
        ("points.csv points-wrong-sign.csv --label y", 1, "along the negative of line 2"),
        ("points.csv points-wrong-sign.csv --label y", 1, "every update has the wrong sign"),
        ("points.csv points-diverged.csv --label y", 1, "illegal at step 1 "),
        ("points.csv points-printed.txt --label y", 0, "5 updates"),
        ("points.csv points-lists.txt --label y", 0, "5 updates"),
        ("points.csv points-never-moves.csv --label y", 3, "--order"),
        (f"points.csv points-never-moves.csv --label y {EPOCHS}", 1, "tests < for <="),
        (f"points.csv points-never-moves.csv --label y {EPOCHS} --ties pass", 0, "0 updates"),
    ],
)
def test_case(cli, no_bound, monkeypatch, arguments, status, words):
    monkeypatch.chdir(Path(__file__).parent / "cases")
    outcome = cli("audit", *arguments.split())
    assert outcome.status == status
    assert words in outcome.out + outcome.err


@pytest.fixture
def flowers():
    """Two overlapping classes of positive measurements, whose rows all point much the same way."""
    source = np.random.default_rng(0)
    y = np.repeat([1, 0], 20)
    X = (source.normal([6, 3, 4.5, 1.5], 0.4, (40, 4)) + 0.3 * y[:, None]).round(1)
    system = labelled(X, y, floats="decimal")
    return system, np.array(system.A, float)


def test_steps_below_the_last_digit_cannot_hide_the_wrong_sign(flowers, tmp_path):
    system, A = flowers
    result = audit(system, saved(tmp_path, float_loop(A, visits=50, eta=lambda _: -0.001), "%.2f"))
    assert (result.holds, result.slip.name) == (False, "sign")


def test_steps_below_the_last_digit_are_not_illegal(flowers, tmp_path):
    system, A = flowers
    A = np.random.default_rng(1).permutation(A)
    assert audit(system, saved(tmp_path, float_loop(A, visits=50, eta=lambda _: 0.01), "%.1f"))


def test_the_same_on_iris(shared):
    folder = shared / "cases" / "audit"
    assert audit(folder / "iris.csv", folder / "iris-honest-1f.csv", label="class")
    assert not audit(folder / "iris.csv", folder / "iris-wrong-sign.csv", label="class")
