"""The rules `widths`, `horizon` and `stationary`."""

from fractions import Fraction

import pytest

from exactbound.checker.errors import Malformed
from exactbound.checker.parser import parse
from exactbound.checker.progress import silent
from tests.checker.building import certificate, fault, holds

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
