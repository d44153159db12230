"""The parser takes what the format allows, and nothing else."""

import json
from fractions import Fraction

import pytest

from exactbound.checker import parser
from exactbound.checker.errors import Malformed
from exactbound.checker.progress import silent
from tests.checker.building import certificate

LADDER = {"method": "ladder", "norm_squared": "50"}
GOOD = json.dumps({**certificate([[1, 0], [3, 4]]), "claims": [LADDER]})


def changed(old, new):
    assert old in GOOD
    return GOOD.replace(old, new, 1)


def claiming(*claims):
    return changed(json.dumps([LADDER]), json.dumps(claims))


def claim_about(data, **instance):
    return json.dumps({**data, "instance": data["instance"] | instance, "claims": [LADDER]})


def version_1(**instance):
    instance = {"A": [["1"]], "b": ["0"], "relations": [">"], "x0": ["0"], "U": "1"} | instance
    model = {"step": "bounded", "relaxation": "1"}
    return {**json.loads(GOOD), "version": 1, "instance": instance, "model": model}


BAD = {
    "empty": "",
    "cut short": GOOD[:-9],
    "a list": "[]",
    "an instance": '{"A": [[1]]}',
    "nested": "[" * 200_000,
    "nested in a field": changed('"50"', "[" * 900 + "]" * 900),
    "no claim": claiming(),
    "an empty claim": claiming({}),
    "a claim with no value": claiming({"method": "ladder"}),
    "an unknown method": claiming(LADDER, {"method": "guess"}),
    "a helper as a method": claiming({"method": "needs"}),
    "an unknown field": claiming({**LADDER, "ranges": [["0", "0"], ["0", "0"]]}),
    "a repeated key": changed('"norm_squared"', '"norm_squared": "1", "norm_squared"'),
    **{f"version {x}": changed('"version": 2', f'"version": {x}') for x in (3, "true", 1.0, '"1"')},
    **{
        f"the number {x[:12]}": changed('"50"', x)
        for x in (
            *("50", "50.0", "true", "null", "NaN", "1e999999999", "9" * 5000),
            *('"1e999999999"', '"50.0"', '"1/0"', '"-50/-1"', '" 50"', '"50\\n"', '"5_0"', '"٥٠"'),
            f'"{"8" * 1_000_001}"',
        )
    },
    **{
        f"the count {x}": claiming({"method": "horizon", "norm_squared": "99", "steps": x})
        for x in (True, 1.0, -1, "1")
    },
    "a ragged row": changed('["3", "4"]', '["3"]'),
    "a short b": changed('"b": ["0", "0"]', '"b": ["0"]'),
    "a negative U": changed('"U": "1"', '"U": "-1"'),
    "a relaxation past 2": changed('"relaxation": "1"', '"relaxation": "3"'),
    "an unknown relation": changed('">"', '"<"'),
    "an unknown step": changed("bounded", "any"),
    "a step bound in a list": changed('"U": "1"', '"U": ["1"]'),
    "a relaxation of 0": changed('"relaxation": "1"', '"relaxation": "0"'),
    "no row": claim_about(certificate([[1]]), A=[], b=[], relations=[]),
    "no column": claim_about(certificate([[1]]), A=[[]], x0=[]),
    "a number in a row": changed('["3", "4"]', '["3", 4]'),
    "a decimal in a row": changed('["3", "4"]', '["3", "4.0"]'),
    "a row as text": changed('["3", "4"]', '"34"'),
    "a model as a number": json.dumps({**json.loads(GOOD), "model": 5}),
    "another format": changed("exactbound certificate", "other"),
    "too few names": claim_about(certificate([[1, 2]], column_names=["a"])),
    "a name that is a number": claim_about(certificate([[1]], column_names=[1])),
    "a fraction for a whole": claiming({**LADDER, "method": "lattice", "basis": [["2/1"]]}),
    "a number for a boolean": claiming(
        {"method": "kappa", "normalised": 0, "squared": "1", "rows": []}
    ),
    "a range of three": claiming(
        {**LADDER, "method": "orbit", "ranges": [["0"] * 3], "states": 1, "horizon": None}
    ),
    "the keys of version 2 in version 1": changed('"version": 2', '"version": 1'),
    "a sparse row in version 1": json.dumps(version_1(A=[{"columns": [0], "values": ["1"]}])),
    **{
        f"the sparse row {columns} {values}": changed(
            '["3", "4"]', json.dumps({"columns": columns, "values": values})
        )
        for columns, values in (
            ([1, 0], ["1", "1"]),
            ([1, 1], ["1", "1"]),
            ([2], ["1"]),
            ([-1], ["1"]),
            ([0], ["0"]),
            ([0, 1], ["1"]),
        )
    },
    **{
        f"the order {order}, {T}, {delta}": claim_about(
            certificate([[1]], order=order, updates=T, failure_probability=delta)
        )
        for order, T, delta in (
            ("cyclic", None, None),
            ("epochs", 5, None),
            ("any", None, "1/2"),
            ("random", None, "1/2"),
            ("random", 5, None),
            ("random", 0, "1/2"),
            ("random", 5, 0),
            ("random", 5, 1),
        )
    },
    "a declared size": changed('"U"', '"rows": 1000000000000, "U"'),
}


@pytest.fixture
def read(tmp_path):
    def from_text(content):
        path = tmp_path / "certificate.json"
        path.write_text(content, encoding="utf-8")
        return parser.read(path)

    return from_text


@pytest.mark.parametrize("name", BAD)
def test_a_malformed_file_is_refused_briefly(read, name):
    with pytest.raises(Malformed) as refusal:
        read(BAD[name])
    assert len(str(refusal.value)) < 400


def test_a_fault_has_its_place(read):
    with pytest.raises(Malformed, match=r"instance\.A\[1\]\[1\] must be a number"):
        read(BAD["a decimal in a row"])


def test_only_a_file_within_the_limit_is_read(read, tmp_path, monkeypatch):
    with pytest.raises(Malformed, match="must be a file"):
        parser.read(tmp_path)
    monkeypatch.setattr(parser, "MOST_BYTES", len(GOOD))
    read(GOOD)
    with pytest.raises(Malformed, match="must be a file"):
        read(GOOD + " ")


def test_version_1_is_about_any_order():
    instance, _ = parser.parse(version_1())
    assert (instance.order, instance.updates, instance.column_names) == ("any", None, None)


def test_the_edges_of_the_model_are_allowed(read):
    model = {"relaxation": 2, "order": "random", "updates": 1, "failure_probability": "1/2"}
    instance, _ = read(claim_about(certificate([[1]], U=0, column_names=["a"], **model)))
    assert (instance.step_bound, instance.relaxation, instance.column_names) == (0, 2, ["a"])
    assert (instance.updates, instance.failure_probability) == (1, Fraction(1, 2))


def test_sparse_and_dense_rows_mean_the_same(read):
    data = certificate([[0, "-2/4", 0, "6/4"], [0] * 4], relations=["=", ">"])
    sparse = [{"columns": [1, 3], "values": ["-1/2", "3/2"]}, {"columns": [], "values": []}]
    instance, _ = read(claim_about(data, A=sparse))
    assert instance == read(claim_about(data)).instance
    assert [(side.index, side.a, side.relation) for side in instance.sides] == [
        (0, ((0, -1, 0, 3), 2), ">="),
        (0, ((0, 1, 0, -3), 2), ">="),
    ]


def test_long_numbers_are_read_exactly(read):
    for digits in (600, 601, 5001):
        instance, _ = read(claim_about(certificate([[1]], x0=[f"-{'7' * digits}/3"])))
        assert instance.start.entries() == [Fraction(-7 * (10**digits - 1) // 9, 3)]


def test_a_claim_sees_only_those_before_it_and_is_checked_once(read, monkeypatch):
    first, second = read(claiming(LADDER, {**LADDER, "norm_squared": "1"})).claims
    assert (list(first.earlier), list(second.earlier)) == ([], [first])
    fault = second.fault(silent)
    monkeypatch.setattr(second, "check", None)
    assert second.fault(silent) == fault is not None
