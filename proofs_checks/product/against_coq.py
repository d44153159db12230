"""The product gives the bounds that Coq has proved, and its checker accepts nothing below them.

Each case certifies a small system, and puts the certificate's evidence into the stated formula.
"""

import json
from typing import NamedTuple

import pytest
from sympy import Rational

from exactbound import System, certify, verify
from exactbound.bounds import gains, paper
from exactbound.bounds.orders import epochs
from exactbound.checker import overshoots
from exactbound.volumes import chains
from proofs_checks.product import any_order, orders
from proofs_checks.product.breaking import rewrite
from proofs_checks.product.definitions import Instance

STATED = any_order.STATED | orders.STATED
# What the 80 digits of a root may be out by.
NOISE = Rational(1, 10**60)
# How much the product may give up to rounding. An order also bounds an eigenvalue, and a logarithm.
ROUNDING = dict.fromkeys(any_order.STATED, 1e-5) | {
    "epochs": 3e-3,
    "most-violated": 3e-3,
    "random": 3e-2,
}


class Rows(NamedTuple):
    A: list
    b: list
    relations: list


def rows(*texts):
    """From texts such as "1 -2 >= 3"."""
    words = [text.split() for text in texts]
    return Rows([w[:-2] for w in words], [w[-1] for w in words], [w[-2] for w in words])


SYSTEMS = {
    "homogeneous": rows("2 1 0 > 0", "-1 1/2 1 > 0", "-1 -3 1 > 0", "0 1 -2 > 0", "-4 -2 0 > 0"),
    "mixed": rows("2 1 >= 3", "2 1 >= 3", "-1 1/2 > 1", "-1 -3 >= -1/2", "1 -1 = -2", "0 0 >= -1"),
    "equations": rows("1 2 = 1", "3 -1 = -2", "1/2 1/3 = 4"),
    "flat equations": rows("1 2 3 = 1", "3 -1 2 = -2", "1 1 2 = 4"),
    "outer row": rows("2 1 0 >= 3", "-1 1 0 >= 1", "-1 -3 0 >= 1", "1 1 2 >= 5"),
    "long": rows(
        "9 1 > 0", "10 -1 > 1", "11 1 > 0", "12 0 > 0", "-9 1 > 0", "-10 -1 > 2", "-12 1 > 0"
    ),
    "one line": rows("2 4 > 3", "-1 -2 > 1/2"),
    "solvable": rows("2 1 >= 3", "-1 3 >= 1"),
}
STEPS = {
    "U = 3/2": {"step": "constant", "step_bound": "3/2"},
    "U = 1/3": {"step": "bounded", "step_bound": "1/3"},
    "λ = 2/3": {"relaxation": "2/3"},
    "λ = 7/4": {"relaxation": "7/4"},
}
SIZED, SHORT = ["U = 3/2", "U = 1/3"], ["U = 3/2", "λ = 2/3"]
EXACT = ["U = 3/2", "λ = 2/3", "λ = 7/4"]
CASES = [
    (method, system, steps)
    for methods, systems, rules in [
        (["paper", "bitlength"], ["homogeneous", "one line"], SIZED),
        (["paper"], ["mixed"], SIZED),
        (["ladder", "lattice"], ["homogeneous"], ["U = 1/3"]),
        (["ladder", "lattice", "horizon"], ["mixed", "one line", "flat equations"], STEPS),
        (["fejer"], ["solvable"], STEPS),
        (["centred"], ["mixed"], SHORT),
        (orders.STATED, ["mixed"], EXACT),
        (orders.STATED, ["outer row"], SHORT),
        (orders.STATED, ["equations", "flat equations"], ["λ = 7/4"]),
    ]
    for method in methods
    for system in systems
    for steps in rules
]


class Disagrees(AssertionError):
    pass


def compare(folder, method, system, steps):
    A, b, relations = SYSTEMS[system]
    options = {**STEPS[steps], "start": ["1/2", "-1", "2"][: len(A[0])]}
    instance = Instance(A, b, relations, options)
    if method in orders.STATED:
        options["order"] = method
    if method in ("horizon", "random"):
        options["horizon"] = instance.horizon = 1000
    if method == "random":
        options["failure_probability"] = "1/1000000"
        instance.failure_probability = Rational(1, 10**6)

    path = folder / "certificate.json"
    certify(System(A, b, relations=relations), method=method, output=path, **options)
    certificate = json.loads(path.read_text(encoding="utf-8"))
    (claim,) = (claim for claim in certificate["claims"] if claim["method"] == method)
    stated = STATED[method](instance, claim)
    ratio = Rational(claim["norm_squared"]) / stated
    if not 1 - NOISE <= ratio <= 1 + ROUNDING[method]:
        raise Disagrees(f"certify gives {ratio:.9f} times the stated bound")
    if not verify(path, method=method):
        raise Disagrees("the checker rejects the stated bound")

    claim["norm_squared"] = str(Rational(stated * (1 - NOISE)))
    path.write_text(json.dumps(certificate), encoding="utf-8")
    if verify(path, method=method):
        raise Disagrees("the checker accepts less than the stated bound")
    return claim


@pytest.mark.parametrize(("method", "system", "steps"), CASES)
def test_the_product_agrees_with_the_statement(tmp_path, method, system, steps):
    compare(tmp_path, method, system, steps)


def test_it_agrees_where_epochs_take_a_heading(tmp_path):
    claim = compare(tmp_path, "epochs", "long", "U = 3/2")
    assert any(map(Rational, claim["heading"]))


@pytest.mark.parametrize(
    ("function", "right", "wrong", "case", "culprit"),
    [
        (
            paper.corrected_norm_squared,
            "max(size, mpq(1))",
            "size",
            ("paper", "U = 1/3"),
            "certify",
        ),
        (chains.closed_form_factor, "** (rank - 1)", "** 0", ("lattice", "U = 3/2"), "certify"),
        (gains.gains, "2 * worst", "worst", ("horizon", "U = 3/2"), "certify"),
        (epochs.coupling, "/ 2", "/ 4", ("epochs", "λ = 2/3"), "certify"),
        (overshoots.overshoots_squared, "factor * ", "", ("ladder", "λ = 7/4"), "accepts less"),
        (overshoots.growth_squared, "** 2", "** 3", ("lattice", "λ = 7/4"), "accepts less"),
    ],
)
def test_a_broken_formula_fails(tmp_path, monkeypatch, function, right, wrong, case, culprit):
    rewrite(monkeypatch, function, right, wrong)
    method, steps = case
    with pytest.raises(Disagrees, match=culprit):
        compare(tmp_path, method, "mixed", steps)
