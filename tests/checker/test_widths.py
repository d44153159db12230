"""The rules `widths`, `horizon` and `stationary`."""

import json
from fractions import Fraction
from itertools import count
from random import Random

import pytest

from exactbound.checker.errors import Malformed
from exactbound.checker.parser import parse
from exactbound.checker.progress import silent
from exactbound.checker.rules.widths import MAX_BITS
from tests.checker.building import FIXTURES, certificate, fault, holds, text
from tests.checker.reference import dot, fraction, length

# In 63 steps on ±1, |x|² ≤ 63, so |x| ≤ 7.
HORIZON = {"method": "horizon", "norm_squared": "63", "steps": 63}
ORBIT = {"method": "orbit", "norm_squared": "100", "states": 99, "horizon": None}


def widths(A=((1,), (-1,)), bound=HORIZON, instance=None, **fields):
    given = {"bounds": [0], "bits": [4], "units": ["1"], "score_bits": 4, "score_unit": "1"}
    claims = [bound, {"method": "widths", **given, **fields}]
    return parse({**certificate(A, **instance or {}), "claims": claims}).claims[-1]


def test_widths_that_hold_name_their_columns_and_their_horizon():
    claim = widths(instance={"column_names": ["height"]})
    assert claim.fault(silent) is None
    assert "height in 4 (unit 1)" in claim.in_words()
    assert "first 63 steps" in claim.in_words()


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        ("x1 may overflow", {"bits": [3]}),
        ("x1 may overflow", {"bound": HORIZON | {"norm_squared": "64"}}),
        ("x1 may overflow", {"units": ["1/2"], "score_unit": "1/2", "score_bits": 9}),
        ("score of row 1", {"score_bits": 3}),
        ("score of row 1", {"bits": [5], "bound": HORIZON | {"norm_squared": "64"}}),
        ("score of row 1", {"score_unit": "1/2"}),
        ("a step is not", {"units": ["2"]}),
        ("a step is not", {"instance": {"U": "1/2"}}),
        ("a product is not", {"score_unit": "2"}),
        ("the start is not", {"instance": {"x0": ["1/2"]}}),
        ("not positive", {"units": ["-1"]}),
        ("not positive", {"score_unit": "0"}),
        ("no bound", {"bounds": []}),
        ("which is rejected", {"bound": HORIZON | {"norm_squared": "62"}}),
        ("projection", {"instance": {"step": "projection"}, "bound": HORIZON | {"centre": ["0"]}}),
    ],
)
def test_each_condition_of_widths_rejects(reason, arguments):
    assert reason in widths(**arguments).fault(silent)


@pytest.mark.parametrize(
    ("low", "high", "bits", "score_bits", "fits"),
    [(-8, 7, 4, 5, True), (-9, 7, 4, 5, False), (-8, 8, 4, 5, False), (-8, 7, 4, 4, False)],
)
def test_ranges_follow_twos_complement(low, high, bits, score_bits, fits):
    bound = ORBIT | {"ranges": [[str(low), str(high)]]}
    claim = widths(bound=bound, instance={"step": "constant"}, bits=[bits], score_bits=score_bits)
    assert (claim.fault(silent) is None) == fits


@pytest.mark.parametrize(
    "arguments",
    [{"bounds": [1]}, {"bits": [0]}, {"bound": {"method": "feasible", "point": ["1"]}}],
)
def test_malformed_widths(arguments):
    with pytest.raises(Malformed):
        widths(**arguments)


def test_the_horizon_of_projections_is_about_its_centre():
    # About z = 2 the worst distance is 3, so |x − z|² ≤ 4 + 20·(1/2)·9/(3/2) = 64.
    data = certificate([[2], [-1]], [2, 1], step="projection", relaxation="1/2")
    assert holds(data, "horizon", norm_squared="100", steps=20, centre=["2"])
    below = str(100 - Fraction(1, 10**9))
    assert not holds(data, "horizon", norm_squared=below, steps=20, centre=["2"])
    data["model"]["relaxation"] = "2"
    assert "λ < 2" in fault(data, "horizon", norm_squared="1000", steps=1, centre=["0"])


def test_a_start_is_stationary_only_if_it_violates_no_row():
    def at(relation, norm_squared):
        data = certificate([[1]], [3], relations=[relation], x0=[3])
        return holds(data, "stationary", norm_squared=norm_squared)

    assert (at(">=", "9"), at(">", "9"), at(">=", "8")) == (True, False, False)


def fewest_bits(unit, fits):
    """By trial: the fewest bits for which neither first multiple outside the register `fits`."""
    return next(
        n for n in count(1) if not (fits(2 ** (n - 1) * unit) or fits((-(2 ** (n - 1)) - 1) * unit))
    )


@pytest.mark.parametrize("seed", range(40))
def test_widths_are_the_fewest_that_the_bounds_allow(seed):
    rng = Random(seed)
    units, score_unit = [Fraction(1, 4), Fraction(3, 2)], Fraction(1, 8)
    A = [[Fraction(1, 2), 0], [Fraction(-3, 2), 0], [0, -3], [0, 3], [1, 3]]
    b = [-9, -9, -99, -99, -99]  # nothing moves, so any bound that holds the start is true
    ranges = [(-Fraction(rng.randint(0, 70), 4), Fraction(rng.randint(0, 70), 4)) for _ in units]
    norms = [rng.choice((4, 16, 17, 144, 10**4)), rng.choice((36, 64, 10**4))]
    bounds = [
        ORBIT | {"norm_squared": str(norms[0]), "ranges": text(ranges)},
        {"method": "stationary", "norm_squared": str(norms[1])},
    ]
    bits = [
        fewest_bits(unit, lambda x, low=low, high=high: low <= x <= high and x * x <= min(norms))
        for unit, (low, high) in zip(units, ranges)
    ]
    sums = [(sum(max(abs(c * x) for x in ends) for c, ends in zip(a, ranges)), a) for a in A]
    score_bits = max(
        fewest_bits(
            score_unit, lambda s, t=top, a=a: 0 < s <= t and s * s <= dot(a, a) * min(norms)
        )
        for top, a in sums
    )

    def fits(bits, score_bits):
        fields = {"method": "widths", "bounds": [0, 1], "bits": bits, "units": text(units)}
        fields |= {"score_bits": score_bits, "score_unit": str(score_unit)}
        data = certificate(A, b, U="1/2", step="constant")
        return parse({**data, "claims": [*bounds, fields]}).claims[-1].fault(silent) is None

    assert fits(bits, score_bits)
    assert not fits(bits, score_bits - 1)
    for fewer in ([bits[0] - 1, bits[1]], [bits[0], bits[1] - 1]):
        assert 0 in fewer or not fits(fewer, score_bits)


def test_the_statement_of_widths_says_no_more_than_they_rest_on():
    long = 10**20 // 3
    bounds = [HORIZON | {"steps": long}, HORIZON | {"steps": 2 * long}, {**ORBIT, "ranges": []}]
    fields = {"method": "widths", "bounds": [0, 1, 2], "bits": [4] * 12 + [5, 9]}
    fields |= {"units": ["1"] * 14, "score_bits": 7, "score_unit": "1"}
    first, *_, claim = parse({**certificate([[1] * 14]), "claims": [*bounds, fields]}).claims
    assert first.in_words().endswith("for the first 3.3333333e+19 steps")
    assert claim.in_words().endswith(
        "x12 in 4 (unit 1), each other weight in 9 or fewer, "
        "and a·x and its partial sums in 7 (unit 1), for the first 3.3333333e+19 steps"
    )
    forever = widths(bound={"method": "stationary", "norm_squared": "0"}).in_words()
    assert forever.endswith("x1 in 4 (unit 1), and a·x and its partial sums in 4 (unit 1)")


def test_widths_on_a_likely_bound_are_only_likely():
    data = json.loads(next(path for path in FIXTURES if path.stem == "v2-random").read_text())
    data["model"] |= {"updates": str(10**20 // 3), "failure_probability": "1/8"}
    for claim in parse(data).claims[:2]:
        assert claim.in_words().startswith("except with probability at most 1/8, ")
        assert claim.in_words().endswith("for the first 3.3333333e+19 steps")


def test_widths_on_a_certain_bound_are_certain():
    assert widths().failure_probability() is None


@pytest.mark.parametrize(
    ("reason", "arguments"),
    [
        (None, {"instance": {"x0": [1, 0]}}),
        (None, {"score_bits": MAX_BITS}),
        ("a unit is not positive", {"units": ["1", "0"]}),
        ("a step is not", {"units": ["1", "2"]}),
    ],
)
def test_widths_look_at_every_column(reason, arguments):
    given = {"bits": [9, 9], "units": ["1", "1"], "score_bits": 9} | arguments
    found = widths([[1, 1]], HORIZON | {"steps": 1}, **given).fault(silent)
    assert found is None if reason is None else reason in found


def test_the_lowest_value_and_the_size_of_a_negative_entry():
    def found(low, **fields):
        bound = ORBIT | {"norm_squared": "81", "ranges": [[str(low), "0"]]}
        return widths([[-1]], bound, {"step": "constant"}, **fields).fault(silent)

    assert found(-9, score_bits=5) == "x1 may overflow"
    assert found(-8, score_bits=4) == "the score of row 1 may overflow"


def test_a_horizon_with_no_side_is_the_start():
    data = certificate([[0]], x0=[2])
    assert [holds(data, "horizon", norm_squared=x, steps=1) for x in "34"] == [False, True]


def test_a_horizon_about_a_centre_is_rounded_up():
    # |z| = 1 and |x₀ − z|² = 2, and nothing is gained.
    data = certificate([[1, 0]], x0=[2, 1], step="projection")
    below = fraction((1 + length([1, 1])) ** 2) - Fraction(1, 10**100)
    assert not holds(data, "horizon", norm_squared=str(below), steps=1, centre=["1", "0"])


def test_one_violated_row_is_enough_to_move():
    assert not holds(certificate([[1], [-1]], x0=[3]), "stationary", norm_squared="9")
