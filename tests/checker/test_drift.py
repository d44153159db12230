"""Each condition of the rules for orders, on claims small enough to work by hand."""

from fractions import Fraction
from random import Random

import pytest

from exactbound.checker.drift.gram import EXCESS
from exactbound.checker.drift.offsets import Offsets
from exactbound.checker.drift.packing import Packing
from exactbound.checker.errors import Malformed
from exactbound.checker.progress import silent
from exactbound.checker.rules.epochs import coupling_squared
from tests.checker.building import certificate, claim_of, fault, text
from tests.checker.reference import dot, moved

LINE = [[1], [-1]]
BIG = "1000000"


def face(*pairs):
    return {"sides": [side for side, _ in pairs], "multipliers": [str(y) for _, y in pairs]}


AXIS = [face((1, 1)), face((0, 1))]


def claim(A=LINE, b=None, order="most-violated", step="constant", instance=None, **fields):
    """The fault of a claim whose evidence suits LINE, with some fields changed."""
    model = {"updates": 1, "failure_probability": "1/3"} if order == "random" else {}
    data = certificate(A, b, **{"order": order, "step": step, **model, **(instance or {})})
    n = len(A[0])
    given = {"norm_squared": BIG, "centre": ["0"] * n, "outer": [], "normals": []}
    given |= {"axes": [AXIS], "factor": None}
    if order == "epochs" and step != "projection":
        given["heading"] = ["0"] * n
    if order == "random":
        given |= {"drop": "4", "rate": "1/4"}
    return fault(data, order, **given | fields)


def assert_gives(value, **arguments):
    """The rule accepts this value, up to its own rounding, and nothing below it."""
    assert claim(norm_squared=text(value * (1 + Fraction(1, 10**8))), **arguments) is None
    assert "gives" in claim(norm_squared=text(value * (1 - Fraction(1, 10**30))), **arguments)


PLANE = {"A": [[1, 0], [-1, 0], [0, 1]], "outer": [2]}
EQUATIONS = {"A": [[1], [1]], "b": [1, -1], "step": "projection", "axes": None}
EQUATIONS |= {
    "instance": {"relations": ["=", "="]},
    "factor": {"denominator": "1", "rows": [["0"]]},
}


@pytest.mark.parametrize(
    ("value", "arguments"),
    [
        # Gains 1 and 1, so the threshold is 1/2 and the slack 1.
        (Fraction(5, 4), {}),
        (Fraction(10), {"instance": {"x0": [3]}}),
        (Fraction(5), {"instance": {"U": 2}}),
        # About z = 1 the gains are 0 and 3, Q is |x| ≤ 3/2, and √(25/4 + 3) is irrational.
        ((1 + Fraction(30413812651491098, 10**16)) ** 2, {"centre": ["1"]}),
        # Off the span, the start's distance is added.
        (Fraction(41, 4), {"A": [[1, 0], [-1, 0]], "instance": {"x0": [0, 3]}}),
        (Fraction(3, 2) + 1, {"A": [[1, 1], [-1, -1]], "normals": [["1", "-1"]]}),
        # e = 1 and f = 1/2, so the radius is (1/2)/(1 − 1/2).
        (Fraction(2), {"axes": [[face((1, 1)), face((0, "1/2"))]]}),
        # G = 2, so the level is 1 and the slack 4. A repeat adds to G and to its twin's offset.
        (Fraction(5), {"order": "epochs"}),
        (Fraction(25, 4) + 6, {"order": "epochs", "A": [*LINE, [1]]}),
        # Along the heading H = 1, so each offset is 1/2, and so is the widening.
        (Fraction(8), {"order": "epochs", "heading": ["7"]}),
        # The level is 2, and T/δ = 3 has 2 bits.
        (4 + 1 + Fraction(6932, 10000) * 2 * 4, {"order": "random"}),
        # Projections on x ≥ 1, −x ≥ 1 have gains of 1, and a threshold of 2.
        (Fraction(2), {"b": [1, 1], "step": "projection"}),
        # On the equations, |v̂(x)| ≤ 2√2, |v̂(z)| = √2 and σ² = 2.
        (Fraction(9 + 1), EQUATIONS),
        # Γ = 1 and S = 2√2, so |v̂(x)| ≤ 4√2.
        (Fraction(25 + 4), EQUATIONS | {"order": "epochs"}),
        # K = 8 gives |v̂(x)|² ≤ 16, and the gains count double.
        (
            (4 + Fraction(14142135623730950, 10**16)) ** 2 / 2 + 2 + Fraction(6932, 10000) * 2 * 8,
            EQUATIONS | {"order": "random", "drop": "8", "rate": "1/8"},
        ),
        # The centre is deep enough inside the outer row from 1 + √(5/4) on.
        ((3 + Fraction(32015621187164243, 10**16)) ** 2, PLANE | {"centre": ["0", "3"]}),
    ],
)
def test_the_value_that_a_claim_proves(value, arguments):
    assert_gives(value, **arguments)


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        ("bounded steps", {"step": "bounded"}),
        ("the order any", {"instance": {"order": "any"}}),
        ("the order epochs", {"instance": {"order": "epochs"}}),
        ("U must be positive", {"instance": {"U": 0}}),
        ("λ < 2", {"step": "projection", "instance": {"relaxation": 2}}),
        ("not there", {"outer": [2]}),
        ("must be an inner row", {"outer": [0, 1]}),
        ("too near an outer row", PLANE | {"centre": ["0", "211/100"]}),
        ("too near an outer row", PLANE | {"centre": ["0", "-3"]}),
        (
            "needs λ ≤ 1",
            PLANE | {"centre": ["0", "9"], "step": "projection", "instance": {"relaxation": "3/2"}},
        ),
        ("number the columns", {"A": PLANE["A"]}),
        ("meets an inner row", {"A": PLANE["A"], "normals": [["0", "1"]]}),
        ("wrong length", {"normals": [["0", "0"]]}),
        ("far from orthogonal", {"A": PLANE["A"], "axes": [AXIS, AXIS]}),
        ("far from orthogonal", {"A": [[1, 1], [-1, -1]], "normals": [["0", "0"]]}),
        ("far from parallel", {"axes": [[face((1, 1)), face()]]}),
        ("far from parallel", {"A": [[1], [1]]}),
        ("negative", {"A": [[1], [1]], "axes": [[face((1, -1)), face((0, 1))]]}),
        ("two multipliers", {"axes": [[face((1, 1), (1, 1)), face((0, 2))]]}),
        ("inner side is not there", PLANE | {"axes": [[face((2, 1)), face((0, 1))]]}),
        ("too high", {"order": "random", "rate": "3/10"}),
        ("too high", {"order": "random", "drop": "2", "rate": "1/1000000"}),
        ("must be positive", {"order": "random", "rate": "-1/4"}),
        ("must be positive", {"order": "random", "rate": "0"}),
        ("must be positive", {"order": "random", "drop": "-4"}),
        ("no equality", EQUATIONS | {"instance": {"relations": ["=", ">"]}}),
        ("one row a column", EQUATIONS | {"factor": {"denominator": "1", "rows": []}}),
        ("must be positive", EQUATIONS | {"factor": {"denominator": "0", "rows": [["0"]]}}),
        ("no positive singular", EQUATIONS | {"factor": {"denominator": "1", "rows": [["2"]]}}),
        ("needs axes", EQUATIONS | {"order": "epochs", "step": "constant"}),
        ("normal is zero", EQUATIONS | {"normals": [["0"]]}),
    ],
)
def test_each_condition_rejects(reason, arguments):
    assert reason in claim(**arguments)


def test_conditions_hold_just_inside_their_limits():
    assert claim(**PLANE, centre=["0", "212/100"]) is None
    assert claim(order="random", rate="29/100") is None


def test_a_singular_system_needs_its_normal():
    singular = EQUATIONS | {"A": [[1, 1], [1, 1]]}
    singular["factor"] = {"denominator": "1", "rows": [["0"], ["0", "0"]]}
    assert "no positive singular" in claim(**singular | {"A": [[1, 2], [1, 2]]})
    assert_gives(Fraction(5), **singular, normals=[["1", "-1"]])


@pytest.mark.parametrize(
    "fields",
    [
        {"axes": None},
        {"factor": EQUATIONS["factor"]},
        {"axes": None, "factor": {"denominator": "1", "rows": [["1/2"]]}},
        {"axes": None, "factor": {"denominator": "1", "rows": [["0", "0"]]}},
    ],
)
def test_malformed_evidence(fields):
    with pytest.raises(Malformed):
        claim(**fields)


@pytest.mark.parametrize("largest", [1, 31, 32, 127, 128, 255, 2**70])
@pytest.mark.parametrize("count", [1, 2, 4, 9])
def test_packed_sums_of_positive_parts(count, largest):
    packing, random = Packing(count, largest), Random(count)
    mixed = [random.choices([-largest, -1, 0, 1, largest], k=count) for _ in range(9)]
    for values in [[largest] * count, [-largest] * count, *mixed]:
        assert packing.positive_sum(packing.pack(values)) == sum(max(t, 0) for t in values)
        assert packing.positive_sum(-packing.pack(values)) == sum(max(-t, 0) for t in values)


SHORT_STEPS = PLANE | {"instance": {"U": "1/100"}}
AT_REST = {"step": "projection"}  # with b = 0 and z = 0, every gain is 0


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        (None, {"axes": [[face((1, 1), (0, 0)), face((0, 1))]]}),
        (None, SHORT_STEPS | {"centre": ["0", "1/2"]}),
        ("too near", SHORT_STEPS | {"centre": ["0", "-1/2"]}),
        (None, PLANE | AT_REST),
        (None, AT_REST | {"order": "random", "drop": "1/2"}),
        ("must be positive", AT_REST | {"order": "random", "drop": "0"}),
        (None, {"order": "random", "drop": "11/3", "rate": "3/11"}),
        (None, EQUATIONS | {"factor": {"denominator": "4", "rows": [["5"]]}}),
        (
            "no positive singular",
            EQUATIONS
            | {"A": [[1]], "b": [0], "instance": {"relations": ["="]}}
            | {"factor": {"denominator": "1", "rows": [["1"]]}},
        ),
    ],
)
def test_conditions_at_their_very_limits(reason, arguments):
    found = claim(**arguments)
    assert found is None if reason is None else reason in found


def test_orthogonal_equations_are_not_rounded_at_all():
    axes = {"A": [[1, 0], [0, 1]], "instance": {"relations": ["=", "="]}, "axes": None}
    axes["factor"] = {"denominator": "1", "rows": [["0"], ["0", "0"]]}
    value = EXCESS / 2 + 1
    assert claim(norm_squared=str(value), **axes) is None
    assert "gives" in claim(norm_squared=str(value - Fraction(1, 10**40)), **axes)
    instance = claim_of(certificate(axes["A"]), "ladder", norm_squared="0").instance
    assert coupling_squared(instance, silent) == 0


@pytest.mark.parametrize("e", [(1, 0), (10**9, -(10**9) - 1)])
def test_offsets_of_long_and_short_rows(e):
    A = [(1, 1), (10**9, 10**9), (10**9, 10**9 + 5), (-1, 7)]
    instance = claim_of(certificate(A), "ladder", norm_squared="0").instance
    offsets = Offsets(instance, e)
    H = max(sum(max(0, sign * dot(e, a)) for a in A) for sign in (1, -1))
    for a, side in zip(A, instance.sides):
        alpha = Fraction(dot(a, e), dot(e, e))
        across = sum(max(0, dot(moved(a, -alpha, e), other)) for other in A if other != a)
        assert offsets.of(side) == across + abs(alpha) * H / 2


def test_every_normal_must_be_orthogonal():
    normals = [["1", "-1", "0"], ["0", "0", "1"]]
    assert "meets an inner row" in claim(A=[[1, 1, 1], [-1, -1, -1]], normals=normals)


def test_projections_need_no_step_bound():
    assert claim(step="projection", instance={"U": 0}) is None


def test_the_start_is_absorbed_only_if_inner_rows_span_the_space_and_none_is_outer():
    tilted = {"A": [[1, 1], [-1, -1]], "normals": [["1", "-1"]], "instance": {"x0": [3, -3]}}
    assert_gives(18 + Fraction(5, 2), **tilted)
    assert_gives(9 + Fraction(5, 4), A=[*LINE, [1]], b=[0, 0, -9], outer=[2], instance={"x0": [3]})
