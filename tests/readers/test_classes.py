"""Ties, and more than two classes, against the perceptron as textbooks write it."""

import io
import random

import pytest

from exactbound import InputError, feasible, labelled
from exactbound.readers import load_each
from tests.readers.reference import matrix

THREE = "u,v,k\n-4,1,a\n-3,-1,a\n0,1,b\n1,-1,b\n4,1,c\n5,-1,c\n"


def violated(system, w):
    slacks = (sum(a * x for a, x in zip(row, w)) for row in matrix(system))
    return [s <= 0 if kind == ">" else s < 0 for s, kind in zip(slacks, system.relations)]


def small(chance, count):
    return [chance.randint(-1, 1) for _ in range(count)]


@pytest.mark.parametrize(
    ("ties", "updates"),
    [
        ("update", lambda score, sign: sign * score <= 0),
        ("pass", lambda score, sign: sign * score < 0),
        ("negative", lambda score, sign: (1 if score > 0 else -1) != sign),
    ],
)
def test_ties(ties, updates):
    chance = random.Random(1)
    X, y = [small(chance, 2) for _ in range(12)], [1, -1] * 6
    system = labelled(X, y, ties=ties)
    for u, v, bias in (small(chance, 3) for _ in range(20)):
        scores = (u * p + v * q + bias for p, q in X)
        assert violated(system, (u, v, bias)) == list(map(updates, scores, y))


@pytest.mark.parametrize("ties", ["update", "negative"])
def test_the_joint_system_is_the_multiclass_perceptron(ties):
    chance = random.Random(2)
    X, y = [small(chance, 2) for _ in range(12)], [2, 0, 3, 1] * 3
    system = labelled(X, y, multiclass="argmax", bias=2, ties=ties)
    assert list(system.origin.bias_columns(system.dimension)) == [2, 5, 8, 11]
    for i, row in enumerate(matrix(system)):
        point, label, rival = system.origin.contest(i)
        update = [[0, 0, 0] for _ in range(4)]
        update[label], update[rival] = [*X[point], 2], [-X[point][0], -X[point][1], -2]
        assert (point, label, row) == (i // 3, y[point], [x for block in update for x in block])
    for _ in range(20):
        W = [small(chance, 3) for _ in range(4)]
        wrong = violated(system, [x for block in W for x in block])
        for point, ((p, q), label) in enumerate(zip(X, y)):
            scores = [u * p + v * q + 2 * bias for u, v, bias in W]
            tied = ties == "update" and scores.count(max(scores)) > 1
            mistake = scores.index(max(scores)) != label or tied
            assert any(wrong[3 * point : 3 * point + 3]) == mistake


def test_each_class_against_the_rest_from_one_reading(read, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(THREE.encode())))
    systems = load_each("-", label="k")
    assert systems == tuple(read(THREE, label="k", positive=name) for name in "abc")
    assert [system.origin.classes for system in systems] == [("the rest", name) for name in "abc"]
    assert [feasible(system).feasible for system in systems] == [True, False, True]
    assert feasible(read(THREE, label="k", multiclass="argmax")).feasible


def test_any_other_source_gives_one_system():
    [plain] = load_each([[1, 2]])
    assert not plain.origin.labelled
    assert load_each(plain) == (plain,)
    [two] = load_each([[1], [2]], ["yes", "no"])
    assert (two.origin.classes, two.origin.labels) == (("no", "yes"), (1, 0))
    assert len(load_each([[1], [2], [3]], list("abc"), positive="b")) == 1


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (["oak", "elm", "Oak"], {}, "'Oak' is nearly the label 'oak'"),
        ([i / 2 for i in range(11)], {}, "look like measurements"),
        (range(101), {}, "from 2 to 100 classes"),
        ([1, 1], {"multiclass": "argmax"}, "does not hold two labels but 1"),
        ([1, 2, 3], {"multiclass": "argmax", "positive": 1}, "does not go with --multiclass"),
        ([1, 2], {"ties": "skip"}, "--ties takes update, pass, negative"),
    ],
)
def test_refusals(y, options, message):
    with pytest.raises(InputError, match=message):
        load_each([[1]] * len(y), y, **options)
